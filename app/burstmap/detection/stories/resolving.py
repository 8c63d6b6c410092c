"""An event's posts settle a doubtful name together, by their other places and by the stream's usual ones."""

from collections import Counter
from collections.abc import Mapping, Sequence

from burstmap.detection.stories.corpus import Corpus, Mention, Path
from burstmap.gazetteer.finder import SMALL_PLACE
from burstmap.gazetteer.resolving import MOST_LIFT, WORLD

Mentions = Mapping[int, Sequence[Mention]]  # by post
PRIOR_POSTS = 20  # a stream has no usual places until it has some posts


def resolved(corpus: Corpus, posts: Sequence[int]) -> Mentions:
    mentions = {post: corpus.mentions[post] for post in posts if corpus.mentions[post]}
    doubtful = {m.name: m for own in mentions.values() for m in own if not m.backed and len(m.path) > 1}
    if not doubtful:
        return mentions
    settled = {name: _settled(corpus, mentions, mention) for name, mention in doubtful.items()}
    return {
        post: [
            m._replace(path=path)
            for m in own
            if (path := m.path if m.backed else settled.get(m.name, m.path))
        ]
        for post, own in mentions.items()
    }


def _settled(corpus: Corpus, mentions: Mentions, doubtful: Mention) -> Path:
    """The place that the name means here, or no path if it is most likely one that the gazetteer lacks."""
    vouched = Counter(
        tuple(m.path) for own in mentions.values() for m in own if m.name == doubtful.name and m.backed
    )
    if vouched:
        return vouched.most_common(1)[0][0]
    beside = Counter(
        place
        for own in mentions.values()
        for place in {p for m in own if m.name != doubtful.name for p in m.path}
    )
    itself = corpus.places[doubtful.path[-1]]
    everyone = corpus.voices + corpus.recent_voices + PRIOR_POSTS

    def usual(place_id: int) -> float:
        """The share of the stream that names this place, not counting the name in doubt."""
        place = corpus.places[place_id]
        own = itself.posts + itself.recent if place_id in doubtful.path else 0
        return min(max(place.posts + place.recent - own, 0) / everyone, 1)

    def lift(path: Path) -> float:
        return 1 + sum(
            max(beside[above] / len(mentions), usual(above))
            * min(WORLD / max(corpus.places[above].population, 1), MOST_LIFT)
            for above in path[:2][: max(len(path) - 1, 1)]
        )

    path = max(
        doubtful.bearers or [(doubtful.path, 1.0)], key=lambda bearer: bearer[1] * lift(bearer[0]) ** 1.5
    )[0]
    # Where the event's other places are those of a stream on one region, a village abroad is a namesake.
    place = corpus.places[path[-1]]
    at_home = any(corpus.places[other].level == "region" and usual(other) > 0.2 for other in beside)
    stray = len(path) > 1 and place.population < SMALL_PLACE and not beside[path[0]] and usual(path[0]) < 0.02
    return () if at_home and stray else path
