"""Notices, edits and private posts, in any order."""

import pytest

from tests.networks import (
    ACCOUNTS,
    LONG,
    commit,
    deletion,
    notice,
    repost,
    row,
    status,
    tweet_id,
    v1,
    v1_retweet,
    v2,
)
from tests.reading import column

ORIGINAL, OTHER = v1(1, LONG), v1(9, "Dry in Lisbon", "cy")
LATER, POINT = "2024-03-15T10:00:00Z", {"coordinates": {"coordinates": [11.575, 48.137]}}
COPIES = [
    v1_retweet(2, ORIGINAL),
    row(3, f"RT @ann: {LONG}", "bob"),
    row(4, f"RT @Ann: {LONG[:50]}...", "bob"),
    row(5, f"Awful. RT @ann: {LONG}", "bob"),
    v2(6, "RT @ann: The old…", "bob", referenced_posts=[{"type": "retweeted", "id": tweet_id(1)}]),
]
REMOVALS = {
    "delete": deletion(1),
    "drop": {"data": {"drop": {"tweet": {"id": tweet_id(1)}, "event_at": LATER}}},
    "withheld": {"status_withheld": {"id": int(tweet_id(1)), "withheld_in_countries": ["XY"]}},
    "edit": {
        "data": {"tweet_edit": {"tweet": {"id": tweet_id(8)}, "edit_tweet_ids": [tweet_id(1), tweet_id(8)]}}
    },
    "user_delete": {"user_delete": {"id": int(ACCOUNTS["ann"])}},
    "user_protect": notice("user_protect"),
    "user_suspend": notice("user_suspend"),
    "batch of tweets": {"id": tweet_id(1), "action": "delete", "reason": "deleted"},
    "batch of accounts": {
        "id": ACCOUNTS["ann"],
        "action": "delete",
        "reason": "protected",
        "redacted_at": LATER,
    },
}


@pytest.mark.parametrize("kind", REMOVALS)
def test_a_notice_takes_a_tweet_and_all_that_repeats_it(in_any_order, kind):
    assert in_any_order([ORIGINAL, OTHER], COPIES, [REMOVALS[kind]]) == [OTHER["text"]]


def test_other_posts_with_the_same_words_stay(in_any_order):
    again = v1(7, LONG)
    others = [again, v1_retweet(8, again), row(9, f"RT @cy: {LONG}"), row(10, f"ALERT @ann: {LONG}")]
    kept = in_any_order([ORIGINAL], others, [deletion(1)], columns="post_id")
    assert kept == [tweet_id(number) for number in (7, 8, 9, 10)]


def test_a_deleted_retweet_leaves_its_original(in_any_order):
    assert len(in_any_order([ORIGINAL, *COPIES], [deletion(2)])) == len(COPIES)


def test_a_removed_account_is_known_by_its_handle_too(in_any_order):
    namesake = v1(3, "Dry", user={"id_str": "9", "screen_name": "ann"})
    assert in_any_order([ORIGINAL], [row(2, "Wet", "Ann"), namesake], [notice("user_delete")]) == ["Dry"]


def test_a_tweet_withheld_in_one_country_stays(in_any_order):
    assert in_any_order([ORIGINAL], [notice("user_withheld", withheld_in_countries=["DE"])]) == [LONG]


@pytest.mark.parametrize("order", [1, -1])
def test_an_account_that_is_public_again_can_be_loaded_again(new_store, order):
    store = new_store()
    store.load(ORIGINAL)
    for each in [notice("user_protect"), notice("user_unprotect", at=LATER)][::order]:
        store.load(each)
    store.load(ORIGINAL, COPIES[1])
    assert len(store.texts()) == 2
    store.load(notice("user_suspend"), notice("user_unprotect", at=LATER))
    assert store.texts() == []


@pytest.mark.parametrize(
    "scrub",
    [
        notice("scrub_geo", up_to_tweet_id=tweet_id(1)),
        {"scrub_geo": {"user_id_str": ACCOUNTS["ann"], "up_to_status_id_str": tweet_id(1)}},
        {"id": tweet_id(1), "action": "delete", "reason": "scrub_geo"},
    ],
)
def test_scrub_geo_takes_the_points_and_leaves_the_tweets(conn, in_any_order, scrub):
    tweets = [v1(1, "Rain", **POINT), v1(2, "Sun", **POINT), v1(0, "Wind", "bob", **POINT)]
    kept = in_any_order(tweets, [scrub], columns="text, lon")
    assert kept == [("Rain", None), ("Sun", 11.575), ("Wind", 11.575)]
    geotagged = "SELECT DISTINCT text FROM post JOIN mention USING (stream_id, post_id) WHERE end_offset < 0"
    assert sorted(column(conn, geotagged)) == ["Sun", "Wind"]


@pytest.mark.parametrize("field", ["edit_history_tweet_ids", "edit_history_post_ids"])
def test_an_edited_tweet_is_stored_once(in_any_order, field):
    edited = v2(8, "The bridge is down", **{field: [tweet_id(1), tweet_id(8)]})
    first = v2(1, LONG, **{field: [tweet_id(1)]})
    assert in_any_order([first], COPIES[:2], [edited]) == ["The bridge is down"]


def test_an_edit_wins_though_it_is_shorter_and_takes_older_boosts(in_any_order):
    first, last = status(1, LONG), status(1, "Down", edited_at=LATER)
    second = status(1, "The bridge is down", edited_at="2024-03-14T11:00:00Z")
    boosts = [status(n, "", "bob", "two.example", reblog=each) for n, each in ((2, first), (3, last))]
    assert in_any_order([first, second], boosts, [last]) == ["Down", "RT @ann@one.example: Down"]
    assert in_any_order([commit(LONG)], [commit("Down", "update", 1710410500_000000)]) == ["Down"]


def test_a_deleted_bluesky_post_takes_its_reposts(in_any_order):
    account = {"did": "did:plc:ann", "time_us": 1, "account": {"status": "deleted"}}
    for removal in commit("", "delete"), account:
        assert in_any_order([repost(LONG)], [removal]) == []


def test_posts_that_are_not_public_are_left_out(new_store):
    protected = v1(1, LONG, user={"screen_name": "ann", "protected": True})
    members_only = repost(LONG)["post"]
    members_only["author"]["labels"] = [{"val": "!no-unauthenticated"}]
    store = new_store()
    store.load(row(1, LONG))
    summary = store.load(
        *(status(n, LONG, visibility=kind) for n, kind in enumerate(["private", "direct", "local"])),
        status(5, "", "bob", reblog=status(4, LONG, visibility="private")),
        status(6, "Dry", visibility="unlisted"),
        protected,
        v1_retweet(2, protected),
        v2(3, LONG, author={"username": "ann", "protected": True}),
        members_only,
    )
    assert store.texts() == ["Dry"]
    assert (summary.read, summary.private, summary.notices) == (9, 8, 0)
