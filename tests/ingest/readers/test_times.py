import time
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstmap.errors import BurstmapError
from burstmap.ingest.readers import limits
from burstmap.ingest.readers.read_options import RecordError
from burstmap.ingest.readers.times import Clock, on_their_days

MOMENT = datetime(2015, 11, 13, 21, 20, tzinfo=UTC)
SPELLINGS = [
    "2015-11-13T21:20:00Z", "2015-11-13 21:20", "2015-11-13 13:20:00 -0800", "2015-11-13 22:20:00+01",
    "2015-11-13 21:20:00 UTC", "2015-11-13 16:20:00 EST", "2015/11/13 9:20 PM", "2015-11-13 21.20",
    "Fri Nov 13 21:20:00 +0000 2015", "Fri, 13 Nov 2015 21:20:00 GMT", "November 13, 2015 at 9:20pm",
    "Fri Nov 13 2015 22:20:00 GMT+0100 (Central European Time)", "2015-11-13 23:20 UTC+2",
    "Nov 13, 2015 · 9:20 PM UTC", "13-Nov-15 21:20", "13/11/2015 21:20", "11/13/15 9:20 PM",
    "13.11.2015, 21:20:00", "21:20 13/11/2015", "2015年11月13日 21:20", "２０１５-11-13 21:20",
    "Nov 13, 2015 @ 21:20:00.000", "13-Nov-2015 09:20PM",
    "20151113212000", "20151113T212000Z", 1447449600, "1447449600000", 1447449600000000000, 1447449600.0,
    42321.888888889, MOMENT.replace(tzinfo=None),
]  # fmt: skip


@pytest.fixture
def machine_in_india():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "IST-5:30")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("machine_in_india")
@pytest.mark.parametrize("spelling", SPELLINGS, ids=str)
def test_spellings(spelling):
    assert Clock().read(spelling) == MOMENT


@pytest.mark.usefixtures("machine_in_india")
@pytest.mark.parametrize(
    "value",
    ["", None, "yesterday", "Nov 13", "November 2015", "21:20", "2015", 7, True, "15-11-13", "31/02/2015",
     "01/02/2015", "2015-11-13 21:20 IST", "0001-01-01T00:00:00+05:00", "9" * 90, float("nan"), [], "1e99"],
    ids=str,
)  # fmt: skip
def test_nothing_is_guessed(value):
    with pytest.raises(RecordError):
        Clock().read(value)


def test_the_input_time_zone_applies_only_where_there_is_no_offset():
    clock = Clock("Asia/Kolkata")
    spellings = "2015-11-14 02:50", "2015-11-14 02:50 IST", "2015-11-13T21:20Z", 1447449600
    assert {clock.read(spelling) for spelling in spellings} == {MOMENT}


@given(st.datetimes(datetime(1975, 1, 1), datetime(2068, 1, 1), timezones=st.just(UTC)))  # noqa: DTZ001
def test_written_times_are_read_back(moment):
    moment = moment.replace(microsecond=0)
    for order, layout in ("dmy", "%d/%m/%y %H:%M:%S"), ("mdy", "%m-%d-%Y %I:%M:%S %p"), (None, "%c"):
        assert Clock(order=order).read(moment.strftime(layout)) == moment
    assert Clock().read(int(moment.timestamp())) == moment


def dated(*dates):
    return "id,date,text\n" + "".join(f"{number},{day},words\n" for number, day in enumerate(dates))


@pytest.mark.parametrize(
    ("last", "first"), [("13/02/2024", date(2024, 2, 1)), ("02/13/2024", date(2024, 1, 2))]
)
def test_the_last_row_settles_the_order_for_the_first(load, monkeypatch, last, first):
    monkeypatch.setattr(limits, "CHUNK_RECORDS", 2)
    records = load(dated(*["01/02/2024"] * 50, last))
    assert (len(records.posts), records.posts[0].created_at.date()) == (51, first)


@pytest.mark.parametrize("dates", [["01/02/2024", "03/03/2024"], ["13/02/2024", "02/13/2024", "01/02/2024"]])
def test_a_file_that_does_not_settle_the_order_names_the_option(load, dates):
    with pytest.raises(BurstmapError, match="--date-order"):
        load(dated(*dates))


def test_the_option_settles_the_order(load):
    records = load(dated("01/02/2024", "13/02/2024"), date_order="mdy")
    assert [post.created_at.date() for post in records.posts] == [date(2024, 1, 2)]
    assert [reject.line for reject in records.rejects] == [3]


def test_stray_years_load(load):
    posts = load(dated("1970-01-01", "2024-02-01", "2099-12-31")).posts
    assert [post.created_at.year for post in posts] == [1970, 2024, 2099]


@pytest.mark.parametrize(
    ("spelling", "zone", "hour"),
    [
        *((day, None, 4) for day in ("2024-03-14", "14/03/2024", "14 March 2024", "20240314", "45365")),
        *((moment, None, 0) for moment in ("2024-03-14 00:00", "14 Mar 2024 12am", "1710374400")),
        ("2024-03-14", "UTC", 0),
    ],
)
def test_a_bare_date_is_that_day_in_the_streams_zone(load, spelling, zone, hour):
    [post] = on_their_days(load(dated(spelling), timezone=zone).posts, "America/New_York")
    assert post.created_at == datetime(2024, 3, 14, hour, tzinfo=UTC)
