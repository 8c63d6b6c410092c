"""What X's, Bluesky's and Mastodon's records say besides a plain text."""

from datetime import UTC, datetime

import pytest

from tests.ingest.readers.test_formats import SNSCRAPE, TWINT, table
from tests.networks import LONG, TIME, commit, repost, status, tweet_id, v2


def test_x_new_field_names(load):
    long = {"id": tweet_id(1), "created_at": TIME, "text": "The old…", "note_post": {"text": LONG}}
    bare = {"id": tweet_id(2), "created_at": TIME, "text": "Dry", "edit_history_post_ids": [tweet_id(2)]}
    page = v2(3, "RT @ann: The old…", "bob", referenced_posts=[{"type": "retweeted", "id": tweet_id(1)}])
    page["includes"]["posts"] = [long | {"author_id": "7001"}]
    records = load([long, bare, page])
    assert [(post.source, post.text) for post in records.posts] == [
        ("twitter", text) for text in (LONG, "Dry", f"RT @ann: {LONG}")
    ]
    assert records.deletions == []


RETWEETS_IN_TABLES = {
    "twarc-csv": {"id": 2, "created_at": TIME, "text": LONG, "referenced_tweets.retweeted.id": 1,
                  "retweeted_username": "ann"},
    "rtweet": {"status_id": "x2", "created_at": TIME, "screen_name": "bob", "text": LONG, "is_retweet": "T",
               "retweet_status_id": "x1", "retweet_screen_name": "ann", "retweet_text": "NA"},
    "hydrator": {"id": 2, "created_at": TIME, "text": LONG, "tweet_url": "", "user_screen_name": "bob",
                 "coordinates": "", "retweet_id": 1, "retweet_screen_name": "ann"},
    "twint": TWINT | {"tweet": "RT @ann: The old…", "retweet": "True", "retweet_id": 1, "user_rt": LONG},
}  # fmt: skip


@pytest.mark.parametrize("tool", RETWEETS_IN_TABLES)
def test_a_retweet_in_a_table_names_its_original(load, tool):
    [post] = load(table(RETWEETS_IN_TABLES[tool])).posts
    assert (post.text, post.retweet, post.original_id) == (f"RT @ann: {LONG}", True, "1")


def test_snscrapes_corner_of_a_country_is_no_point(load):
    assert load([SNSCRAPE | {"place": {"type": "country"}}]).posts[0].lon is None


def test_blueskys_shortened_links_are_written_out(load):
    text, address = "Cheia no Côa 🌊 wren.example/news/2... read this", "https://wren.example/news/2024"

    def facet(words):
        start = text.encode().index(words.encode())
        index = {"byteStart": start, "byteEnd": start + len(words)}
        return {"index": index, "features": [{"$type": "app.bsky.richtext.facet#link", "uri": address}]}

    facets = [facet("read this"), facet("wren.example/news/2..."), {"index": {}}]
    assert load([commit(text, facets=facets)]).posts[0].text == f"Cheia no Côa 🌊 {address} read this"


def test_the_headline_of_a_link_card_is_read(load):
    card = {"external": {"uri": "https://wren.example", "title": "Bridge falls", "description": "More"}}
    gif = {"external": {"uri": "https://media.tenor.com/a.gif", "title": "a cat on fire"}}
    records = [
        commit("", embed=card),
        commit("Awful.", embed={"media": card}),
        commit("Bridge falls in Porto", embed=card),
        commit("Me", embed=gif),
        status(1, "https://wren.example", card={"title": "Bridge falls"}),
    ]
    assert [post.text for post in load(records).posts] == [
        "Bridge falls",
        "Awful.\n\nBridge falls",
        "Bridge falls in Porto",
        "Me",
        "Bridge falls\n\nhttps://wren.example",
    ]


def test_a_bluesky_post_is_no_younger_than_its_arrival(load):
    future, past = "2099-01-01T00:00:00Z", "2024-01-01T00:00:00Z"
    view = repost("Dry")["post"] | {"record": {"text": "Dry", "createdAt": future}, "indexedAt": TIME}
    posts = load([commit("Dry", createdAt=future), view, commit("Dry", createdAt=past)]).posts
    arrival = datetime(2024, 3, 14, 10, tzinfo=UTC)
    assert [post.created_at for post in posts] == [arrival, arrival, datetime.fromisoformat(past)]
