"""A candidate as it is understood before the model reads any of it."""

from dataclasses import dataclass

from burstmap.detection.stories import describing, placing
from burstmap.detection.stories.candidates import Candidate, candidate, qualifies
from burstmap.detection.stories.corpus import Corpus


@dataclass(frozen=True)
class Reading:
    candidate: Candidate
    reports: list[dict[str, float]]  # each voice's synopsis features
    best: int  # the position of the synopsis among the voices
    votes: placing.Votes

    @property
    def synopsis(self) -> int:
        return self.candidate.voices.posts[self.best]


def read(corpus: Corpus, posts: list[int]) -> Reading | None:
    """None if the posts make no event.

    A small community can be a chain whose ends have nothing in common. Posts that share no term with the
    synopsis are left out.
    """
    found = candidate(corpus, posts)
    if not qualifies(corpus, found):
        return None
    reports = describing.synopsis_features(corpus, found)
    best = describing.best(reports)
    synopsis = found.voices.posts[best]
    if found.voices.count < describing.MANY:
        terms = set(corpus.term_ids[synopsis])
        kept = [post for post in posts if not terms.isdisjoint(corpus.term_ids[post])]
        if len(kept) < len(posts):
            return read(corpus, kept)
    return Reading(found, reports, best, placing.votes_of(corpus, found.voices.posts, synopsis))
