from burstmap.detection.stories.corpus import Mention
from burstmap.detection.stories.placing import Ballot


def test_a_minor_event_has_fewer_posts_judged_but_every_place():
    places = [1] * 8 + [2] * 4
    mentions = {post: [Mention(0, (place,), False, (), "name", False)] for post, place in enumerate(places)}
    votes = {post: 1 - post / 100 for post in mentions}
    assert Ballot(votes, mentions, minor=False).posts_to_judge() == {0, 1, 2, 8, 9}
    assert Ballot(votes, mentions, minor=True).posts_to_judge() == {0, 8}
