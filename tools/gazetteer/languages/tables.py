"""Weighs each name and each frequent form of one, and writes a language's files.

A word that is much more frequent than its bearers' size explains must mean something else too.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from wordfreq import zipf_frequency

from burstmap.gazetteer.index import shipped_bytes, weights_of
from burstmap.gazetteer.languages.grammar import LANGUAGES, grammar
from burstmap.gazetteer.languages.lexicon import SAME_BEARERS
from burstmap.gazetteer.spelling import fold, key_of
from tools.gazetteer.languages.atlas import Atlas, Known
from tools.gazetteer.languages.claiming import SURE, Claims
from tools.gazetteer.languages.sources import Sources
from tools.gazetteer.languages.vocabulary import RAREST, Vocabulary
from tools.gazetteer.output import BLOCKED_ODDS, write_table
from tools.gazetteer.traits import is_generic

EVEN_SIZE, SIZE_ODDS = 4.3, 1.2  # log10 of the weight at which a name is as likely a place as not; its slope
LEAST_SIZE_ODDS, MOST_ODDS, LEAST_ODDS = -1.5, 4.5, -8.0
FREQUENCY_SLOPE = 0.8  # Zipf points for each tenfold weight
USUAL_EXCESS, EXCESS_ODDS = 0.5, -2.3  # Zipf points
WORD_EXCESS, WORD_FREQUENCY = 1.0, 3.5  # beyond both, a name is an ordinary word too
DEMONYM_ODDS, MOST_WORD_ODDS, MOST_PERSON_ODDS, LEAST_SURE_ODDS = 3.0, 1.5, 2.0, 3.0
NEVER_ODDS = -6.0
SURE_IN_ENGLISH = 1.5
PHRASE_ODDS = -1.5  # for a name of several ordinary words
SHORT_ODDS = {2: -2.5, 3: -1.5, 4: -0.5}
INFLECTED_SHARE = 0.2  # a form of one name must outweigh another that is spelt just so
LOOKUP_WEIGHT, LOOKUP_HOME_WEIGHT, LOOKUP_SHARE = 50_000, 5_000, 0.001
RUN_TOGETHER_WEIGHT = 300_000
COMMON_FREQUENCY, FREQUENT = 3.6, 4.0


class Row(NamedTuple):
    use: str
    odds: float
    top: Known
    weight: float  # with the favour of its home


def _size_odds(weight: float) -> float:
    return min(max(SIZE_ODDS * (math.log10(weight) - EVEN_SIZE), LEAST_SIZE_ODDS), MOST_ODDS)


class Scales:
    def __init__(self, atlas: Atlas, claims: Claims, words: Vocabulary) -> None:
        self._atlas, self._claims, self._words = atlas, claims, words
        self._ordinary, self._sure, self._never = map(words.keys, ("words", "places", "never"))
        self._translated = {key_of(name) for place, name in claims.translated if place.population > 100_000}
        gaps = defaultdict(list)
        for place, key in {(place, key_of(name)) for place, name in claims.translated}:
            if key in words.folded and len(key) > 4:
                weight = atlas.weight(place)
                gaps[self._group(place)].append(
                    (weight, words.folded[key] - FREQUENCY_SLOPE * math.log10(weight))
                )
        self._offsets = {group: median(gap for _, gap in sorted(rows)[-60:]) for group, rows in gaps.items()}

    def _group(self, place: Known) -> str:
        return "country" if place.level == "country" else "home" if self._claims.is_home(place) else "abroad"

    def _expected(self, place: Known, weight: float) -> float:
        speakers = 1.0 * (place.level == "country" and self._claims.is_home(place))
        return FREQUENCY_SLOPE * math.log10(weight) + self._offsets[self._group(place)] + speakers

    def _excess(self, key: str, weights: dict[Known, float], spelling: str, frequency: float) -> float:
        expected = max(self._expected(*bearer) for bearer in weights.items())
        own, english = self._words.folded.get(key, 0), self._atlas.names.get(key)
        if key in self._sure or (self._is_given(key, weights) and key not in self._ordinary):
            expected = max(expected, own)
        elif english and english[0] == "name" and english[1] > SURE_IN_ENGLISH:
            expected = max(expected, zipf_frequency(key, "en"))
        if spelling != key and " " not in key and key not in self._claims.uses:
            expected = min(expected, max(own, RAREST))  # no form of a name is far commoner than the name
        return frequency - expected

    def _is_grammar(self, key: str) -> bool:
        """As "la capital" and "la Ville" are."""
        return " " in key and all(word in self._words.grammar.classes for word in key.split())

    def _is_never(self, key: str) -> bool:
        if key in self._never or key in self._ordinary or not self._words.lists.get("keeps_article"):
            return key in self._never
        translated = key in self._claims.listed or key in self._translated
        return not translated and re.sub(self._words.lists["article"], "", key) in self._never

    def _is_given(self, key: str, weights: dict[Known, float]) -> bool:
        """Whether this is a country's own name in the language, or one that is listed for it."""
        shares = self._claims.shares.get(key, {})
        return key in self._claims.listed or any(
            p.level == "country" and shares.get(p) == SURE for p in weights
        )

    def weigh(
        self, key: str, weights: dict[Known, float], spelling: str, frequency: float, apart: bool = False
    ) -> Row:
        """`spelling` is the key, or the key of the form that has this `frequency`.

        A form that its accents set `apart` from the key shares none of the key's other meanings.
        """
        claims = self._claims
        top = max(weights, key=lambda place: (claims.lifted(place, weights[place]), place))
        weight = claims.lifted(top, weights[top])
        excess = self._excess(key, weights, spelling, frequency) if frequency else 0.0
        if apart:
            excess = frequency - max(self._expected(*bearer) for bearer in weights.items())
            return Row(
                "name", _size_odds(weight) + EXCESS_ODDS * max(excess - 2 * USUAL_EXCESS, 0), top, weight
            )
        if self._is_never(key) or spelling in self._never or is_generic(key) or self._is_grammar(key):
            return Row("word", NEVER_ODDS, top, weight)
        if claims.uses.get(key) == "demonym":
            return Row("demonym", DEMONYM_ODDS + EXCESS_ODDS * max(excess - 3 * USUAL_EXCESS, 0), top, weight)
        odds = _size_odds(weight)
        if key in self._ordinary or key in self._words.keys("people"):
            use = "word" if key in self._ordinary else "person"
            return Row(
                use, min(odds, MOST_WORD_ODDS) + EXCESS_ODDS * max(excess - 3 * USUAL_EXCESS, 0), top, weight
            )
        given = spelling == key and self._is_given(key, weights)
        if given or spelling in self._sure:
            return Row(claims.uses.get(key, "name"), max(odds, LEAST_SURE_ODDS), top, weight)
        odds += SHORT_ODDS.get(min(len(key), len(spelling)), 0.0) + EXCESS_ODDS * max(
            excess - USUAL_EXCESS, 0
        )
        use = self._use(spelling, frequency, excess, weight)
        most = {"word": MOST_WORD_ODDS, "person": MOST_PERSON_ODDS}.get(use, MOST_ODDS)
        english = self._atlas.names.get(key)
        if english and use == "name" and english[0] == "word" and not claims.is_home(top):
            use, most = "word", english[1]  # English words turn up in any language
        elif spelling in self._words.grammar.classes:
            most = LEAST_ODDS
        elif use != "name" and " " in key:
            led = self._words.grammar.classes.get(key.split()[0]) in ("article", "link")
            named = key.split()[-1] in self._words.surnames and use == "person"
            odds += PHRASE_ODDS * (2 if led or named else use == "word")
        return Row(use, max(min(odds, most), LEAST_ODDS), top, weight)

    def _use(self, key: str, frequency: float, excess: float, weight: float) -> str:
        words, parts = self._words, key.split()
        if len(parts) > 1:
            if all(words.folded.get(part, 0) > FREQUENT for part in parts) and weight < 3e6:
                return "word"
            return "person" if parts[0] in words.given and weight < 1e6 else "name"
        if key in words.grammar.classes:
            return "word"
        if (key in words.given and (excess > 0 or weight < 1e6)) or (
            key in words.surnames and excess > USUAL_EXCESS
        ):
            return "person" if frequency < 5 else "word"
        return "word" if excess > WORD_EXCESS and frequency > WORD_FREQUENCY else "name"


def write_language(language: str, atlas: Atlas, sources: Sources) -> None:
    words = Vocabulary(language)
    claims = Claims(atlas, sources, words)
    scales = Scales(atlas, claims, words)
    keys = set(claims.shares)
    for key, (use, _, bearers) in atlas.names.items():
        if bearers and use in ("name", "word") and all(word in words.folded for word in key.split()):
            keys.add(key)
    weights = {key: claims.weights(key) for key in sorted(keys)}
    rows = {key: scales.weigh(key, found, key, words.folded.get(key, 0)) for key, found in weights.items()}
    names = {
        key: (row.use, round(row.odds, 1), _bearers(atlas, key, weights[key])) for key, row in rows.items()
    }
    blocked = (key_of(phrase) for phrase in words.lists.get("phrases", "").replace("\n", ";").split(";"))
    names |= {key: ("name", BLOCKED_ODDS, "") for key in blocked if key}

    forms = {}
    for written, key in _forms(words, claims, rows).items():
        spelling = fold(written)
        frequency = words.written.get(written) or words.folded.get(spelling, 0)
        if names[key][2]:
            row = scales.weigh(
                key, weights[key], key if " " in key and not frequency else spelling, frequency
            )
            if spelling != key and (not frequency or (rows[key].use != "name" and rows[key].odds < row.odds)):
                row = rows[key]
            elif spelling == key != written and key.isascii() and row.use != "demonym":
                known = {words.grammar.lower(place.name) for place in weights[key]} | claims.spellings & {
                    written
                }
                if (
                    written not in known
                    and key not in words.keys("places")
                    and frequency > words.written.get(key, 0) - 1
                ):  # "puño" is not Puno
                    row = row._replace(use="word", odds=min(row.odds, NEVER_ODDS))
                elif written in known and written not in words.lists.get("never", "").split():
                    if (
                        words.written.get(key, 0) > frequency - 1 and rows[key].odds < 0
                    ):  # "Pará" is not "para"
                        row = scales.weigh(key, weights[key], written, frequency, apart=True)
            if spelling != key or (row.use, round(row.odds, 1)) != names[key][:2]:
                forms[written] = key, row.use, round(row.odds - names[key][1], 1)

    common = {key for key, frequency in words.folded.items() if frequency >= COMMON_FREQUENCY}
    given = {key for key in words.given if words.folded.get(key, 0) < 5 or key in words.keys("people")}
    given -= words.keys("words")
    common -= given | {key for key, row in rows.items() if row.use != "word"}
    write_table(f"languages/{language}.names", ((key, *rest) for key, rest in names.items()))
    write_table(f"languages/{language}.forms", ((written, *rest) for written, rest in forms.items()))
    write_table(
        f"languages/{language}.words",
        [("common", " ".join(sorted(common))), ("given", " ".join(sorted(given)))],
    )


def write_lookup(atlas: Atlas) -> None:
    """For `--within` and `gazetteer search`: what the languages add, weighted so that English names lead."""
    found: dict[tuple[str, int], float] = {}
    for language in LANGUAGES:
        for line in shipped_bytes(f"languages/{language}.names").decode().splitlines():
            key, _, odds, bearers = line.split("\t")
            known = atlas.names[key][2] if key in atlas.names else {}
            weights = weights_of(bearers) if bearers != SAME_BEARERS and float(odds) > NEVER_ODDS else {}
            for place_id, weight in weights.items():
                home = atlas.places[place_id].country_code in grammar(language).home
                if place_id not in known and weight >= (LOOKUP_HOME_WEIGHT if home else LOOKUP_WEIGHT):
                    found[key, place_id] = max(weight * LOOKUP_SHARE, found.get((key, place_id), 0))
    write_table("translations", ((*pair, f"{weight:.3g}") for pair, weight in found.items()))


def _bearers(atlas: Atlas, key: str, weights: dict[Known, float]) -> str:
    ranked = sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    english = atlas.names.get(key)
    if english and len(ranked) == 1 and list(english[2]) == [ranked[0][0].place_id]:
        return SAME_BEARERS
    return " ".join(f"{place.place_id}:{max(float(f'{weight:.2g}'), 1):.0f}" for place, weight in ranked)


def _forms(words: Vocabulary, claims: Claims, rows: dict[str, Row]) -> dict[str, str]:
    """The name of each spelling that the rules alone would get wrong, or weigh wrongly."""
    found = {}
    for key, row in sorted(rows.items(), key=lambda item: item[1].weight):
        if " " in key and row.weight >= RUN_TOGETHER_WEIGHT and len(key) > 6 and row.odds > 0:
            found[key.replace(" ", "")] = key
    found = {letters: key for letters, key in found.items() if letters not in rows}
    for key in sorted(key for key, use in claims.uses.items() if use == "demonym"):
        for form in _declined(key, words):
            if form not in rows or rows[form].weight < 1e6:
                found[form] = key
    for written in (*words.written, *rows):
        if " " in written:
            continue
        bases = words.grammar.bases(fold(written))
        keys = [found.get(base) or base for base in bases]
        shares = {
            key: rows[key].weight * (INFLECTED_SHARE if n else 1)
            for n, key in reversed(list(enumerate(keys)))
            if key in rows
        }
        if shares and (best := max(shares, key=shares.__getitem__)) != written:
            found[written] = best
    return found


def _declined(key: str, words: Vocabulary) -> Iterator[str]:
    forms = [key]
    for ending, others in words.lists.get("demonym_endings", {}).items():
        if key.endswith(fold(ending)):
            forms += [key[: len(key) - len(ending)] + fold(other) for other in others.split()]
    yield from forms[1:]
    for prefix in words.lists.get("demonym_prefixes", "").split():
        yield from (prefix + form for form in forms)
