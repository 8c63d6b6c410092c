import pickle
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from burstmap.errors import BurstmapError
from burstmap.ingest.post import Post
from burstmap.ingest.readers import ReadOptions, limits, read_records
from burstmap.ingest.readers.times import on_their_days

WHEN = datetime(2024, 2, 13, 10, 30, tzinfo=UTC)


def parsed(records, **options):
    return [
        pickle.loads(pickle.dumps(chunk)).parse() for chunk in read_records(records, ReadOptions(**options))
    ]


def posts(records, **options):
    return [post for part in parsed(records, **options) for post in part.posts]


@pytest.mark.parametrize(
    "when",
    [WHEN, pd.Timestamp(WHEN).tz_convert("Asia/Tokyo"), pd.Timestamp("2024-02-13 11:30:00.000000001"),
     np.datetime64("2024-02-13T11:30", "ns"), np.datetime64("2024-02-13T11:30"), np.int64(1707820200)],
    ids=repr,
)  # fmt: skip
@pytest.mark.parametrize("missing", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT], ids=repr)
def test_values_of_pandas_and_numpy(when, missing):
    record = {
        "ID": np.int64(2**60 + 1), "Date": when, "title": np.str_("Dam fails"), "body": missing,
        "author": missing, "is_repost": np.True_, "lon": np.float32(1.5), "lat": 2, 0: np.zeros(3),
        "other": lambda: None,
    }  # fmt: skip
    wanted = Post("plain", str(2**60 + 1), WHEN, "Dam fails", retweet=True, lon=1.5, lat=2)
    assert posts([record], timezone="Europe/Paris") == [wanted]


def test_a_generator_is_read_once_and_its_last_date_settles_the_order(monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_RECORDS", 2)
    found = posts({"date": day, "text": "words"} for day in [*["01/02/2024"] * 30, "13/02/2024"])
    assert (len(found), found[0].created_at.date()) == (31, date(2024, 2, 1))


def test_a_bad_record_is_a_reject_with_its_position():
    [part] = parsed([{"date": WHEN, "text": "words"}, "words", {"date": pd.NaT, "text": "words"}])
    assert (len(part.posts), [reject.line for reject in part.rejects]) == (1, [2, 3])


def test_unknown_keys_are_refused():
    with pytest.raises(BurstmapError, match=r"the given posts.*'said'.*text=said"):
        posts([{"date": WHEN, "said": "some words"}])


@pytest.mark.parametrize(("other", "hour"), [("2024-03-15", 4), ("2024-03-14 01:00", 0)])
def test_a_column_of_midnights_is_one_of_dates(other, hour):
    found = posts({"date": pd.Timestamp(when), "text": "words"} for when in ("2024-03-14", other))
    assert on_their_days(found, "America/New_York")[0].created_at == datetime(2024, 3, 14, hour, tzinfo=UTC)
