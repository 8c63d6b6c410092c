"""The formats, apart from the rest, so that the command's help loads no templates."""

from enum import StrEnum


class BriefingFormat(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
