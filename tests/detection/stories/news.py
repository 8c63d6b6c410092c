"""Made-up posts, as (day, text), to build streams from."""

import random

from tests import invented

FLOOD, QUAKE, EXPLOSION, DERAILMENT = invented.INCIDENTS


def chatter(days, each=20):
    dice = random.Random(0)
    return [
        (day, text.format(pastime=dice.choice(invented.PASTIMES), town=dice.choice(invented.TOWNS)))
        for day in days
        for text in dice.choices(invented.CHATTER, k=each)
    ]


def reports(day, incident, place, count=6):
    asides = invented.ASIDES[:count]
    return [(day, f"{incident[n % 2].format(place)}, {aside}") for n, aside in enumerate(asides)]
