"""The demo stream's background chatter. Run this file to make it again; the written posts are kept."""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

POSTS = Path(__file__).parents[2] / "app/burstmap/api/demo/posts.jsonl"
FIRST_DAY = datetime(2024, 3, 4, tzinfo=UTC)
DAYS = 18
POSTS_A_DAY = 28

WORDS = {
    "city": "London|New York|Paris|Tokyo|Toronto|Berlin|Madrid|Chicago|Mumbai|Lagos|Seoul|Dublin|Melbourne"
    "|Istanbul|Boston|Manila|Rome|Bangkok|Seattle|Stockholm|Buenos Aires|Mexico City|Edinburgh|Auckland",
    "country": "Italy|Canada|Portugal|Vietnam|Mexico|Greece|Japan|Kenya|Ireland|India|Argentina|Sweden",
    "food": "dumplings|pancakes|noodles|tacos|lentil soup|pizza|curry|cinnamon buns|falafel|fried rice",
    "chore": "the laundry|my tax return|the washing-up|my inbox|the ironing|this essay|the weekly shop",
    "hobby": "knitting|chess|pottery|the cello|bouldering|baking bread|watercolours|salsa|birdwatching",
    "person": "my sister|my flatmate|my dad|an old friend|my boss|the neighbour|my cousin|my grandmother",
    "thing": "keys|umbrella|headphones|glasses|library card|left glove|charger|wallet|notebook",
    "pet": "cat|dog|puppy|rabbit|parrot",
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
    "show": "documentary|crime series|podcast|novel|album|cooking show|comedy",
}
REMARKS = [
    "Anyone know where to get good {food} in {city}?",
    "Thinking about the {food} I had in {country} years ago",
    "Visiting {person} in {city} on {day}",
    "Looking for a beginners' class in {hobby} somewhere in {city}",
    "Left my {thing} in a cafe in {city} again",
    "Saving up for a trip to {country} with {person}",
    "This {show} makes me want to move to {city}",
    "Made {food} for {person} and there were no leftovers",
    "Putting off {chore} by reading about {hobby}",
    "The {pet} has hidden my {thing} and shows no remorse",
    "Three weeks into {hobby} and still terrible at it",
    "Stayed up far too late with a {show} that {person} recommended",
    "I will finish {chore} by {day}, you heard it here",
    "Found my {thing} in the fridge",
    "Is it wrong to have {food} for breakfast?",
    "Trying to explain {hobby} to {person}",
    "Took the {pet} to the vet on {day}, all fine",
    "Need a new {show} to get me through {chore}",
    "Could have sworn today was {day}",
    "Long phone call with {person}, mostly about the {pet}",
    "Swapped {chore} for {food} and a nap",
    "Whoever invented {food} deserves a statue",
    "Meeting that could have been an email, then an email that needed a meeting",
    "The {pet} is asleep on my keyboard so that is work finished",
    "Borrowed a ladder from {person} and now I have to use it",
    "Nothing like {hobby} for forgetting what time it is",
    "Bought a spare {thing}, so the old one will turn up by {day}",
    "Third alarm of the morning, still negotiating",
    "Cannot stop humming a tune from that {show}",
    "Repotted the basil. It looks offended",
    "Postcard from {person} arrived a month after they got home",
    "Ran five kilometres, mostly downhill, and will be telling everyone",
    "Learning to cook {food} from a video with the sound off",
    "Wore odd socks to an interview and nobody said a word",
    "Birthday present for {person} sorted with hours to spare",
    "Crossword defeated me at seven down",
    "Every queue I pick is the slow one",
    "Flat-pack shelf built, only two screws left over",
    "Tea has gone cold for the second time since lunch",
    "Halfway through a {show} about {hobby} and oddly gripped",
]
OPENINGS = ["Well.", "Small update:", "Confession:", "Right.", "Ha.", "Oh dear.", "Morning all."]
ENDINGS = ["No regrets", "Wish me luck", "Typical", "Send help", "Such is life", "Don't judge", "Anyway"]


def remark(chance, pattern):
    text = pattern.format(**{kind: chance.choice(words.split("|")) for kind, words in WORDS.items()})
    if chance.random() < 0.2:
        return f"{chance.choice(OPENINGS)} {text}"
    if chance.random() < 0.3 and not text.endswith("?"):
        return f"{text}. {chance.choice(ENDINGS)}"
    return text


def chatter():
    chance = random.Random(0)
    for day in range(DAYS):
        for number, pattern in enumerate(chance.sample(REMARKS, POSTS_A_DAY), day * POSTS_A_DAY + 1):
            time = FIRST_DAY + timedelta(days=day, seconds=chance.randrange(86400))
            yield {
                "id": f"chatter-{number:03}",
                "created_at": f"{time:%Y-%m-%dT%H:%M:%SZ}",
                "author": f"account_{chance.randint(1, 400):03}",
                "text": remark(chance, pattern),
            }


def stream():
    stored = map(json.loads, POSTS.read_text("utf-8").splitlines())
    posts = [*(post for post in stored if post["id"].startswith("written-")), *chatter()]
    posts.sort(key=lambda post: (post["created_at"], post["id"]))
    return "".join(json.dumps(post, ensure_ascii=False) + "\n" for post in posts)


if __name__ == "__main__":
    POSTS.write_text(stream(), "utf-8")
