"""The fixed choices that commands, settings and views share."""

from enum import StrEnum

FILTERS = ("retweets", "links", "handles", "language")


class Method(StrEnum):
    STORIES = "stories"
    PAPER = "paper"


class Level(StrEnum):
    COUNTRY = "country"
    REGION = "region"
    CITY = "city"
