"""Files that the real tools wrote."""

import json
import os
from pathlib import Path

import pytest


@pytest.mark.skipif("BURSTMAP_DATA" not in os.environ, reason="BURSTMAP_DATA is not set")
def test_each_sample_gives_what_is_expected(read_path):
    folder = Path(os.environ["BURSTMAP_DATA"], "formats")
    expected = json.loads((folder / "expected.json").read_text())
    found = {}
    for name, wanted in expected.items():
        records = read_path(folder / name)
        firsts = (
            {
                "id": None if records.derived_ids else post.post_id,
                "created_at": post.created_at.strftime("%Y-%m-%dT%H:%M:%SZ"),
            }
            for post in records.posts
        )
        found[name] = {
            "posts": len(records.posts),
            "retweets": None if wanted["retweets"] is None else sum(post.retweet for post in records.posts),
            "notices": records.notices,
            "broken": len(records.rejects),
            "first": next(firsts, None),
        }
    assert found == expected
