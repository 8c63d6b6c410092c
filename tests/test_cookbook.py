"""The examples in docs/cookbook.md and docs/querying.md, run on the demo."""

import json
import re
from datetime import date

import pyogrio
import pytest
from psycopg.rows import namedtuple_row

from burstmap.demo import POSTS
from tests.planted import acting_as
from tests.reference import DOCS

RECIPES = dict(
    re.findall(
        r"^## (.+?)\n.*?```sql\n(.+?)```", (DOCS / "cookbook.md").read_text(), re.MULTILINE | re.DOTALL
    )
)
DEMO_POSTS = [json.loads(line) for line in POSTS.read_text().splitlines()]


def places(rows):
    return [row.place_name for row in rows]


def day(row):
    return row.window_start.date()


def each_days_top_story(rows, _):
    assert [day(row) for row in rows] == sorted({day(row) for row in rows})
    assert {day(row): row.place_name for row in rows}[date(2024, 3, 19)] == "Padang"


def events_near_a_point(rows, _):
    assert places(rows)[0] == "Vienna"
    assert 45 < {row.place_name: row.km for row in rows}["Bratislava"] < 65
    assert "Budapest" not in places(rows)


def events_inside_a_polygon(rows, _):
    assert {"Passau", "Linz", "Budapest"} <= set(places(rows))
    assert "Naples" not in places(rows)


def events_in_a_place_and_all_below_it(rows, _):
    assert set(places(rows)) == {"Perth"}


def events_that_involve_a_place_in_any_role(rows, _):
    roles = {(row.place_name, row.role, row.involved) for row in rows}
    assert {("Perth", "main", "Perth"), ("Fiji", "secondary", "Australia")} <= roles


def a_word_over_time(rows, _):
    assert (len(rows), {row.term for row in rows}) == (18, {"flood"})
    assert 14 <= day(max(rows, key=lambda row: row.count)).day <= 18


def a_place_over_time(rows, _):
    peak = max(rows, key=lambda row: row.post_count)
    that_day = [post for post in DEMO_POSTS if post["created_at"].startswith("2024-03-19")]
    assert (len(rows), day(peak), peak.share) == (18, date(2024, 3, 19), peak.post_count / len(that_day))


def the_timeline_of_the_largest_story(rows, _):
    assert [day(row) for row in rows] == sorted(day(row) for row in rows)
    assert len({day(row) for row in rows}) > 1


def the_posts_behind_an_event(rows, _):
    assert {row.text for row in rows} <= {post["text"] for post in DEMO_POSTS}
    assert sum("Padang" in row.text for row in rows) >= 5


def other_stories_like_this_one(rows, _):
    assert "Sendai" in places(rows)[:3]


def what_the_filters_set_aside(rows, _):
    retweets = sum(post["text"].startswith("RT @") for post in DEMO_POSTS)
    assert sum(row.post_count for row in rows if row.reason == "retweets") == retweets > 0


def a_vector_tile(rows, folder):
    (path := folder / "4-8-5.pbf").write_bytes(rows[0].tile)
    names = pyogrio.read_arrow(path, layer="events")[1]["place_name"].to_pylist()
    assert ("Vienna" in names, "Padang" in names, "Rotterdam" in names) == (True, False, False)


@pytest.mark.parametrize("title", RECIPES)
def test_recipe(demo_db, tmp_path, title):
    """Each recipe's check is the function above that is named after its heading."""
    check = globals()[title.lower().replace("'", "").replace(" ", "_")]
    with acting_as(demo_db, "reader"):
        check(demo_db.cursor(row_factory=namedtuple_row).execute(RECIPES[title]).fetchall(), tmp_path)


def test_no_query_on_the_page_goes_unrun():
    assert len(RECIPES) == (DOCS / "cookbook.md").read_text().count("```sql") >= 10


def test_the_example_list_of_events_is_found_in_the_demo(demo_db, cli, tmp_path):
    [example] = re.findall(r"```csv\n(.+?)```", (DOCS / "querying.md").read_text(), re.DOTALL)
    (path := tmp_path / "truth.csv").write_text(example)
    [measures] = json.loads(cli("evaluate", path, "--stream=demo", "--format=json").stdout)
    assert (measures["listed"], measures["recall"]) == (3, 1)
    assert measures["type_a"] > 0.7
