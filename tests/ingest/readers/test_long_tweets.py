import json
import shutil

import pytest

WHOLE = "The river rose overnight & the lower town is under water. " * 8
START = WHOLE[:270].strip().replace("&", "&amp;")


def script(part, entries):
    return f"window.YTD.{part}.part0 = {json.dumps(entries, indent=2)}"


def tweet(number, second, text):
    created_at = f"Sat Oct 11 12:00:{second:02} +0000 2025"
    return {"tweet": {"id_str": str(number), "created_at": created_at, "full_text": text, "entities": {}}}


def note(second, text):
    return {"noteTweet": {"createdAt": f"2025-10-11T12:00:{second:02}.000Z", "core": {"text": text}}}


@pytest.fixture
def data(tmp_path):
    (data := tmp_path / "archive/data").mkdir(parents=True)
    texts = [(0, f"{START}… https://t.co/a1"), (0, "Posted in the same second…"), (20, f"@bo {START}…")]
    tweets = [tweet(number, *pair) for number, pair in enumerate([*texts, (40, f"{START}…")], 1)]
    (data / "tweets.js").write_text(script("tweets", tweets))
    (data / "note-tweet.js").write_text(script("note_tweet", [note(0, WHOLE), note(21, WHOLE + "Again")]))
    return data


@pytest.mark.parametrize("zipped", [False, True])
def test_a_long_tweet_gets_the_note_that_shares_its_time_and_its_start(data, read_path, tmp_path, zipped):
    path = (
        tmp_path / shutil.make_archive(tmp_path / "a", "zip", data.parent) if zipped else data / "tweets.js"
    )
    records = read_path(path)
    assert [post.text for post in records.posts] == [
        WHOLE,
        "Posted in the same second…",
        f"@bo {WHOLE}Again",
        WHOLE[:270].strip() + "…",
    ]
    assert records.rejects == []


def test_damaged_notes_are_one_reject_and_the_tweets_load(data, read_path):
    (data / "note-tweet.js").write_text("window.YTD.note_tweet.part0 = [{")
    records = read_path(data / "tweets.js")
    assert (len(records.posts), len(records.rejects)) == (4, 1)
