"""Scores the method's events with the reference scorer, without a database."""

from collections import defaultdict
from functools import cache, partial
from unittest import mock

from burstmap.database.streams import Detector
from burstmap.detection.event import Event
from burstmap.detection.stories import method
from tools.benchmarks.scoring import scorer
from training.stories import truth


def events_of(material, window, found, fitted, voices=2):
    detector = Detector(10, "city", None, None, "", voices, "en")
    return method.events(found, partial(material.judge, window), detector, fitted)


def unplaced_events(found, fitted):
    """Enough to score the grouping, at a fraction of the cost."""
    posts = defaultdict(list)
    for post, group in zip(found.groups.corpus.posts, found.groups.of_post.tolist(), strict=True):
        posts[group].append(post)
    return [
        Event(0, None, (), (), (), posts[g][0], posts[g]) for g in method.ranked(found, 2, fitted)[0].tolist()
    ]


def tables(windows, events):
    """The rows of `burstmap events` and of `event_posts`. Each event is a story of its own."""
    rows, evidence = [], []
    for window, own in zip(windows, events, strict=True):
        for rank, event in enumerate(own, 1):
            place, key = window.corpus.places.get(event.place_id), str(len(rows))
            country, region = window.codes.get(event.place_id, (None, None))
            rows.append(
                defaultdict(
                    str,
                    event_id=key,
                    story_id=key,
                    window_start=window.start.isoformat(),
                    rank=rank,
                    synopsis_post_id=event.synopsis.post_id,
                    post_count=str(len(event.posts)),
                    type=event.type,
                    country_code=country,
                    region_code=region,
                    **({"place_level": place.level, "lon": place.lon, "lat": place.lat} if place else {}),
                )
            )
            evidence += [{"event_id": key, "post_id": post.post_id} for post in event.posts]
    return rows, evidence


@cache
def _records(data, stream):
    return scorer(data).records(data / f"streams/{stream}.jsonl.gz")


def scored(data, measure, stream, windows, events):
    """One of the scorer's measures, over the days of these windows alone."""
    score, days = scorer(data), {window.start.date().isoformat() for window in windows}
    rows, evidence = tables(windows, events)
    posts = [post for post in _records(data, stream) if post["created_at"][:10] in days]
    given = {
        "events": [rows],
        "crises": [rows],
        "happenings": [rows, evidence],
        "incidents": [rows, evidence, rows],
    }
    read, truth_of = score.rows, score.truth_of
    with mock.patch.multiple(
        score,
        records=lambda _: posts,
        rows=lambda table: table if isinstance(table, list) else read(table),
        truth_of=lambda path, kind="truth": (
            truth_of(path, kind) or (truth.incidents() if kind == "incidents" else [])
        ),
    ):
        return getattr(score, measure)(data / f"streams/{stream}.jsonl.gz", *given[measure])
