"""Section 4 of Wei and Singh, read as plainly as can be. It shares no code with Burstmap."""

from collections import Counter, namedtuple
from fractions import Fraction
from itertools import permutations

# `places` has one entry for each mention: what it is, or lies in, at each level.
Tweet = namedtuple("Tweet", "window time id terms places")
Event = namedtuple("Event", "place terms synopsis tweets")


def frequencies(tweets, window):
    return Counter(term for tweet in tweets if tweet.window == window for term in tweet.terms)


def bursty_terms(tweets, window, p):
    """Equation 1. Gives each bursty term's count, mean and variance."""
    history = sorted({tweet.window for tweet in tweets if window - 3 * p <= tweet.window < window})[-p:]
    if len(history) < p:
        return {}
    bursty = {}
    for term, count in frequencies(tweets, window).items():
        past = [frequencies(tweets, earlier)[term] for earlier in history]
        mean = Fraction(sum(past), p)
        variance = sum((each - mean) ** 2 for each in past) / p
        if count > mean and (count - mean) ** 2 > variance:
            bursty[term] = count, mean, variance
    return bursty


def predominant_place(tweet, level):
    named = Counter(place[level] for place in tweet.places if level in place)
    leaders = [place for place, count in named.items() if count == max(named.values())]
    return leaders[0] if len(leaders) == 1 else None


def graph(tweets, bursty):
    nodes = Counter(term for tweet in tweets for term in tweet.terms if term in bursty)
    edges = {pair for tweet in tweets for pair in permutations(set(tweet.terms) & set(nodes), 2)}
    return nodes, edges


def extract(nodes, edges, k):
    chosen, candidates = [], set(nodes)
    while candidates and len(chosen) < k:
        chosen.append(min(candidates, key=lambda term: (-nodes[term], term)))
        candidates = {other for term, other in edges if term in chosen and other not in chosen}
    return chosen


def synopsis(tweets, nodes, chosen):
    def weight(tweet):
        return sum(nodes[term] for term in chosen if term in tweet.terms)

    return min(tweets, key=lambda tweet: (-weight(tweet), tweet.time, tweet.id))


def events(tweets, window, p, k, level):
    """A window's events, in order of rank."""
    bursty = bursty_terms(tweets, window, p)
    current = [tweet for tweet in tweets if tweet.window == window]
    found = []
    for place in {predominant_place(tweet, level) for tweet in current} - {None}:
        there = [tweet for tweet in current if predominant_place(tweet, level) == place]
        nodes, edges = graph(there, bursty)
        if chosen := extract(nodes, edges, k):
            found.append(Event(place, chosen, synopsis(there, nodes, chosen).id, {t.id for t in there}))
    return sorted(found, key=lambda event: (-len(event.tweets), event.place))
