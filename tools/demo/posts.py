"""Makes the demo's stream, as if collected by two hashtags: python -m tools.demo.posts"""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from burstmap.api.demo import POSTS
from tools.demo import chatter

REPORTS = Path(__file__).with_name("reports.tsv")
DAYS = range(4, 22)
REMARKS_A_DAY = 16

COLLECTED_BY = ["#BreakingNews", "#WorldNews"]
# Added for reach, whatever the post is about.
TRENDING = [
    "#news",
    "#viral",
    "#trending",
    "#live",
    "#update",
    "#today",
    "#London",
    "#USA",
    "#Dubai",
    "#video",
]


class Post(NamedTuple):
    time: datetime
    author: str
    text: str


def march(day, hours=0):
    return datetime(2024, 3, day, tzinfo=UTC) + timedelta(seconds=int(3600 * hours))


def someone(chance):
    return f"account_{chance.randint(1, 900):03}"


def tagged(chance, text, share_with_runs, own=()):
    tags = [chance.choice(COLLECTED_BY)]
    if chance.random() < share_with_runs:
        tags += [*own, *chance.sample(TRENDING, chance.randint(1, 3))]
    return " ".join([text, *tags])


def reports(chance):
    for line in REPORTS.read_text("utf-8").splitlines():
        time, text = line.split("\t")
        yield Post(datetime.fromisoformat(f"2024-{time}Z"), someone(chance), tagged(chance, text, 0.15))


def remarks(chance):
    for day in DAYS:
        for pattern in chance.sample(chatter.REMARKS, REMARKS_A_DAY):
            text = tagged(chance, chatter.remark(chance, pattern), 0.2)
            yield Post(march(day, chance.uniform(0, 24)), someone(chance), text)


def reactions(chance):
    for days, place, thing, count in chatter.SUBJECTS:
        for day in days:
            for pattern in chance.sample(chatter.REACTIONS, count):
                text = tagged(chance, pattern.format(place=place, thing=thing), 0.6, [f"#PrayFor{place}"])
                yield Post(march(day, chance.uniform(12, 24)), someone(chance), text)


def adverts(chance):
    """A few vacancies every day, and one morning's prize draw from a ring of accounts."""
    for day in DAYS:
        for _ in range(3):
            text = tagged(chance, chatter.vacancy(chance), 0)
            yield Post(march(day, chance.uniform(0, 24)), f"vacancies_{chance.randint(1, 5)}", text)
    for number in range(30):
        text = tagged(chance, chatter.PRIZE.format(number=100 + 7 * number), 1)
        yield Post(march(17, 8 + number / 9), f"prizes_{number % 10}", text)


def retweets(chance, originals, count):
    for original in chance.choices(originals, k=count):
        time = min(original.time + timedelta(seconds=chance.randint(60, 7200)), march(DAYS[-1], 23.99))
        yield Post(time, someone(chance), f"RT @{original.author}: {original.text}")


def stream():
    # Each kind has its own seed, so that a new report leaves the chatter as it is.
    kinds = {
        make.__name__: list(make(random.Random(make.__name__)))
        for make in (reports, remarks, reactions, adverts)
    }
    chance = random.Random(0)
    english = [post for post in kinds["reports"] if post.text[0].isascii()]
    kinds["retweets"] = [*retweets(chance, english, 110), *retweets(chance, kinds["reactions"], 40)]
    records = [
        {
            "id": f"{kind[:-1]}-{n:03}",
            "created_at": f"{time:%Y-%m-%dT%H:%M:%SZ}",
            "author": author,
            "text": text,
        }
        for kind, posts in kinds.items()
        for n, (time, author, text) in enumerate(posts, 1)
    ]
    records.sort(key=lambda record: (record["created_at"], record["id"]))
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


if __name__ == "__main__":
    POSTS.write_text(stream(), "utf-8")
