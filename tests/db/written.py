"""Streams whose events are written down and stored directly, so that tests of them depend on no method."""

import itertools
import re
import zlib
from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from psycopg.rows import namedtuple_row

from burstmap.database import streams
from burstmap.detection.event import Detected, Event, Findings, PlaceRole, Report, Said
from burstmap.detection.storing import store
from tests.invented import FIRST_DAY
from tests.reading import column

_names = itertools.count()


class Told(NamedTuple):
    """An event. Those of one subject mean the same, and all others nothing like it."""

    subject: str
    posts: list
    place: str | None = "Porto"
    type: str = "flood"
    stance: str = "report"
    day: date | None = None


def post(day, text="More on it", author=None):
    """`day` counts from FIRST_DAY. Without an author, the post is a voice of its own."""
    post_id = f"{day:.4f}-{zlib.crc32(f'{text}{author}'.encode())}"
    return Report("plain", post_id, FIRST_DAY + timedelta(days=day), text, "", author or post_id, "en")


def posts(day, count, text="More on it"):
    return [post(day + n / 1000, text) for n in range(count)]


def said(report, stance):
    """Its figures are those of "kills 12", "toll rises to 12", "toll lowered to 9" and "injures 40"."""
    found = (re.search(rf"(?:{words}) (\d+)", report.text) for words in ("kills|to", "injures"))
    killed, injured = (figure and int(figure[1]) for figure in found)
    stance = "denial" if report.text.startswith("False") else stance
    return Said(zlib.crc32(report.author.encode()), stance, killed, injured, "lowered" in report.text)


def meaning(subject):
    """That of "a|b" lies between those of "a" and "b"."""
    vector = sum(
        np.random.default_rng(zlib.crc32(part.encode())).normal(size=384) for part in subject.split("|")
    )
    return (vector / np.linalg.norm(vector)).tolist()


class Desk:
    """A new stream with daily windows."""

    def __init__(self, conn, voices=2):
        self.conn, self.name = conn, f"written{next(_names)}"
        [self.id] = column(
            conn,
            "INSERT INTO stream (name, window_length, time_zone, history, filters, stopwords, focus,"
            " text_version, gazetteer_version) VALUES (%s, '1 day', 'UTC', 1, '{}', '{}', '{}', '', '')"
            " RETURNING stream_id",
            self.name,
        )
        conn.execute(
            "INSERT INTO detector (stream_id, method, terms, level, version, voices)"
            " VALUES (%s, 'stories', 10, 'city', 'written', %s)",
            [self.id, voices],
        )

    def detect(self, *told, emptied=()):
        """Replace the events of the windows that these lie in, and of the days `emptied`, and link them."""
        for number, events in self.windows(*told, emptied=emptied).items():
            self.store(number, events)
        return self.link()

    def windows(self, *told, emptied=()):
        """Load these posts, and give the events by the number of their window."""
        windows = defaultdict(list, {self._window(post(day)): [] for day in emptied})
        for each in told:
            windows[self._window(each.posts[0])].append(self._event(each))
        return windows

    def store(self, number, events):
        store(self.conn, streams.named(self.conn, self.name), "stories", Findings({number: Detected(events)}))

    def link(self):
        self.conn.execute("DELETE FROM task WHERE stream_id = %s AND step <> 'link'", [self.id])
        self.conn.execute("SELECT link_stories(%s)", [self.id])
        return self.events()

    def recut(self, length):
        query = "SELECT configure_stream(%s, '{}', jsonb_build_object('window_length', %s::text), false)"
        self.conn.execute(query, [self.name, length])

    def review(self, event, change):
        self.conn.execute(f"UPDATE burstmap.reviews SET {change} WHERE event_id = %s", [event.event_id])

    def call(self, function, *arguments):
        marks = ", ".join(["%s"] * len(arguments))
        return column(self.conn, f"SELECT burstmap.{function}({marks})", *arguments)[0]

    def rows(self, query, *parameters):
        return self.conn.cursor(row_factory=namedtuple_row).execute(query, parameters).fetchall()

    def events(self):
        return self.rows(
            "SELECT * FROM burstmap.events WHERE stream = %s ORDER BY window_start, rank", self.name
        )

    def stories(self):
        return self.rows("SELECT * FROM burstmap.stories WHERE stream = %s ORDER BY first_seen", self.name)

    def story_ids(self):
        return [event.story_id for event in self.events()]

    def _window(self, report):
        query = "SELECT window_number(window_length, time_zone, %s) FROM stream WHERE stream_id = %s"
        return column(self.conn, query, report.created_at, self.id)[0]

    def _event(self, told):
        self.conn.cursor().executemany(
            "INSERT INTO post (stream_id, source, post_id, created_at, text, author, retweet, terms)"
            " VALUES (%s, %s, %s, %s, %s, %s, false, %s) ON CONFLICT DO NOTHING",
            [(self.id, *each[:4], each.author, told.subject) for each in told.posts],
        )
        query = "SELECT reopen_windows(stream_named(%s), %s)"
        self.conn.execute(query, [self.name, [each.created_at for each in told.posts]])
        [place] = column(self.conn, "SELECT burstmap.find_place(%s)", told.place)
        terms = told.subject.replace("|", " ").split()
        return Event(
            score=len(told.posts),
            place_id=place,
            places=[PlaceRole(place, "main", 1.0)] if place else [],
            terms=terms,
            keywords=terms,
            synopsis=told.posts[0],
            posts=told.posts,
            embedding=meaning(told.subject),
            type=told.type,
            said=[said(each, told.stance) for each in told.posts],
            stance=told.stance,
            occurred_on=told.day,
            words=dict.fromkeys(terms, 1.0),
        )
