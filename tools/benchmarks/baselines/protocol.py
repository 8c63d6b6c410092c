"""How Wei and Singh run a baseline: daily windows, five events each, plain or one country at a time."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import islice

from .stream import Days, Post, Posts

HISTORY = 10  # days that only train
TOP = 5

# From a day's posts and those of the days before it, oldest first, to each event's terms, best event first.
Detector = Callable[[Posts, Sequence[Posts]], Iterator[list[str]]]
Row = dict[str, str | int]


def plain(detect: Detector, days: Days) -> list[Row]:
    """The best events of the whole stream."""
    return _rows({day: _synopses(detect, days[day], [days[d] for d in past]) for day, past in _windows(days)})


def geotagged(detect: Detector, days: Days) -> list[Row]:
    """The best event of each country's own stream, the busiest countries first (section 5.6)."""
    split = {day: _by_country(posts) for day, posts in days.items()}

    def one_a_country(day: date, past: Sequence[date]) -> Iterator[Post]:
        for country, posts in sorted(split[day].items(), key=lambda item: (-len(item[1]), item[0])):
            yield from islice(_synopses(detect, posts, [split[d].get(country, []) for d in past]), 1)

    return _rows({day: one_a_country(day, past) for day, past in _windows(days)})


def random_posts(days: Days, seed: int = 0) -> list[Row]:
    """What a score is worth with no detection at all."""
    shuffle = random.Random(seed).sample
    return _rows({day: iter(shuffle(days[day], len(days[day]))) for day, _ in _windows(days)})


def synopsis(terms: Sequence[str], posts: Posts) -> Post:
    """The first of the posts with the highest sum of the frequencies of the event's terms (section 4.5)."""
    chosen = set(terms)
    frequency = Counter(term for post in posts for term in post.terms if term in chosen)
    return max(posts, key=lambda post: sum(frequency[term] for term in chosen.intersection(post.terms)))


def _windows(days: Days) -> Iterator[tuple[date, list[date]]]:
    dates = sorted(days)
    return ((dates[index], dates[index - HISTORY : index]) for index in range(HISTORY, len(dates)))


def _by_country(posts: Posts) -> dict[str, list[Post]]:
    split = defaultdict(list)
    for post in posts:
        if post.country_code:
            split[post.country_code].append(post)
    return split


def _synopses(detect: Detector, posts: Posts, past: Sequence[Posts]) -> Iterator[Post]:
    """Two events with one synopsis would waste a slot, so the second gives way."""
    seen = set()
    for terms in detect(posts, past):
        if (post := synopsis(terms, posts)) not in seen:
            seen.add(post)
            yield post


def _rows(synopses: dict[date, Iterator[Post]]) -> list[Row]:
    rows: list[Row] = []
    for day, posts in synopses.items():
        for rank, post in enumerate(islice(posts, TOP), 1):
            rows.append(
                {
                    "window_start": f"{day}T00:00:00Z",
                    "rank": rank,
                    "synopsis_post_id": post.post_id,
                    "country_code": post.country_code or "",
                    "region_code": post.region_code or "",
                    "story_id": len(rows) + 1,
                }
            )
    return rows
