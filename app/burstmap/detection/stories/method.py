"""The stories method for one window, from its candidate posts to its ranked events."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from burstmap.database.streams import Detector
from burstmap.database.vocabulary import HARMLESS_TYPES, TYPES
from burstmap.detection.event import Event, Report
from burstmap.detection.stories import clustering, describing, placing
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.groups import Groups
from burstmap.detection.stories.merging import merged
from burstmap.detection.stories.parameters import FITTED, Parameters, weigh
from burstmap.detection.stories.reading import Read, Reading, read_sample
from burstmap.detection.stories.resolving import resolved
from burstmap.detection.stories.tables import Floats, Integers, averaging, renumbered, units
from burstmap.models.bert.checkpoint import is_english

# Of posts, and whether they may be skimmed.
Judge = Callable[[Collection[Report], bool], dict[Report, dict[int, placing.Judgement]]]

WATCHED = 0.15  # of all voices
VOTERS = 400  # of an event's posts, how many vote on its place
MAJOR_EVENTS = 20  # of a window. Below these, the role model spends less on an event that harms nobody
PREFERENCE = 4.0  # in the synopsis's score: a good report in the preferred language beats a better one


@dataclass(frozen=True)
class Happenings:
    groups: Groups
    reading: Reading

    def features(self, fitted: Parameters) -> dict[str, Floats]:
        features = self.groups.features | self.reading.features(self.groups)
        return features | {"real": log_expit(weigh(fitted.real, features))}


def detect(
    corpus: Corpus, read: Read, judge: Judge, detector: Detector, fitted: Parameters = FITTED
) -> list[Event]:
    """`read` gives the meanings of some posts, and `judge` the roles of their mentions."""
    fewest = detector.voices or 2
    found = regrouped(corpus, read, fitted, lone_reports=fewest == 1)
    return events(without_chatter(joined(found, fitted), fitted), judge, detector, fitted)


def regrouped(corpus: Corpus, read: Read, fitted: Parameters, lone_reports: bool) -> Happenings:
    kept, reading = read_sample(
        Groups(corpus, clustering.by_words(corpus, fitted)), read, fitted, lone_reports
    )
    corpus = corpus.only(kept)
    return Happenings(Groups(corpus, clustering.by_meaning(corpus, reading, fitted)), reading)


def joined(found: Happenings, fitted: Parameters) -> Happenings:
    return Happenings(merged(found.groups, found.reading, fitted), found.reading)


def without_chatter(found: Happenings, fitted: Parameters) -> Happenings:
    """A post that only talks about its group's topic leaves the group, and stands alone."""
    groups = found.groups
    features = describing.post_features(groups, found.reading)
    belongs = weigh(fitted.evidence, features) >= fitted.least_evidence
    reports = features["report"] + features["read_report"]
    harmful = averaging(groups.of_post, expit(reports)) @ groups.corpus.p_incident
    belongs &= reports >= fitted.least_report * (1 - 0.7 * harmful[groups.of_post])
    # Condolences are no part of an incident. But what a whole stream says as it watches a debate or a match
    # is that happening's record.
    watched = (
        (harmful < 0.3)
        & (groups.voices >= WATCHED * groups.corpus.voices)
        & (groups.features["excess"] > 0.5)
    )
    watched &= found.reading.features(groups)["reporting"] >= fitted.many_reports
    belongs |= watched[groups.of_post]
    alone = len(groups.voices) + groups.corpus.wordings
    return Happenings(
        Groups(groups.corpus, renumbered(np.where(belongs, groups.of_post, alone))), found.reading
    )


def ranked(found: Happenings, fewest_voices: int, fitted: Parameters) -> tuple[Integers, Floats]:
    """The groups that are events, the best first, and the score of every group."""
    features, voices = found.features(fitted), found.groups.voices
    chosen = (voices >= fewest_voices) & (features["reporting"] >= 2)
    # A debate or a match draws far more talk than reports, and is a happening all the same.
    chosen &= (np.exp(features["real"]) >= fitted.least_real) | (features["reporting"] >= fitted.many_reports)
    chosen &= found.groups.share_their_words
    if fewest_voices == 1:
        chosen |= (features["incident"] + features["read_incident"]) / 2 >= fitted.least_incident
    crowding = found.groups.corpus.crowding
    by_support = features["voices"] + fitted.crowded_real * features["real"]
    odds = (1 - crowding) * weigh(fitted.rank, features) + crowding * by_support
    scores = np.logaddexp(0, odds)
    firsts = np.unique(found.groups.of_post, return_index=True)[1]
    order = np.lexsort((firsts, -scores))
    return order[chosen[order]], scores


def events(found: Happenings, judge: Judge, detector: Detector, fitted: Parameters) -> list[Event]:
    groups, reading, corpus = found.groups, found.reading, found.groups.corpus
    chosen, scores = ranked(found, detector.voices or 2, fitted)
    if not len(chosen):
        return []
    features = describing.post_features(groups, reading)
    votes = groups.share_of_voice * expit(weigh(fitted.evidence, features) - fitted.least_evidence)
    preferred = np.array([post.language == detector.prefer_language for post in corpus.posts])
    # A retweet is the synopsis only where its original was not collected.
    worth = weigh(fitted.synopsis, features) + PREFERENCE * (
        preferred * (corpus.p_report > 0.5) - corpus.retweets / 2
    )
    members = np.split(np.argsort(groups.of_post, kind="stable"), np.cumsum(np.bincount(groups.of_post)))
    best_first = {
        group: members[group][np.argsort(-worth[members[group]], kind="stable")] for group in chosen
    }

    of_read = groups.mean @ reading.spread
    types = of_read @ (reading.meanings.types * reading.meanings.p_report[:, None])
    deadly = groups.mean @ corpus.tolls.sum(axis=1) >= 0.5
    kinds = {group: _kind(types[group], deadly[group]) for group in chosen}

    ballots = {}
    for position, group in enumerate(chosen):
        voters = members[group][:: -(-len(members[group]) // VOTERS)].tolist()
        ballots[group] = placing.Ballot(
            {post: float(votes[post]) for post in voters},
            resolved(corpus, voters),
            minor=position >= MAJOR_EVENTS and kinds[group] in HARMLESS_TYPES,
        )
    lesser = chosen[MAJOR_EVENTS if corpus.close_reading else 0 :]
    skimmed = {group for group in lesser if kinds[group] in HARMLESS_TYPES}
    judged = _judged(corpus, judge, [ballots[group] for group in skimmed], skim=True)
    judged |= _judged(corpus, judge, [ballots[group] for group in ballots.keys() - skimmed], skim=False)

    embeddings = units(of_read @ reading.meanings.vectors).astype(float).round(5)
    leading, telling = groups.leading_terms(detector.terms)
    found_events = []
    for group in chosen:
        reports = [corpus.posts[post] for post in best_first[group]]
        kind = kinds[group]
        terms = [corpus.terms.names[term] for term in leading[group][telling[group] > 0]]
        keywords = describing.keywords(terms, reports)
        keywords = {
            term: word for term, word in keywords.items() if f"#{word.lower()}" not in corpus.usual_tags
        }
        placement = placing.place(corpus, ballots[group], judged, kind, detector.level, fitted)
        found_events.append(
            Event(
                score=round(float(scores[group]), 4),
                place_id=placement.place_id,
                places=placement.places,
                terms=list(keywords),
                keywords=list(keywords.values()),
                synopsis=reports[0],
                posts=[corpus.posts[post] for post in members[group]],
                place_confidence=placement.confidence,
                voice_count=int(groups.voices[group]),
                embedding=embeddings[group].tolist(),
                type=kind,
                voices=[_voice(corpus, first) for first in groups.first_of_voice[members[group]]],
                skimmed=group in skimmed and not corpus.close_reading and is_english(reports[0].language),
            )
        )
    return found_events


def _judged(
    corpus: Corpus, judge: Judge, ballots: Collection[placing.Ballot], skim: bool
) -> dict[int, dict[int, placing.Judgement]]:
    wanted = sorted({post for ballot in ballots for post in ballot.posts_to_judge()})
    verdicts = judge([corpus.posts[post] for post in wanted], skim)
    return {post: verdicts[corpus.posts[post]] for post in wanted}


def _kind(chances: Floats, deadly: bool) -> str:
    """Where most reports count the dead, the happening is of a kind that has a toll."""
    return TYPES[chances[: TYPES.index("politics") if deadly else None].argmax()]


def _voice(corpus: Corpus, first: int) -> int:
    """A number that the voice has in other windows too."""
    if speaker := int(corpus.speakers[first]):
        return speaker
    return int.from_bytes(
        hashlib.blake2b(corpus.posts[first].terms.encode(), digest_size=8).digest(), signed=True
    )
