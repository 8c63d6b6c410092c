"""The claims of some stored posts. Each post is read once, and its claim is stored."""

import struct
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from burstmap import machine
from burstmap.claims.bert.encoder import Floats
from burstmap.claims.network import DIMENSIONS
from burstmap.claims.reader import Claim, Reader, Text
from burstmap.database.connection import Connection
from burstmap.database.streams import Detector, Stream, finder_for
from burstmap.detection.event import Read, Report, StoredClaim
from burstmap.detection.roles import GEOTAG, Key, StoredMention, classifier_for
from burstmap.gazetteer.finder import Finder
from burstmap.gazetteer.sites import Site, sites_of

POSTS_AT_A_TIME = 4000
_HALFVEC = struct.pack(">hh", DIMENSIONS, 0)  # its header, before big-endian halves


class Chosen(NamedTuple):
    """A post that is worth reading."""

    post: Report
    local_time: datetime
    mentions: Sequence[StoredMention]
    voice: int = 0
    retweet: bool = False


def stored_claims(conn: Connection, stream: Stream, windows: Sequence[int]) -> dict[Key, StoredClaim]:
    query = "SELECT c.* FROM unnest(%s::bigint[]) AS number, stored_claims(%s, number) AS c"
    rows = conn.execute(query, (list(windows), stream.stream_id), binary=True).fetchall()
    return {row[:2]: StoredClaim._make(row[2:]) for row in rows}


def read_claims(conn: Connection, stream: Stream, detector: Detector, unread: list[Chosen]) -> Read:
    finder, claims, roles = finder_for(conn, stream.preparation), [], []
    # Copies lie together, so that the network reads them once.
    unread.sort(key=lambda each: each.post.terms)
    for start in range(0, len(unread), POSTS_AT_A_TIME):
        batch = unread[start : start + POSTS_AT_A_TIME]
        for each, claim in zip(batch, _read(batch, detector), strict=True):
            named = [mention for mention in each.mentions if mention.start != GEOTAG]
            claims.append((each.post, _stored(each.post, claim, named, finder)))
            roles += [
                (*each.post[:2], named[at].start, v.role, round(v.p_main, 4)) for at, v in claim.roles.items()
            ]
    return Read(claims, roles)


def vectors_of(claims: Sequence[StoredClaim]) -> Floats:
    halves = np.frombuffer(b"".join(claim.embedding for claim in claims), ">f2").reshape(len(claims), -1)
    return halves[:, -DIMENSIONS:].astype(np.float32)


@lru_cache(maxsize=1)
def _reader(threads: int) -> Reader:
    return Reader(threads)


def _read(chosen: Sequence[Chosen], detector: Detector) -> list[Claim]:
    texts = [
        Text(post.text, post.language, local_time, [(m.start, m.end) for m in mentions if m.start != GEOTAG])
        for post, local_time, mentions, *_ in chosen
    ]
    claims = _reader(machine.threads.get()).read(texts)
    if not detector.model:
        return claims
    # The user's own model judges the roles.
    judged = classifier_for(detector).classify([(text.text, text.mentions) for text in texts])
    return [
        claim._replace(roles={at: predictions[at] for at in claim.roles})
        for claim, predictions in zip(claims, judged, strict=True)
    ]


def _stored(post: Report, claim: Claim, named: Sequence[StoredMention], finder: Finder) -> StoredClaim:
    places = [(named[at], prediction) for at, prediction in claim.roles.items() if prediction.role != "none"]
    main = [
        Site(m.start, m.end, finder.place(m.own_place_id), v.p_main) for m, v in places if v.role == "main"
    ]
    sites = sites_of(post.text, post.language, main)
    return StoredClaim(
        claim.stance,
        claim.type,
        sites[0].place_id if sites else None,
        claim.occurred_on,
        claim.killed,
        claim.injured,
        claim.corrects,
        _single(claim.p_incident),
        _single(claim.p_comment),
        claim.lead,
        [mention.start for mention, _ in places],
        [_single(round(prediction.p_main / prediction.p_place, 3)) for _, prediction in places],
        _HALFVEC + claim.vector.astype(">f2").tobytes(),
    )


def _single(value: float) -> float:
    """As the database gives it back, so that a fresh claim and a stored one lead to the same events."""
    return float(np.float32(value))
