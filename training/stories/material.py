"""The windows that the method is fitted on, and the models' readings of them, kept between runs."""

import pickle
from datetime import date, datetime
from typing import NamedTuple

import numpy as np

from burstmap.api import pipeline
from burstmap.database import streams
from burstmap.detection.stories.corpus import GEOTAG, Corpus
from burstmap.detection.stories.judging import GEOTAG_JUDGEMENT, Stored, judgements
from burstmap.detection.stories.meanings import meanings_of
from burstmap.detection.stories.window import read_window
from burstmap.models.bert.checkpoint import is_english
from burstmap.models.meaning import Meanings
from burstmap.models.roles.classifier import Classifier, skimmed
from tools.benchmarks.setting import database
from training.stories import truth

INCIDENT_DAYS = date(2015, 5, 1), date(2015, 8, 10)  # of headlines-train, whose incidents are labelled


class Window(NamedTuple):
    start: datetime
    corpus: Corpus
    mentions: Stored
    codes: dict[int, tuple[str, str]]  # each place's country and region


class Material:
    def __init__(self, data, folder):
        self.data, self._folder = data, folder
        self._readings = self._kept("readings", lambda: {"meanings": {}, "roles": {}})
        self._classifier = None

    def _kept(self, name, make):
        file = self._folder / f"{name}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(make()))
        return pickle.loads(file.read_bytes())

    def save(self):
        (self._folder / "readings.pickle").write_bytes(pickle.dumps(self._readings))

    def windows(self, stream):
        return self._kept(stream, lambda: self._read(stream))

    def _read(self, name):
        labels, windows = truth.happenings(self.data, name), []
        with database() as conn:
            pipeline.run(
                pipeline.Job(name, files=[self.data / f"streams/{name}.jsonl.gz"], processes=1), conn
            )
            stream = streams.named(conn, name)
            query = "SELECT number, window_start FROM time_window WHERE stream_id = %s ORDER BY number"
            held = conn.execute(query, [stream.stream_id]).fetchall()
            for number, start in held:
                conn.execute("SELECT count_voices(%s, %s)", (stream.stream_id, number))
                if name == "headlines-train" and not INCIDENT_DAYS[0] <= start.date() <= INCIDENT_DAYS[1]:
                    continue
                if found := read_window(conn, stream, number):
                    query = "SELECT place_id, country_code, region_code FROM place WHERE place_id = ANY(%s)"
                    codes = {row[0]: row[1:] for row in conn.execute(query, [list(found[0].places)])}
                    windows.append(Window(start, *found, codes))
        if name == "crises":  # a third of the days that hold a crisis
            return [w for w in windows if sum(post.post_id in labels for post in w.corpus.posts) >= 30][::3]
        return windows

    def read(self, texts, skim):
        known = self._readings["meanings"].setdefault(skim, {})
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, zip(*meanings_of(new, skim), strict=True), strict=True))
        return Meanings(*map(np.array, zip(*map(known.get, texts), strict=True)))

    def judge(self, window, posts, skim):
        known = self._readings["roles"]
        spans = {
            post: tuple((m.start, m.end) for m in window.mentions[post[:2]] if m.start != GEOTAG)
            for post in posts
        }
        rough = {post: spans[post] for post in posts if skim and is_english(post.language)}
        judged = judgements(rough, skimmed([(post.text, own) for post, own in rough.items()]))
        if new := {p: own for p, own in spans.items() if p not in rough and (p.text, own) not in known}:
            self._classifier = self._classifier or Classifier(threads=1)
            texts = [(post.text, own) for post, own in new.items()]
            read = judgements(new, self._classifier.classify(texts, [post.language for post in new]))
            known.update(zip(texts, read.values(), strict=True))
        return {
            post: (judged[post] if post in rough else known[post.text, own]) | {GEOTAG: GEOTAG_JUDGEMENT}
            for post, own in spans.items()
        }
