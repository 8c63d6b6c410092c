"""A loaded stream as plain values, so that every baseline starts from Burstmap's own preparation."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain

import numpy as np
from scipy import sparse

from burstmap.database.connection import Connection

# Three queries, since a join is planned badly on a stream that is too fresh to have statistics.
_POSTS = """
SELECT source, post_id, created_at AT TIME ZONE 'UTC', terms
FROM burstmap.posts
WHERE stream = %s AND excluded IS NULL AND cardinality(terms) > 0
ORDER BY created_at, post_id, source
"""
_PREDOMINANT = "SELECT source, post_id, level, place_id FROM burstmap.predominant_places WHERE stream = %s"
_CODES = "SELECT place_id, country_code, region_code FROM burstmap.places WHERE place_id = any(%s)"


@dataclass(frozen=True, slots=True)
class Post:
    post_id: str
    created_at: datetime  # in UTC
    terms: tuple[str, ...]
    country_code: str | None = None
    region_code: str | None = None


Posts = Sequence[Post]
Days = dict[date, list[Post]]


def read_stream(conn: Connection, name: str) -> Days:
    """The posts that pass the filters, by day in UTC. Days and posts are in order of time."""
    place = {tuple(key): place_id for *key, place_id in conn.execute(_PREDOMINANT, [name])}
    codes = {place_id: rest for place_id, *rest in conn.execute(_CODES, [list(set(place.values()))])}
    days: Days = {}
    for source, post_id, created_at, terms in conn.execute(_POSTS, [name]):
        country, _ = codes.get(place.get((source, post_id, "country")), (None, None))
        its_country, region = codes.get(place.get((source, post_id, "region")), (None, None))
        post = Post(post_id, created_at, tuple(terms), country, region if its_country == country else None)
        days.setdefault(created_at.date(), []).append(post)
    if not days:
        raise LookupError(f"The stream {name!r} has no posts.")
    return days


def incidence(posts: Posts) -> tuple[list[str], sparse.csr_array]:
    """The terms in alphabetical order, and a posts-by-terms matrix with a 1 where a post holds a term."""
    terms = sorted({term for post in posts for term in post.terms})
    column = {term: index for index, term in enumerate(terms)}
    rows = [sorted({column[term] for term in post.terms}) for post in posts]
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), int)
    return terms, sparse.csr_array((np.ones(len(columns)), columns, starts), (len(posts), len(terms)))
