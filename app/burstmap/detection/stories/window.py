"""Reads one window from the database for the stories method."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from burstmap.database.connection import Connection
from burstmap.database.streams import Detector, Stream
from burstmap.detection.event import Event
from burstmap.detection.stories.corpus import Corpus, Place, Terms
from burstmap.detection.stories.judging import StoredRoles, window_posts
from burstmap.detection.stories.method import detect
from burstmap.models.embedding import DIMENSIONS, Embedder


@cache
def _embedder() -> Embedder:
    return Embedder(threads=1)


class Embeddings(dict[str, NDArray[np.float32]]):
    """Embeds each text once."""

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if new := sorted(set(texts) - self.keys()):
            self.update(zip(new, _embedder().embed(new), strict=True))
        return np.array([self[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)


def read_window(
    conn: Connection, stream: Stream, window: int, detector: Detector
) -> tuple[Corpus, StoredRoles] | None:
    key = stream.stream_id, window
    rows = conn.execute("SELECT * FROM place_statistics(%s, %s)", key, binary=True).fetchall()
    places = {place_id: Place(*statistics) for place_id, *statistics in rows}
    rows = (
        conn.execute("SELECT * FROM term_statistics(%s, %s)", key, binary=True).fetchall() if places else []
    )
    if not rows:
        return None
    names, *columns = zip(*rows, strict=True)
    terms = Terms(names, *map(np.array, columns))
    posts = window_posts(conn, stream, window)
    bursty = {name for name, bursts in zip(names, terms.bursty.tolist(), strict=True) if bursts}
    candidates = [post for post in posts if not bursty.isdisjoint(post.terms.split())]
    roles = StoredRoles(conn, stream, window, detector, candidates)
    return Corpus(candidates, roles.mentions, terms, places, len(posts)), roles


def find_events(conn: Connection, stream: Stream, window: int, detector: Detector) -> list[Event]:
    if (read := read_window(conn, stream, window, detector)) is None:
        return []
    corpus, roles = read
    return detect(corpus, roles.judge, Embeddings(), detector.terms, detector.level)
