import gzip
import json
from pathlib import Path

import psycopg
import pytest

import burstmap
from burstmap.api import locating

CASES = Path(__file__).with_name("place-cases.jsonl")


@pytest.fixture(scope="module")
def locate(new_database, cli):
    def run(*records, options=()):
        result = cli("locate", "-", *options, input="\n".join(map(json.dumps, records)))
        assert result.exit_code == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    with new_database():
        yield run


def test_the_cases_that_other_geoparsers_get_wrong(locate):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    wrong = [
        case["text"]
        for case, answer in zip(cases, locate(*cases), strict=True)
        if not (
            case["expect"].items() <= (answer["place"] or {}).items()
            if case["expect"]
            else not answer["place"]
        )
    ]
    assert len(wrong) <= 2, wrong


def test_a_line_has_the_place_and_each_mention(locate):
    [answer] = locate({"id": 2**70, "text": "\0\ud83d Russian jets bomb a market in Aleppo, Syria"})
    assert answer["id"] == 2**70
    assert answer["place"] == {
        "place_id": 170063,
        "geonameid": 170063,
        "name": "Aleppo",
        "level": "city",
        "country_code": "SY",
        "region_code": "SY-HL",
        "lon": 37.161,
        "lat": 36.201,
    }
    assert answer["places"] == [answer["place"]]
    assert [(m["start"], m["end"], m["name"], m["demonym"], m["role"]) for m in answer["mentions"]] == [
        (3, 10, "Russia", True, "secondary"),
        (33, 39, "Aleppo", False, "main"),
        (41, 46, "Syria", False, "main"),
    ]


def test_a_storm_in_two_states_keeps_both(locate):
    [answer] = locate({"text": "Tornadoes kill six in Kansas and Oklahoma"})
    assert {place["region_code"] for place in answer["places"]} == {"US-KS", "US-OK"}


def test_a_geotag_stands_in_only_when_no_place_is_named(locate):
    graz = {"lon": 15.44, "lat": 47.07}
    answers = locate(
        {"text": "So much smoke"} | graz, {"text": "Explosion in Kabul"} | graz, {"text": "Hello"}
    )
    assert [answer["place"] and answer["place"]["name"] for answer in answers] == ["Graz", "Kabul", None]


def test_the_end_of_an_article_is_read(locate):
    [answer] = locate(
        {"text": "The committee met and talked at length. " * 500 + "A bomb exploded in Kabul."}
    )
    assert answer["place"]["name"] == "Kabul"


def test_batches_and_compression_change_nothing(locate, cli, tmp_path, monkeypatch):
    whole = cli("locate", CASES).stdout
    (tmp_path / "cases.gz").write_bytes(
        gzip.compress(b"\xef\xbb\xbf" + CASES.read_bytes().replace(b"\n", b"\r\n\n"))
    )
    monkeypatch.setattr(locating, "BATCH_TEXTS", 7)
    assert cli("locate", tmp_path / "cases.gz").stdout == whole != ""


def test_a_streams_focus_applies_unless_overridden(locate, cli):
    post = {"id": 1, "created_at": "2024-03-01", "text": "Explosion in Birmingham"}
    cli("load", "-", "--stream", "local", "--focus", "US", input=json.dumps(post))
    options = [[], ["--focus", "us"], ["--stream", "local"], ["--stream", "local", "--focus", "none"]]
    assert [locate(post, options=each)[0]["place"]["country_code"] for each in options] == [
        "GB",
        "US",
        "US",
        "GB",
    ]


def test_bad_lines_are_named_and_the_rest_is_answered(locate, cli):
    lines = [
        '{"text": "Fire in Oslo"}',
        "{oops",
        '{"id": 3}',
        '{"text": "x", "lon": 1, "lat": 99}',
        '{"text": ""}',
    ]
    result = cli("locate", "-", input="\n".join(lines))
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [1, 5]
    assert result.exit_code == 1
    for message in ("line 2: it is not JSON", 'line 3: it has no "text"', "line 4: its", "3 line(s)"):
        assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.jsonl"], "Cannot read missing.jsonl"),
        ([CASES, "--focus", "XX"], "no ISO 3166 country code"),
    ],
)
def test_a_bad_argument_is_explained(locate, cli, arguments, message):
    result = cli("locate", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_line_has_the_texts_language(locate):
    texts = [{"text": "Fuerte incendio en el centro de Londres"}, {"text": "Пожар в центре Лондона"}]
    assert [(answer["language"], answer["place"]["name"]) for answer in locate(*texts)] == [
        ("es", "London"),
        ("ru", "London"),
    ]
    assert locate(texts[0], options=["--language", "pt"])[0]["language"] == "pt"


def test_the_function_needs_no_server(monkeypatch):
    monkeypatch.setattr(psycopg.Connection, "connect", None)
    monkeypatch.setattr(psycopg, "connect", None)
    floods, smoke, nothing = burstmap.locate(
        ["Floods in Porto", {"id": "b", "text": "So much smoke", "lon": 15.44, "lat": 47.07}, ""]
    )
    assert (floods.id, floods.language, floods.place.country_code) == (1, "en", "PT")
    assert [(m.start, m.end, m.role, m.place) for m in floods.mentions] == [(10, 15, "main", floods.place)]
    assert (smoke.id, smoke.place.name, nothing.place) == ("b", "Graz", None)
    assert burstmap.locate("Explosion in Birmingham", focus="US")[0].place.region_code == "US-AL"


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["Fire in Oslo", None], {}, 'Text 2 cannot be read: it has no "text"'),
        (7, {}, "a list of texts"),
        ([], {"language": "xx"}, "must be one of"),
        ([], {"stream": "floods"}, "in its database"),
    ],
)
def test_the_function_explains_bad_input(texts, options, message):
    with pytest.raises(burstmap.BurstmapError, match=message):
        burstmap.locate(texts, **options)
