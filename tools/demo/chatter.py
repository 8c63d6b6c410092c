"""What else a hashtag collects: everyday remarks, reactions to the news, and adverts."""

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

# What people react to: the days of March, the place, the thing, and how many posts a day.
SUBJECTS = [
    ((7, 8), "Sendai", "earthquake", 5),
    ((10, 11, 12), "Perth", "bushfire", 6),
    ((14,), "Passau", "flood", 6),
    ((15,), "Linz", "flood", 4),
    ((16,), "Vienna", "flood", 4),
    ((17,), "Bratislava", "flood", 4),
    ((18,), "Budapest", "flood", 6),
    ((16, 17, 18), "Fiji", "cyclone", 6),
    ((18, 19), "Durban", "oil spill", 4),
    ((19, 20, 21), "Padang", "earthquake", 12),
]
REACTIONS = [
    "Praying for everyone in {place} tonight",
    "Stay strong {place}, we are all thinking of you",
    "My heart breaks for {place}",
    "Why is nobody talking about {place}??",
    "Please give what you can for {place}, every little helps",
    "I can't stop looking at the {thing} pictures. So sad",
    "Sending love and hugs to my friends in {place}",
    "Politicians will turn up for a photo and then forget {place}. You know it",
    "We had our honeymoon in {place}. Such kind people, I hope you are all ok",
    "Share this if you stand with {place}!",
    "Does anyone know a good charity for the {thing}? I want to help",
    "God bless {place} and keep you safe",
    "If you are making jokes about the {thing}, please unfollow me",
    "Makes my own problems feel very small. Be safe, {place}",
    "What is wrong with this year? I can't take any more bad news",
    "So proud of all you helpers in {place}. You are heroes!",
    "Thoughts and prayers, {place}",
    "Honestly we never learn, do we? Every {thing} it's the same excuses",
]
VACANCY = "We're hiring! {job} wanted in {city}. Apply today: https://example.com/jobs/{number} #Jobs #Hiring"
JOBS = ["Warehouse assistant", "Night nurse", "Delivery driver", "Sales associate", "Line cook", "Data clerk"]
PRIZE = (
    "WIN a luxury weekend in Dubai! Free prize draw, enter now with code SUN{number} https://example.com/win"
)


def remark(chance, pattern):
    text = pattern.format(**{kind: chance.choice(words.split("|")) for kind, words in WORDS.items()})
    if chance.random() < 0.2:
        return f"{chance.choice(OPENINGS)} {text}"
    if chance.random() < 0.3 and not text.endswith("?"):
        return f"{text}. {chance.choice(ENDINGS)}"
    return text


def vacancy(chance):
    city = chance.choice(WORDS["city"].split("|"))
    return VACANCY.format(job=chance.choice(JOBS), city=city, number=chance.randrange(1000, 9999))
