"""The stories method with one part taken out or made plain, as patches to enter."""

from collections import defaultdict
from unittest.mock import patch

from burstmap.detection.stories import candidates, describing, method, placing
from burstmap.detection.stories.corpus import spread
from burstmap.detection.stories.voices import COMPARED, Voices

_place, _ranked = placing.place, method._ranked


def _by_country(corpus):
    groups = defaultdict(list)
    for post, countries in enumerate(corpus.countries):
        if countries:
            groups[min(countries)].append(post)
    return list(groups.values())


def _all_main(corpus, votes, judged, deepest):
    main = {post: [placing.Judgement("main", 1)] * len(mentions) for post, mentions in judged.items()}
    return _place(corpus, votes, main, deepest)


def _by_size(drafts):
    return sorted(_ranked(drafts), key=lambda draft: -len(draft.candidate.posts))


ABLATIONS = {
    "All parts": [],
    "One group a country, not communities": [patch.object(method, "communities", _by_country)],
    "Every post a voice": [
        patch.object(candidates, "voices", lambda _, posts: Voices(spread(posts, COMPARED), len(posts)))
    ],
    "Ranked by number of posts": [patch.object(method, "_ranked", _by_size)],
    "The first post as synopsis": [patch.object(describing, "best", lambda _: 0)],
    "Every mention main, no BERT": [patch.object(placing, "place", _all_main)],
    "Equal votes on the place": [
        patch.object(placing, "votes_of", lambda _corpus, posts, _synopsis: dict.fromkeys(posts, 1.0))
    ],
    "No merging by meaning": [patch.object(method, "_alike", lambda *_: False)],
}
