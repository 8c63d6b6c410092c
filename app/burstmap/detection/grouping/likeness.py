"""How alike a window's texts are: in meaning, in their bursting terms, and in what they claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from burstmap.detection.grouping import settings
from burstmap.detection.grouping.agreement import Floats, Incident, agreement, incidents_of
from burstmap.detection.grouping.window import FRESH, Post, Window
from burstmap.detection.reading import vectors_of
from burstmap.ingest.text.sentences import loose_tags
from burstmap.ingest.text.terms import Tokenizers

Integers = NDArray[np.int64]

TOKENIZERS = Tokenizers()
ROWS_AT_A_TIME = 128  # so that they stay in the processor's cache
# Products of multiples of this are exact in 32 bits, so no library's order of summing can change an event.
GRAIN = 2**-11


@dataclass(frozen=True)
class Texts:
    """A row for each distinct text, in order of time."""

    posts: Sequence[Sequence[int]]  # each text's copies, as positions in the window
    first: Sequence[Post]
    vectors: Floats  # as the reader gave them
    meanings: Floats  # less what the stream's usual texts have in common
    usage: csr_array  # 1 for each term
    users: Floats  # by term: the texts that have it
    rarity: Floats  # by term
    burst: Floats  # by term
    suddenness: Floats  # by term: how far its texts bunch in time
    tagged: Floats  # by term: the share of its texts that have it as a hashtag outside their sentences
    hours: Floats  # since the first text
    words: csr_array  # unit rows of rarity times burst
    languages: Floats  # a column for each
    incidents: Sequence[Incident]
    p_incident: Floats


def texts_of(window: Window) -> Texts:
    copies: dict[tuple[str, str], list[int]] = {}
    for at, post in enumerate(window.posts):
        copies.setdefault((post.report.terms, post.stance), []).append(at)
    first = [window.posts[own[0]] for own in copies.values()]
    terms, position = window.terms, {name: at for at, name in enumerate(window.terms.names)}
    said = [post.report.terms.split() for post in first]
    ends = np.cumsum([0, *map(len, said)])
    columns = np.fromiter(map(position.__getitem__, chain.from_iterable(said)), np.int32, ends[-1])
    usage = csr_array((np.ones(len(columns), np.float32), columns, ends), (len(said), len(position)))

    everyone = window.voices + window.recent_voices + settings.PRIOR_VOICES
    rarity = np.log(everyone / (terms.voices + terms.recent + 1)).clip(min=0.01)
    burst = np.log1p(terms.voices / (terms.expected + settings.PRIOR_EXPECTED))
    hours = np.array(
        [(post.report.created_at - first[0].report.created_at) / timedelta(hours=1) for post in first]
    )
    users = usage.sum(axis=0)
    suddenness, tagged = _suddenness(usage), _tag_uses(first, position) / users.clip(min=1)
    weights = rarity * burst * (1 + suddenness)
    # A text is usual as far as its terms were to be expected. Without a history, all are.
    expected = np.minimum(terms.expected / terms.voices, 1) if window.recent_voices else np.ones(len(rarity))
    usual = usage @ expected / np.diff(ends)
    vectors = vectors_of([post.claim for post in first])
    subject = (vectors * usual[:, None]).sum(axis=0) / (usual.sum() + settings.PRIOR_TEXTS)
    languages = np.array([post.report.language or "" for post in first])
    return Texts(
        list(copies.values()),
        first,
        vectors,
        units(vectors - subject).astype(np.float32),
        usage,
        users,
        rarity,
        burst,
        suddenness,
        tagged,
        hours,
        csr_array(units(usage @ diags_array(weights)), dtype=np.float32),
        (languages[:, None] == np.unique(languages)).astype(np.float32),
        incidents_of(window, first),
        np.array([post.claim.p_incident for post in first]),
    )


def _suddenness(usage: csr_array) -> Floats:
    """For each term, the log of how much likelier than by chance two of its texts are to be close in time."""
    stretches = np.arange(usage.shape[0]) * settings.STRETCHES // usage.shape[0]
    counts = usage.T @ np.eye(settings.STRETCHES)[stretches]
    users = counts.sum(axis=1)
    together, by_chance = (counts * (counts - 1)).sum(axis=1), users * (users - 1) / settings.STRETCHES
    return np.asarray(
        np.log((together + settings.PRIOR_PAIRS) / (by_chance + settings.PRIOR_PAIRS)).clip(min=0)
    )


def _tag_uses(posts: Sequence[Post], position: Mapping[str, int]) -> Floats:
    uses = np.zeros(len(position))
    for report in (post.report for post in posts if "#" in post.report.text):
        tags = " ".join(report.text[start:end] for start, end in loose_tags(report.text))
        for term in set(TOKENIZERS[report.language].terms(tags).split()).intersection(report.terms.split()):
            uses[position[term]] += 1
    return uses


def units(table: Any) -> Any:
    """The rows of a sparse or a dense table, at length 1."""
    return diags_array(1 / np.sqrt((table * table).sum(axis=1)).clip(min=1e-6)) @ table


def likeness(texts: Texts, means: csr_array) -> Floats:
    """The mean likeness of the texts of each two groups. A row of `means` averages one group's texts.

    A group claims what its first text does.
    """
    # Two articles' leads are often alike in meaning. It is their names that tell them apart.
    meant = means @ diags_array(
        np.array([settings.ARTICLE_MEANING if post.claim.lead else 1 for post in texts.first], np.float32)
    )
    meanings, languages = _grained(meant @ texts.meanings), _grained(means @ texts.languages)
    words = csr_array(means @ texts.words)

    sure = (means @ texts.p_incident).astype(np.float32)
    deadly = means @ np.array(
        [post.stance in FRESH and bool(post.claim.killed) for post in texts.first], np.float32
    )
    harmless = (
        settings.OTHER_NEWS * means @ np.array([post.stance == "news" for post in texts.first], np.float32)
    )
    known: dict[Incident, int] = {}
    claimed = np.array(
        [known.setdefault(texts.incidents[at], len(known)) for at in means.indices[means.indptr[:-1]]]
    )
    agreed, hours = agreement(list(known)), (means @ texts.hours).astype(np.float32)
    alike = np.empty((len(meanings),) * 2, np.float32)
    for start in range(0, len(alike), ROWS_AT_A_TIME):
        # Each group is compared with those before it, and the other half of the table is the mirror image.
        rows, before = slice(start, start + ROWS_AT_A_TIME), slice(start + ROWS_AT_A_TIME)
        part, by_terms = meanings[before] @ meanings[rows].T, (words[before] @ words[rows].T).toarray()
        if languages.shape[1] > 1:  # two languages share few terms, so their meaning stands in
            foreign = 1 - languages[before] @ languages[rows].T
            by_terms += settings.TRANSLATED * foreign * np.maximum(part, 0) ** 2
        part *= settings.MEANING_SHARE
        part += (1 - settings.MEANING_SHARE) * by_terms
        part += agreed[:, claimed[rows]][claimed[before]] * np.outer(sure[before], sure[rows])
        part -= np.outer(deadly[before], harmless[rows]) + np.outer(harmless[before], deadly[rows])
        apart = abs(hours[before, None] - hours[rows]) / settings.FADING_HOURS
        part *= 1 - settings.FADING * np.minimum(apart, 1)
        alike[rows, before], alike[before, rows] = part.T, part
    return alike


def _grained(table: Floats) -> Floats:
    return (np.round(table / GRAIN) * GRAIN).astype(np.float32)
