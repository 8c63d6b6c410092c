"""Wei and Singh's method: graph, extraction and synopsis (sections 4.3 to 4.5).

Its first two components are set logic: bursty terms in db/23_bursts.sql, location in db/21_location.sql.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from burstmap.detection.event import Event, PlaceRole, Report


class TermGraph(NamedTuple):
    """Two terms co-occur when they are joined through a post, which is known by its index.

    An edge for each pair of terms would say the same, but an article has a hundred thousand pairs.
    """

    terms: Sequence[Sequence[str]]  # each post's
    posts: Mapping[str, Sequence[int]]  # each term's, once for each occurrence

    def frequency(self, term: str) -> int:
        return len(self.posts[term])


def detect(posts_by_place: Mapping[int, Sequence[Report]], bursty: Collection[str], k: int) -> list[Event]:
    """One event for each place with a bursty term, the busiest first. Posts come by time, then id."""
    events = []
    for place_id, posts in posts_by_place.items():
        graph = term_graph([[term for term in post.terms.split() if term in bursty] for post in posts])
        if chosen := cohesive_terms(graph, k):
            best = posts[synopsis(graph, chosen)]
            places = [PlaceRole(place_id, "main", 1.0)]
            events.append(Event(len(posts), place_id, places, chosen, chosen, best, posts))
    return sorted(events, key=lambda event: (-event.score, event.place_id))


def term_graph(terms_of_posts: Sequence[Sequence[str]]) -> TermGraph:
    posts = defaultdict(list)
    for post, terms in enumerate(terms_of_posts):
        for term in terms:
            posts[term].append(post)
    return TermGraph(terms_of_posts, posts)


def cohesive_terms(graph: TermGraph, k: int) -> list[str]:
    """Grow from the most frequent term, each time by the most frequent neighbour of those chosen."""
    frontier = heapq.nsmallest(1, ((-len(posts), term) for term, posts in graph.posts.items()))
    reached = {term for _, term in frontier}
    crossed: set[int] = set()
    chosen: list[str] = []
    while frontier and len(chosen) < k:
        chosen.append(heapq.heappop(frontier)[1])
        posts = set(graph.posts[chosen[-1]]) - crossed
        neighbours = {term for post in posts for term in graph.terms[post]} - reached
        crossed |= posts
        reached |= neighbours
        for term in neighbours:
            heapq.heappush(frontier, (-graph.frequency(term), term))
    return chosen


def synopsis(graph: TermGraph, chosen: Sequence[str]) -> int:
    """The first of the posts with the highest sum of the frequencies of the chosen terms."""
    weight: dict[int, int] = defaultdict(int)
    for term in chosen:
        frequency = graph.frequency(term)
        for post in set(graph.posts[term]):
            weight[post] += frequency
    return min(weight, key=lambda post: (-weight[post], post))
