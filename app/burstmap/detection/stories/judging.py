"""The roles of stored mentions. The model reads a post once, and its verdicts are stored."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from burstmap.database import streams
from burstmap.database.connection import Connection
from burstmap.database.queries import scalar
from burstmap.database.streams import Detector, Stream
from burstmap.database.vocabulary import Method
from burstmap.detection import detectors
from burstmap.detection.event import Report
from burstmap.detection.stories.corpus import GEOTAG
from burstmap.detection.stories.placing import Judgement
from burstmap.models.bert.checkpoint import is_english
from burstmap.models.roles.classifier import Classifier, Verdict, skimmed
from burstmap.progress import progress

# People are often, not always, where what they post about is.
GEOTAG_JUDGEMENT = Judgement("main", 0.6)
POSTS_AT_A_TIME = 2000


class StoredMention(NamedTuple):
    """The columns of `post_mentions` in db/41_candidates.sql, after the post's key."""

    start: int
    end: int
    demonym: bool
    name: str | None
    backed: bool
    prior: float
    role: str | None
    p_main: float | None
    path: Sequence[int]


Stored = Mapping[tuple[str, str], Sequence[StoredMention]]  # by source and post id
Spans = Mapping[Report, Sequence[tuple[int, int]]]


def stored_mentions(conn: Connection, stream: Stream, window: int, posts: Collection[Report]) -> Stored:
    mentions: dict[tuple[str, str], list[StoredMention]] = {}
    given = stream.stream_id, window, [post.post_id for post in posts]
    for row in conn.execute("SELECT * FROM post_mentions(%s, %s, %b)", given, binary=True).fetchall():
        mentions.setdefault(row[:2], []).append(StoredMention._make(row[2:]))
    return mentions


@lru_cache(maxsize=1)
def _classifier(model: str | None, speed: float, _version: str) -> Classifier:
    return Classifier(Path(model) if model else None, speed, threads=1)


class StoredRoles:
    def __init__(self, conn: Connection, stream: Stream, detector: Detector, mentions: Stored) -> None:
        self._conn, self._stream, self._detector, self._mentions = conn, stream, detector, mentions

    def judge(self, posts: Collection[Report], skim: bool = False) -> dict[Report, dict[int, Judgement]]:
        """For each post, the judgement of each mention by its start.

        Skimmed verdicts are not stored, nor do stored ones replace them: no event may depend on past runs.
        """
        skimming = skim and bool(self._detector.speed) and not self._detector.model
        judged: dict[Report, dict[int, Judgement]] = {post: {GEOTAG: GEOTAG_JUDGEMENT} for post in posts}
        to_skim, to_classify = {}, {}
        for post in posts:
            named = [mention for mention in self._mentions[post[:2]] if mention.start != GEOTAG]
            spans = [(mention.start, mention.end) for mention in named]
            if skimming and is_english(post.language):
                to_skim[post] = spans
            elif all(mention.role for mention in named):
                judged[post] |= {m.start: Judgement(m.role or "", m.p_main or 0) for m in named}
            else:
                to_classify[post] = spans
        rough = judgements(to_skim, skimmed([(post.text, own) for post, own in to_skim.items()]))
        for post, answers in (rough | self._classified(to_classify)).items():
            judged[post] |= answers
        return judged

    def _classified(self, spans: Spans) -> dict[Report, dict[int, Judgement]]:
        if not spans:
            return {}
        classifier = _classifier(self._detector.model, self._detector.speed or 0, self._detector.version)
        texts = [(post.text, own) for post, own in spans.items()]
        judged = judgements(spans, classifier.classify(texts, [post.language for post in spans]))
        rows = [(*post[:2], start, *one) for post, own in judged.items() for start, one in own.items()]
        columns = map(list, zip(*rows, strict=True))
        self._conn.execute("SELECT store_roles(%s, %s, %s, %s, %s, %s)", (self._stream.stream_id, *columns))
        return judged


def judgements(spans: Spans, verdicts: Sequence[Sequence[Verdict]]) -> dict[Report, dict[int, Judgement]]:
    return {
        post: {
            start: Judgement(answer.role, round(answer.p_main, 4))
            for (start, _), answer in zip(own, answers, strict=True)
        }
        for (post, own), answers in zip(spans.items(), verdicts, strict=True)
    }


def classify_stream(conn: Connection, stream: Stream) -> int:
    """Give every stored mention a role, by the stream's model. Returns how many had none."""
    if streams.detector(conn, stream.stream_id, Method.STORIES) is None:
        detectors.configure(conn, stream, Method.STORIES, detectors.MethodChanges())
    windows = scalar(
        conn, "SELECT ARRAY(SELECT number FROM time_window WHERE stream_id = %s)", stream.stream_id
    )
    classified = 0
    with progress("Classifying", len(windows)) as advance:
        for window in windows:
            with conn.transaction():
                conn.execute("SELECT lock_stream(%s, shared => true)", (stream.stream_id,))
                if detector := streams.detector(conn, stream.stream_id, Method.STORIES):
                    detectors.check_version(Method.STORIES, detector)
                    classified += _classify_window(conn, stream, window, detector)
            advance(1)
    return classified


def _classify_window(conn: Connection, stream: Stream, window: int, detector: Detector) -> int:
    rows = conn.execute("SELECT * FROM unjudged_posts(%s, %s)", (stream.stream_id, window), binary=True)
    posts = [Report._make((*row[:4], "", None, row[4])) for row in rows.fetchall()]
    mentions = stored_mentions(conn, stream, window, posts)
    roles = StoredRoles(conn, stream, detector, mentions)
    for start in range(0, len(posts), POSTS_AT_A_TIME):
        roles.judge(posts[start : start + POSTS_AT_A_TIME])
    return sum(mention.start != GEOTAG for post in posts for mention in mentions[post[:2]])
