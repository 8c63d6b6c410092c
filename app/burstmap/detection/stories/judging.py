"""The roles of stored mentions. The model reads a post once, and its verdicts are stored."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from burstmap.database import streams
from burstmap.database.connection import Connection
from burstmap.database.queries import scalar
from burstmap.database.streams import Detector, Stream
from burstmap.database.vocabulary import Method
from burstmap.detection import detectors
from burstmap.detection.event import Report
from burstmap.detection.stories.corpus import GEOTAG, Mention
from burstmap.detection.stories.placing import Judgement
from burstmap.models.roles.classifier import Classifier
from burstmap.progress import progress

# People are often, not always, where what they post about is.
GEOTAG_JUDGEMENT = Judgement("main", 0.6)
POSTS_AT_A_TIME = 2000


@lru_cache(maxsize=1)
def _classifier(model: str | None, speed: float, _version: str) -> Classifier:
    return Classifier(Path(model) if model else None, speed, threads=1)


class StoredRoles:
    """One window's posts and mentions, and the judgements of those that are asked for."""

    def __init__(
        self, conn: Connection, stream: Stream, window: int, detector: Detector, posts: Sequence[Report]
    ) -> None:
        self._conn, self._stream, self._detector, self._posts = conn, stream, detector, posts
        self.mentions: dict[int, list[Mention]] = {}
        self._judged: dict[int, list[Judgement]] = {}
        position = {post[:2]: index for index, post in enumerate(posts)}
        rows = conn.execute("SELECT * FROM window_mentions(%s, %s)", (stream.stream_id, window), binary=True)
        for source, post_id, start, end, place_id, demonym, role, p_main in rows.fetchall():
            if (post := position.get((source, post_id))) is not None:
                self.mentions.setdefault(post, []).append(Mention(start, end, place_id, demonym))
                if role or start == GEOTAG:
                    self._judged.setdefault(post, []).append(
                        Judgement(role, p_main) if role else GEOTAG_JUDGEMENT
                    )

    def unjudged(self, posts: Sequence[int]) -> list[int]:
        return [post for post in posts if len(self._judged.get(post, ())) < len(self.mentions[post])]

    def judge(self, posts: Sequence[int]) -> Mapping[int, Sequence[Judgement]]:
        """Only these posts' judgements, so that what else is stored never changes an event."""
        if new := self.unjudged(posts):
            self._classify(new)
        return {post: self._judged[post] for post in posts}

    def _classify(self, posts: Sequence[int]) -> None:
        spans = [[(m.start, m.end) for m in self.mentions[post] if m.start != GEOTAG] for post in posts]
        classifier = _classifier(self._detector.model, self._detector.speed or 0, self._detector.version)
        verdicts = classifier.classify(
            [(self._posts[post].text, own) for post, own in zip(posts, spans, strict=True)]
        )
        rows = []
        for post, own, answers in zip(posts, spans, verdicts, strict=True):
            judgements = [Judgement(answer.role, round(answer.p_main, 4)) for answer in answers]
            self._judged.setdefault(post, []).extend(judgements)
            key = self._posts[post].source, self._posts[post].post_id
            rows += [(*key, start, *judgement) for (start, _), judgement in zip(own, judgements, strict=True)]
        columns = map(list, zip(*rows, strict=True))
        self._conn.execute("SELECT store_roles(%s, %s, %s, %s, %s, %s)", (self._stream.stream_id, *columns))


def window_posts(conn: Connection, stream: Stream, window: int) -> list[Report]:
    rows = conn.execute("SELECT * FROM window_posts(%s, %s)", (stream.stream_id, window), binary=True)
    return [Report(*row) for row in rows.fetchall()]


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
                    roles = StoredRoles(conn, stream, window, detector, window_posts(conn, stream, window))
                    posts = roles.unjudged(list(roles.mentions))
                    for start in range(0, len(posts), POSTS_AT_A_TIME):
                        roles.judge(posts[start : start + POSTS_AT_A_TIME])
                    classified += sum(m.start != GEOTAG for post in posts for m in roles.mentions[post])
            advance(1)
    return classified
