import json
import re
from contextlib import contextmanager

import pytest

from burstmap.database.queries import scalar
from burstmap.outputs.webmap import page as webmap
from tests.outputs import awkward
from tests.outputs.programs import chromium, settle


@pytest.fixture(scope="module")
def browse():
    """Open a file. It must then raise no error, and ask for nothing but itself."""
    with chromium() as browser:

        @contextmanager
        def opened(file):
            page = browser.new_page(viewport={"width": 1200, "height": 700}, timezone_id="Pacific/Auckland")
            requests, errors = [], []
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: message.type == "error" and errors.append(message.text))
            page.goto(file.as_uri())
            settle(page)
            yield page
            page.close()
            assert (requests, errors) == ([file.as_uri()], [])

        yield opened


def data_of(file):
    return json.loads(re.search(r'<script id="data".*?>(.*?)</script>', file.read_text("utf-8"), re.S)[1])


def test_the_slider_picks_a_window_and_a_click_shows_an_event(demo_db, cli, browse, tmp_path):
    assert cli("map", tmp_path / "map.html", "--stream", "demo").exit_code == 0
    day = "FROM burstmap.events WHERE method = 'stories' AND window_start = '2024-03-17'"
    synopses = scalar(demo_db, f"SELECT array_agg(synopsis ORDER BY rank) {day}")
    [(story_id, posts, *point)] = demo_db.execute(
        f"SELECT story_id, post_count, ST_X(geom), ST_Y(geom) {day}"
        " AND country_code = 'FJ' ORDER BY rank LIMIT 1"
    )
    steps = scalar(demo_db, "SELECT event_count FROM burstmap.stories WHERE story_id = %s", story_id)

    with browse(tmp_path / "map.html") as page:
        page.locator("#slider").press("End")
        for _ in range(4):
            page.locator("#slider").press("ArrowLeft")
        assert page.inner_text("#when") == "17 Mar 2024 (UTC)"
        assert page.locator("#list .text").all_text_contents() == synopses
        assert page.locator("#current").bounding_box()["height"] > 0

        settle(page)
        x, y = page.evaluate("point => chart.map.getPixelFromCoordinate(ol.proj.fromLonLat(point))", point)
        page.click("#map", position={"x": x, "y": y})
        assert "Fiji" in page.inner_text("#detail h2")
        assert page.locator("#posts li").count() == posts
        assert page.locator("#story li").count() == steps > 1

        page.locator("#story button").first.click()
        assert page.inner_text("#when") == "16 Mar 2024 (UTC)"
        page.click("#all")
        page.fill("#search", "PADANG")
        found = page.locator("#list li").all_text_contents()
        assert found
        assert all("Padang" in row for row in found)


def test_markup_is_shown_as_text_and_nothing_else_may_run(db, cli, browse, tmp_path):
    awkward.load(cli, db, tmp_path)
    options = ["--stream", awkward.STREAM, "--method", "paper", "--within", "Mongolia"]
    assert cli("map", tmp_path / "map.html", *options).exit_code == 0

    with browse(tmp_path / "map.html") as page:
        assert page.text_content("h1 span") == awkward.STREAM
        assert page.inner_text("#when") == "12 Mar 2024 (America/New_York)"
        page.click("#list button")
        for part in (".synopsis", ".note", "#posts"):
            assert awkward.MARKUP in page.text_content(part)
        assert page.locator("aside img, aside i").count() == 0
        assert [link.get_attribute("href") for link in page.locator("a").all()] == [awkward.LINK] * 3
        assert page.evaluate("window.hacked") is None
        policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


def test_twenty_thousand_events_make_a_short_list_and_few_labels(demo_db, cli, browse, tmp_path):
    assert cli("map", tmp_path / "map.html", "--stream", "demo", "--within", "Fiji").exit_code == 0
    data = data_of(tmp_path / "map.html")
    (tmp_path / "map.html").write_text(webmap.page("many", json.dumps(multiplied(data, 20_000))), "utf-8")

    with browse(tmp_path / "map.html") as page:
        assert page.inner_text("#summary").startswith("20,000 events")
        assert page.locator("body *").count() < 1000
        page.locator("#slider").press("End")
        assert page.inner_text("#summary").startswith("20 events")


def multiplied(data, count):
    """One event, copied over 1,000 days and all round the world."""
    event = data["events"][0]
    starts = [event["start"] + 86400 * day for day in range(1000)]
    events = [
        event
        | {"id": n, "story": None, "start": starts[n % 1000], "score": 1 + 1e3 / (n + 1)}
        | {"point": [n * 137.508 % 360 - 180, n * 7.31 % 120 - 55], "posts": event["posts"][:3]}
        for n in range(count)
    ]
    return data | {"events": events, "windows": [[start, start + 86400] for start in starts]}


def test_it_takes_the_filters_of_events(demo_db, cli, tmp_path):
    filters = ["--stream=demo", "--near=Vienna", "--radius=400km", "--since=2024-03-15", "--top=1"]
    assert cli("map", tmp_path / "map.html", *filters).exit_code == 0
    listed = [event["event_id"] for event in json.loads(cli("events", *filters, "--format", "json").stdout)]
    assert [event["id"] for event in data_of(tmp_path / "map.html")["events"]] == listed != []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("map.html", ["--within", "Xyzzyville"], "Xyzzyville"),
        ("map.html", ["--since", "soon"], "soon"),
        ("map.html", ["--since", "2025-01-01"], "No event passes"),
        ("map.html", ["--top", 9], "holds up to 5 events"),
        ("missing/map.html", ["--within", "Fiji"], "Cannot write"),
        ("posts.csv", [], ".html"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(
    demo_db, cli, tmp_path, monkeypatch, name, options, message
):
    monkeypatch.setattr(webmap, "MOST_EVENTS", 5)
    (tmp_path / "map.html").write_text("mine")
    result = cli("map", tmp_path / name, "--stream", "demo", *options)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
