import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.database.vocabulary import FILTERS
from burstmap.ingest.post import Post
from burstmap.ingest.text.filters import exclusion
from tests.invented import FIRST_DAY

SPANISH = "Las fuertes lluvias de esta semana han provocado inundaciones en varias ciudades del país"


def post(text, **more):
    return Post("plain", "1", FIRST_DAY, text, **more)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (post("Flood", retweet=True), "retweets"),
        (post("Flood http://a.example/1 https://a.example/2 www.a.example"), "links"),
        (post("Flood @ann @bob @cy"), "handles"),
        (post(SPANISH), "language"),
        (post("Наводнение"), "language"),
        (post("Flood", language="de"), "language"),
    ],
)
def test_each_filter_sets_aside_and_can_be_switched_off(given, reason):
    assert exclusion(given, FILTERS) == reason
    assert exclusion(given, set(FILTERS) - {reason}) is None


@pytest.mark.parametrize(
    "given",
    [
        post("Flood http://a.example/1 https://a.example/2 @ann @bob"),
        post("Write to a@b.example, c@d.example or e@f.example"),
        post("Ouagadougou hotel siege"),
        post("🔥🔥"),
        post(SPANISH, language="en"),
    ],
)
def test_what_is_not_clearly_past_a_limit_stays(given):
    assert exclusion(given, FILTERS) is None


@settings(max_examples=500)
@given(st.text())
def test_any_text_is_judged(text):
    assert exclusion(post(text), ["language"]) in ("language", None)
