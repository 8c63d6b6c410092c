"""The public functions, as the read-only role meets them."""

import json

import psycopg
import pyogrio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.api.demo import POSTS
from burstmap.ingest.text.terms import Tokenizer, words
from tests.planted import EVENTS, acting_as, planted
from tests.reading import column


@pytest.fixture(scope="module")
def world(new_database, cli):
    with planted(new_database, cli) as made:
        yield made


@pytest.fixture
def reader(world):
    with acting_as(world.conn, "reader"):
        yield world


@pytest.mark.parametrize(
    ("call", "names"),
    [
        ("find_events()", set(EVENTS)),
        ("find_events(method => 'paper')", set()),
        ("find_events(since => '2023-05-03', top => 1)", {"flood 2", "flood 3"}),
        ("events_near(2.35, 48.85)", {"flood", "palace"}),
        ("events_near(-179.9, -16, 1000)", {"cyclone", "tsunami"}),
        ("events_near(NULL, 48.85)", set()),
        ("events_within('POLYGON((4 45, 5 45, 5 51, 4 51, 4 45))')", {"strike", "crash"}),
        ("events_within(ST_Buffer(ST_Point(652000, 6862000, 2154), 5000))", {"flood"}),
        ("events_within(NULL)", set()),
        ("events_in('Normandy')", {"flood 2", "flood 3"}),
        ("events_in('us')", {"tornado"}),
        ("events_in(NULL)", set()),
    ],
)
def test_finding_events(reader, call, names):
    assert set(reader.found(f"SELECT event_id FROM burstmap.{call}")) == names


@settings(max_examples=60)
@given(st.floats(-180, 180), st.floats(-90, 90), st.floats(1, 9000), st.floats(0, 360))
def test_the_index_box_holds_everything_in_reach(world, lon, lat, km, bearing):
    query = """
        SELECT ST_Project(centre::geography, %s * 1000, radians(%s))::geometry && box_around(centre, %s)
        FROM ST_Point(%s, %s, 4326) AS centre
    """
    assert column(world.conn, query, km, bearing, km, lon, lat) == [True]


def test_a_place_with_only_a_polygon_holds_the_events_in_it(world):
    with world.conn.transaction(force_rollback=True):
        world.conn.execute(
            "UPDATE place SET area = ST_Multi(ST_MakeEnvelope(3, 40, 30, 60, 4326))"
            " WHERE place_id = burstmap.find_place('Europe')"
        )
        with acting_as(world.conn, "reader"):
            assert set(world.found("SELECT event_id FROM burstmap.events_in('Europe')")) == {
                "strike",
                "crash",
            }


def test_an_area_with_only_a_point_is_refused_and_not_taken_as_empty(world):
    with world.conn.transaction(force_rollback=True):
        world.conn.execute("UPDATE place SET area = NULL WHERE place_id = burstmap.find_place('Europe')")
        with acting_as(world.conn, "reader"), pytest.raises(psycopg.Error, match="only a point"):
            world.conn.execute("SELECT * FROM burstmap.events_in('Europe')")


def test_sql_and_python_make_the_same_terms(reader):
    hard = """Emergency emerges university universe international internal organic organizers lateral later
        paste pasted past evening added psychologists generously Zürich's U.S. 1,000 3.5 dying skies news"""
    texts = [hard, *(json.loads(line)["text"] for line in POSTS.read_text().splitlines())]
    terms = {word: Tokenizer().term(word) for text in texts for word in words(text)}
    terms = {word: term for word, term in terms.items() if term}
    query = "SELECT word, burstmap.term_of(word) FROM unnest(%s::text[]) AS word"
    assert dict(reader.conn.execute(query, [list(terms)]).fetchall()) == terms


@pytest.mark.parametrize(
    ("word", "counts"),
    [
        ("#Flooding", [1, 2, 2, 2]),
        ("emergencies", [1, 0, 0, 0]),
        ("collaps", [1, 0, 0, 0]),
        ("zebra", [0] * 4),
    ],
)
def test_a_terms_series_has_every_window(reader, word, counts):
    query = "SELECT extract(day FROM window_start), count FROM burstmap.term_series(%s)"
    assert reader.conn.execute(query, [word]).fetchall() == list(zip([1, 2, 3, 5], counts, strict=True))


def test_a_places_series_rolls_up_its_towns(reader):
    series = reader.conn.execute("SELECT post_count, share FROM burstmap.place_series('Belgium')").fetchall()
    assert series == [(0, 0), (0, 0), (0, 0), (1, pytest.approx(1 / 6))]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("term_series('flash flood')", "one word at a time"),
        ("term_series('flood', 'nothing')", 'no stream "nothing"'),
        ("place_series('France', 'nothing')", 'no stream "nothing"'),
        ("place_series('Xyzzyville')", 'no place "Xyzzyville"'),
    ],
)
def test_a_question_without_meaning_is_an_error_and_not_a_row_of_zeros(reader, call, cause):
    with pytest.raises(psycopg.errors.RaiseException, match=cause):
        reader.conn.execute(f"SELECT * FROM burstmap.{call}")


@pytest.mark.parametrize("name", ["flood", "flood 3"])
def test_a_storys_timeline(reader, name):
    found = reader.found("SELECT event_id FROM burstmap.story_timeline(%s)", reader.ids[name])
    assert found == ["flood", "flood 2", "flood 3"]


def test_set_aside_shares(reader):
    query = (
        "SELECT reason, post_count, share FROM burstmap.set_aside_shares WHERE window_start = '2023-05-01'"
    )
    assert reader.conn.execute(query).fetchall() == [("retweets", 1, 0.5)]


def decoded(reader, tmp_path, call, z, x, y):
    """A tile's events by name, as WKB in web Mercator. GDAL places the tile by its file's name."""
    [tile] = column(reader.conn, f"SELECT burstmap.{call}", z, x, y)
    if not tile:
        return {}
    (path := tmp_path / f"{z}-{x}-{y}.pbf").write_bytes(tile)
    features = pyogrio.read_arrow(path, layer="events", CLIP="NO")[1].to_pydict()
    return dict(zip(reader.names(features["event_id"]), features["wkb_geometry"], strict=True))


@pytest.mark.parametrize(
    ("call", "tile", "names"),
    [
        ("event_tiles(%s, %s, %s)", (0, 0, 0), set(EVENTS)),
        ("event_tiles(%s, %s, %s)", (3, 7, 4), {"cyclone"}),
        ("event_tiles(%s, %s, %s)", (3, 0, 4), {"tsunami"}),
        ("event_tiles(%s, %s, %s)", (3, 0, 0), set()),
        ("event_tiles(z => %s, x => %s, y => %s, since => '2023-05-05')", (0, 0, 0), {"flood 3", "crash"}),
        ("""event_tiles_json(%s, %s, %s, '{"max_rank": 1, "until": "2023-05-03"}')""", (0, 0, 0), {"flood"}),
        ("""event_tiles_json(%s, %s, %s, '{"method": "paper"}')""", (0, 0, 0), set()),
    ],
)
def test_tiles_hold_their_events(reader, tmp_path, call, tile, names):
    assert set(decoded(reader, tmp_path, call, *tile)) == names


def test_a_tile_puts_an_event_at_its_place(reader, tmp_path):
    point = decoded(reader, tmp_path, "event_tiles(%s, %s, %s)", 10, 518, 352)["flood"]
    query = """
        SELECT ST_Transform(geom, 3857) <-> ST_GeomFromWKB(%s, 3857) FROM burstmap.events WHERE event_id = %s
    """
    assert column(reader.conn, query, point, reader.ids["flood"])[0] < 15


def test_tile_servers_can_discover_the_functions(reader):
    """Both want z, x and y first, and bytea back. Martin allows one more argument, which is JSON."""
    query = """
        SELECT proname, oidvectortypes(proargtypes), pronargs - pronargdefaults FROM pg_proc
        WHERE pronamespace = 'burstmap'::regnamespace AND proargnames[1:3] = '{z,x,y}'
            AND prorettype = 'bytea'::regtype AND NOT proretset AND has_function_privilege(oid, 'execute')
    """
    found = {name: (types.split(", "), required) for name, types, required in reader.conn.execute(query)}
    assert found["event_tiles_json"] == (["integer"] * 3 + ["json"], 3)
    assert (found["event_tiles"][0][:3], found["event_tiles"][1]) == (["integer"] * 3, 3)
