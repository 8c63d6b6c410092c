"""HTML as text.

Patterns do this, since a parser would also take the "<b and c>" of "a<b and c>d" for a tag, and since posts
that only mention a tag must keep it.
"""

import re

_BLOCKS = "p|div|li|ul|ol|dl|dd|dt|h[1-6]|blockquote|pre|table|tr|td|th|figure|figcaption|section|article"
_INLINE = "a|b|i|u|em|strong|span|font|small|sub|sup|code"
_SIGN = re.compile(
    rf"""<(?:br|hr|p) ?/?>|</(?:{_BLOCKS}|{_INLINE})>|<(?:a|p|div|span|img)\s++[\w:-]++=["'][^<>]*+>""",
    re.IGNORECASE,
)
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_BREAK = re.compile(rf"(?:br|hr|{_BLOCKS})", re.IGNORECASE)
_TAG = re.compile(r"<(?:/?([a-z][\w:-]*+)(?:\s[^<>=]*+=[^<>]*+|\s*+/?)|!doctype[^<>]*+)>", re.IGNORECASE)


def is_html(text: str) -> bool:
    return "<" in text and _SIGN.search(text) is not None


def as_text(html: str) -> str:
    """Drop the tags, and start a line for each block. Entities are left for the collector."""
    spaced = _TAG.sub(lambda tag: "\n" if _BREAK.fullmatch(tag[1] or "") else "", _UNSEEN.sub("", html))
    return "\n".join(filter(None, map(str.strip, spaced.split("\n"))))
