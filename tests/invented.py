"""Made-up streams for tests: daily chatter, and incidents that many accounts report in their own words."""

import json
import random
from datetime import UTC, datetime, timedelta

FIRST_DAY = datetime(2023, 5, 1, tzinfo=UTC)

TOWNS = ["Nairobi", "Munich", "Lyon", "Osaka", "Jakarta", "Bogota", "Toronto", "Karachi"]
PASTIMES = ["gardening", "chess", "baking bread", "cycling", "knitting", "painting", "running", "fishing"]
CHATTER = [
    "Spent the whole morning {pastime} with my neighbour",
    "Does anyone know a good club for {pastime} in {town}?",
    "Too tired for {pastime} after work today",
    "My sister has taken up {pastime} since she moved to {town}",
]
INCIDENTS = [
    ["Flood water bursts the river bank in {}", "River flood forces evacuation of homes in {}"],
    ["Strong earthquake destroys buildings in {}", "Rescuers search collapsed buildings after {} earthquake"],
    ["Explosion at a chemical factory in {} kills workers", "Workers killed as {} factory explosion spreads"],
    ["Passenger train derails outside {} station", "Dozens of passengers injured when train derails in {}"],
]
ASIDES = [
    "officials confirm the toll",
    "witnesses describe panic downtown",
    "hospitals appeal for blood donors",
    "the mayor declares an emergency",
    "roads remain closed overnight",
    "volunteers bring blankets and food",
    "schools are shut until Monday",
    "soldiers join the relief effort",
]


def post(post_id, day, text, author=None, **more):
    """`day` counts from FIRST_DAY, and may have a fraction."""
    created_at = (FIRST_DAY + timedelta(seconds=round(day * 86400))).isoformat()
    return {"id": str(post_id), "created_at": created_at, "text": text, "author": author, **more}


def posts(days=8, seed=0):
    """In order of time. From day 2 on, an incident begins every other day and is reported for two."""
    dice = random.Random(seed)
    texts = []
    for day in range(days):
        for _ in range(15):
            text = dice.choice(CHATTER).format(pastime=dice.choice(PASTIMES), town=dice.choice(TOWNS))
            texts.append((day + dice.random() * 0.99, text))
        if day >= 2:
            reports, town = INCIDENTS[day // 2 % len(INCIDENTS)], TOWNS[day // 2 % len(TOWNS)]
            for aside in dice.sample(ASIDES, 7):
                texts.append((day + dice.random() * 0.99, f"{dice.choice(reports).format(town)}, {aside}"))
    return [post(f"p{n}", day, text, f"account{n}") for n, (day, text) in enumerate(sorted(texts))]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(path, records):
    path.write_text(lines(records))
    return path


def write_by_day(folder, records):
    days = sorted({record["created_at"][:10] for record in records})
    folder.mkdir(exist_ok=True)
    return [
        write(folder / f"{day}.jsonl", [r for r in records if r["created_at"][:10] == day]) for day in days
    ]
