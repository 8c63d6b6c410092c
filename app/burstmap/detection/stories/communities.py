"""Groups of posts on one happening: communities in the graphs of places.

A place's graph joins its posts to the most alike of its other posts, and of the posts that name no place.
A post that names two countries is in both graphs, and so joins what is reported from either.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import networkx as nx
import numpy as np

from burstmap.detection.stories.corpus import Corpus
from burstmap.detection.stories.vectors import TELLING, Vectors, unit

ALIKE = 0.18  # the cosine at which two posts are joined
NEIGHBOURS = 5
SAME_HAPPENING = 0.3  # the cosine at which two communities are one
LEAST_MEAN = 0.015  # and the mean cosine of their posts, since any two crowds look alike
BELONGS = 0.22  # the cosine with a community at which a post outside the graph is its evidence
GRAPH_POSTS = 2500  # at most this many with a place and as many without, so no step is all-pairs
SMALL = 3  # a connected part of this size is one community
ROWS_AT_A_TIME = 5000


def communities(corpus: Corpus) -> list[list[int]]:
    """Each community's posts in order. No post is in two."""
    vectors = Vectors(corpus)
    placed = _sample(corpus, [post for post, countries in enumerate(corpus.countries) if countries])
    placeless = _sample(corpus, [post for post, countries in enumerate(corpus.countries) if not countries])
    groups = sorted(_partition(place_graphs(corpus, vectors, placed, placeless)))
    if not groups:
        return []
    return _gather(corpus, vectors, _merge(corpus, vectors, groups))


def _sample(corpus: Corpus, posts: list[int]) -> list[int]:
    """Posts for the graph, one for each wording.

    Where there are too many, each place's bursty terms share the seats by their surprise, so that a small
    happening is still seen beside a huge one.
    """
    posts = sorted({corpus.posts[post].terms: post for post in reversed(posts)}.values())
    if len(posts) <= GRAPH_POSTS:
        return posts
    surprise = corpus.terms.surprise.tolist()
    seated: Counter[tuple[frozenset[int], int]] = Counter()
    claims: list[tuple[float, int, int]] = []
    for post in sorted(posts, key=lambda post: zlib.crc32(corpus.posts[post].post_id.encode())):
        term = max(corpus.term_ids[post], key=surprise.__getitem__)
        party = corpus.countries[post], term
        claims.append((-(surprise[term] ** 0.5) / (1 + seated[party] // 4), len(claims), post))
        seated[party] += 1
    return sorted(post for _, _, post in sorted(claims)[:GRAPH_POSTS])


def place_graphs(corpus: Corpus, vectors: Vectors, placed: list[int], placeless: list[int]) -> nx.Graph:
    graph = nx.Graph()
    if not placed:
        return graph
    nodes = np.array(placed + placeless)
    likeness = vectors.rows[placed] @ vectors.rows[nodes].T
    strong = np.flatnonzero(likeness.data >= ALIKE)
    rows = nodes[np.searchsorted(likeness.indptr, strong, side="right") - 1]
    columns, weights = nodes[likeness.indices[strong]], likeness.data[strong]
    order = np.lexsort((columns, -weights, rows))
    # Only the first few of a row can become edges, and a burst of like posts has millions.
    order = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < 4 * NEIGHBOURS]

    countries, degree, edges = corpus.countries, Counter[int](), []
    for post, other, weight in zip(
        rows[order].tolist(), columns[order].tolist(), weights[order].tolist(), strict=True
    ):
        if (
            post != other
            and degree[post] < NEIGHBOURS
            and _compatible(countries[post], countries[other])
            and _share_enough(corpus, vectors.terms[post] & vectors.terms[other])
        ):
            degree[post] += 1
            edges.append((post, other, weight))
    graph.add_weighted_edges_from(edges)
    return graph


def _share_enough(corpus: Corpus, shared: set[int]) -> bool:
    """One word in common is a coincidence, unless it is the word of the day."""
    first, *more = shared
    return bool(more) or corpus.terms.surprise[first] >= TELLING


def _compatible(countries: frozenset[int], others: frozenset[int]) -> bool:
    return not others or not countries.isdisjoint(others)


def _partition(graph: nx.Graph) -> Iterator[list[int]]:
    small = [sorted(part) for part in nx.connected_components(graph) if len(part) <= SMALL]
    yield from small
    graph.remove_nodes_from(chain.from_iterable(small))
    if graph:
        yield from map(sorted, nx.community.louvain_communities(graph, seed=0))


def _countries(corpus: Corpus, group: Sequence[int]) -> frozenset[int]:
    """The countries that a fair part of the group's placed posts mention."""
    counts = Counter(chain.from_iterable(corpus.countries[post] for post in group))
    most = max(counts.values(), default=0)
    return frozenset(country for country, count in counts.items() if 4 * count >= most)


def _merge(corpus: Corpus, vectors: Vectors, groups: list[list[int]]) -> list[list[int]]:
    """Join the most alike communities, again and again. Those of other countries must be far more alike."""
    sums = vectors.sums(groups)
    products = (sums @ sums.T).toarray()
    countries = [_countries(corpus, group) for group in groups]
    while True:
        lengths = np.sqrt(np.diag(products))
        cosines = np.triu(products, 1) / np.outer(lengths, lengths)
        merged: set[int] = set()
        absorbed: set[int] = set()
        pairs = np.argwhere(cosines >= SAME_HAPPENING).tolist()
        for a, b in sorted(pairs, key=lambda pair: -cosines[*pair]):
            apart = countries[a] and not _compatible(countries[a], countries[b])
            if a in merged or b in merged or (apart and cosines[a, b] < 2 * SAME_HAPPENING):
                continue
            if products[a, b] < LEAST_MEAN * len(groups[a]) * len(groups[b]):
                continue
            merged |= {a, b}
            absorbed.add(b)
            groups[a] = sorted(groups[a] + groups[b])
            countries[a] = _countries(corpus, groups[a])
            products[a] += products[b]
            products[:, a] += products[:, b]
        if not merged:
            return groups
        left = [index for index in range(len(groups)) if index not in absorbed]
        groups, countries = [groups[index] for index in left], [countries[index] for index in left]
        products = products[np.ix_(left, left)]


def _gather(corpus: Corpus, vectors: Vectors, groups: list[list[int]]) -> list[list[int]]:
    """Add the posts that the graph left out, each to the community that it is most like."""
    centres = unit(vectors.sums(groups)).T.tocsr()
    countries = [_countries(corpus, group) for group in groups]
    rest = np.setdiff1d(np.arange(len(corpus.posts)), list(chain.from_iterable(groups)))
    for start in range(0, len(rest), ROWS_AT_A_TIME):
        posts = rest[start : start + ROWS_AT_A_TIME]
        likeness = (vectors.rows[posts] @ centres).toarray()
        close = likeness.max(axis=1) >= BELONGS
        for post, best in zip(posts[close].tolist(), likeness[close].argmax(axis=1).tolist(), strict=True):
            if _compatible(countries[best], corpus.countries[post]):
                groups[best].append(post)
    return [sorted(group) for group, placed in zip(groups, countries, strict=True) if placed]
