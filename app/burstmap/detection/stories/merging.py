"""One happening takes one slot: a group joins a larger one that tells the same, in whatever words."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from burstmap.database.vocabulary import TYPES
from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.groups import Groups
from burstmap.detection.stories.parameters import LEADERS, Features, Parameters, weigh
from burstmap.detection.stories.reading import Reading
from burstmap.detection.stories.tables import Floats, Integers, disagreement, likeness, renumbered, units

ROUNDS = 3
WIDESPREAD = [TYPES.index(kind) for kind in ("earthquake", "flood", "storm")]  # one of these has many sites
AT_ONE_SITE = [TYPES.index(kind) for kind in ("attack", "accident", "crime")]
SAME_WORDS, ANY_WORDS, SAME_MEANING = 0.55, 0.04, 0.65  # cosines
DWARFING = 4  # times the voices
REACH = np.cos(np.radians(9))  # how far apart they can be


def merged(groups: Groups, reading: Reading, fitted: Parameters) -> Groups:
    for _ in range(ROUNDS):
        order = np.argsort(-groups.voices, kind="stable")
        features = pair_features(groups, reading, order, order[:LEADERS])
        odds = np.where(features["distinct"], -np.inf, weigh(fitted.merging, features))
        odds = np.where(features["felt"], np.maximum(odds, fitted.same_happening + 1), odds)
        target = np.arange(len(order))
        leading = np.ones(odds.shape[1], bool)
        for at in np.flatnonzero(np.tril(odds > fitted.same_happening, -1).any(axis=1)):
            # A group that has joined another is no leader in this round, or likeness would run in chains.
            open_to_it = np.where(leading[:at], odds[at, :at], -np.inf)
            if open_to_it.max() > fitted.same_happening:
                target[order[at]] = order[open_to_it.argmax()]
                leading[at : at + 1] = False
        if (target == np.arange(len(order))).all():
            break
        groups = Groups(groups.corpus, renumbered(target)[groups.of_post])
    return groups


def pair_features(groups: Groups, reading: Reading, joining: Integers, leaders: Integers) -> Features:
    """A row for each joining group, and a column for each leader."""
    corpus, mean = groups.corpus, groups.mean
    of_read = mean @ reading.spread

    def products(table: Floats) -> Floats:
        return table[joining] @ table[leaders].T

    terms, countries, regions = units(groups.centres), mean @ corpus.countries, mean @ corpus.regions
    types, days = of_read @ reading.meanings.types, mean @ corpus.days
    meaning = products(units(of_read @ reading.meanings.vectors))
    foreign = 1 - products((mean @ corpus.languages).toarray())
    words = likeness(terms[joining], terms[leaders]).toarray()
    where = units(mean @ _directions(corpus))
    placed = (where * where).sum(axis=1, keepdims=True)
    far = (products(where) < REACH) * products(placed)
    abroad = disagreement(countries[joining], countries[leaders])
    # A happening that takes over a stream draws in loose talk. A topic that is always there must not.
    dominance = np.sqrt(groups.voices / (corpus.voices + 100)) * groups.features["excess"]
    report = groups.features["report"]
    same_type, incident = products(types), of_read @ reading.meanings.p_incident
    nearby_disaster = products(types[:, WIDESPREAD]) * (1 - far)
    same_disaster = nearby_disaster * (1 - abroad / 2)
    # A few posts from one town on a disaster that many report are a part of it, across a border too.
    dwarfed = groups.voices[leaders] >= np.maximum(DWARFING * groups.voices[joining, None], DWARFING**2)

    def apart(named: csr_array) -> NDArray[np.bool_]:
        """Both mostly name something, and hardly ever the same."""
        mostly = named.sum(axis=1) > 0.4
        return np.asarray(
            np.outer(mostly[joining], mostly[leaders])
            & ((named[joining] @ named[leaders].T).toarray() < 0.05)
        )

    # What the definition of a happening rules out, however alike two groups are.
    at_one_site = products(types[:, AT_ONE_SITE]) > 0.5
    distinct = at_one_site & (apart(regions) | (apart(mean @ corpus.tolls) & (words < SAME_WORDS)))
    distinct |= (np.outer(incident[joining], incident[leaders]) > 0.4) & (same_type < 0.15)
    distinct |= (words < ANY_WORDS) & (meaning < SAME_MEANING) & (foreign < 0.5) & (same_disaster < 0.1)
    return {
        "distinct": distinct,
        "felt": dwarfed & (nearby_disaster > 0.15),
        "words": np.sqrt(np.maximum(words, foreign * meaning.clip(min=0) ** 2 / 2)),
        "meaning": meaning,
        "own_meaning": products(of_read @ reading.own_meanings),
        "crowded_meaning": corpus.crowding * meaning,
        "other_country": abroad,
        "other_region": disagreement(regions[joining], regions[leaders]),
        "same_region": (regions[joining] @ regions[leaders].T).toarray().clip(max=1),
        "far": far,
        "same_type": same_type,
        "same_disaster": same_disaster,
        "hours_apart": np.sqrt(abs(days[joining, None] - days[leaders])).clip(max=1),
        "leading_meaning": meaning * dominance[leaders],
        "voices": np.log(groups.voices[joining, None]),
        "report": np.minimum(report[joining, None], report[leaders]),
    }


def _directions(corpus: Corpus) -> Floats:
    """For each post, the sum of the directions from the Earth's centre to its places."""
    named = [(post, corpus.places[m.path[-1]]) for post, own in enumerate(corpus.mentions) for m in own]
    lon, lat = np.radians([[place.lon, place.lat] for _, place in named]).reshape(-1, 2).T
    directions = np.zeros((len(corpus.posts), 3))
    points = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    np.add.at(directions, [post for post, _ in named], points)
    return directions
