"""Unlabelled English texts, and what the encoders make of them. `data` is the folder of reference data."""

import random

import numpy as np

from burstmap.gazetteer.finder import Finder
from burstmap.ingest.text.languages import language_of
from burstmap.ingest.text.sentences import said
from burstmap.models.bert.checkpoint import MINILM
from burstmap.models.bert.runtime import base_tokenizer
from burstmap.models.meaning import ENGLISH, Reader
from burstmap.models.roles.classifier import Classifier
from burstmap.models.roles.contexts import windows
from burstmap.models.roles.model import WindowStyle
from training.labels.examples import gist, records
from training.meaning import sources

SOURCES = {
    "streams/headlines-train": 85_000,
    "types/wikipedia": 10_000,
    "streams/crises": 25_000,
    "streams/congress": 10_000,
    "streams/sample": 6_000,
    "toponyms/btc": 6_000,
    "toponyms/wnut17": 4_000,
    "toponyms/idrisi_re": 4_000,
}
LONGEST = 300  # characters
REWORDED = 24_000
NEW_WORDS = 3  # in each of those
SPLICED = 15_000
TITLED = 0.25  # the share of texts that are given a capital for each word, as press releases have


def texts(data):
    chance, chosen = random.Random(0), []
    seen = {
        gist(record["text"]) for name in ("roles/languages", "roles/dev") for record in records(data, name)
    }
    for name, count in SOURCES.items():
        own = {gist(record["text"]): record["text"] for record in records(data, name)}
        fresh = [
            t for key, t in own.items() if key not in seen and len(t) < LONGEST and language_of(t) == "en"
        ]
        seen.update(own)
        chosen += chance.sample(fresh, min(count, len(fresh)))
    return chosen


def reworded(texts, new_words, chance):
    """With some words swapped for any of the vocabulary, which brings in those that no text has."""
    words = sorted(word for word in base_tokenizer(MINILM).get_vocab() if word.isalpha() and word.isascii())
    for text in texts:
        parts = text.split()
        for _ in range(new_words):
            at = chance.randint(0, len(parts))
            parts[at : at + 1] = [chance.choice(words)]
        yield " ".join(parts)


def examples(data):
    """What the teacher's heads learnt from. The written ones best show where reports end and talk begins."""
    chance, labelled = random.Random(0), [text for text in sources.texts(data) if text.language == "en"]
    written = [text.text for text in labelled if text.source.startswith("written")]
    talk = [text.text for text in labelled if not text.target.report and len(text.text) < 120]
    spliced = []
    for _ in range(SPLICED):
        opening, closing = (chance.choice(chance.choice([written, talk])).split() for _ in range(2))
        spliced.append(" ".join(opening[: len(opening) // 2 + 1] + closing[len(closing) // 2 :]))
    return [text.text for text in labelled] + list(reworded(6 * written + 2 * talk, 1, chance)) + spliced


def meanings(data):
    """Each text's tokens, and its Meanings."""
    chance, own = random.Random(0), [said(text) for text in texts(data)]
    own += reworded(chance.sample([text for text in own if len(text) < 90], REWORDED), NEW_WORDS, chance)
    own += examples(data)
    return [ENGLISH.tokens(text) for text in own], Reader().read(own)


def roles(data):
    """Windows, and for each of their spans the chances of main, secondary and none."""
    chance, finder, marked = random.Random(0), Finder(), []
    for text in texts(data):
        if chance.random() < TITLED:
            text = " ".join(word[:1].upper() + word[1:] for word in text.split())
        if spans := [mention[:2] for mention in finder.find(text)]:
            marked.append((text, spans))
    read, chances = [], []
    for (text, spans), verdicts in zip(marked, Classifier().classify(marked), strict=True):
        every = np.array([(v.p_main, v.p_place - v.p_main, 1 - v.p_place) for v in verdicts], np.float32)
        for window, members in windows(text, spans, base_tokenizer(MINILM), WindowStyle.SENTENCE):
            read.append(window)
            chances.append(every[members])
    return read, chances
