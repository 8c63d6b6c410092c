import zipfile
from datetime import timedelta
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from burstmap.database.queries import scalar
from burstmap.outputs.qgis.layers import LAYERS
from burstmap.outputs.qgis.project import WORLD, opening_view, slider_step
from tests.outputs import awkward
from tools.programs import ask_qgis

# Around New York's change to summer time.
DAYS = ["2024-03-09", "2024-03-10", "2024-03-11", "2024-03-16"]


def keys(conn, view, instant, condition="true"):
    rows = conn.execute(
        f"SELECT * FROM burstmap.{view} WHERE {condition}"
        " AND window_start_utc <= %(at)s::timestamp AND window_end_utc > %(at)s::timestamp",
        {"at": instant},
    )
    return sorted(row[0] for row in rows)


def test_qgis_opens_the_demo_filters_it_by_time_and_draws_it(demo_db, cli, tmp_path):
    assert cli("qgis", tmp_path / "demo.qgz", "--stream", "demo").exit_code == 0
    noon = "2024-03-17T12:00:00Z"
    timed = [layer for layer in LAYERS if layer.temporal]
    questions = {layer.title: ("shown", layer.title, noon) for layer in timed}
    questions |= {
        "layers": ["layers"],
        "unknown": ["unknown_columns"],
        "frames": ["frames"],
        "picture": ["render", f"{tmp_path}/a.png", noon],
    }

    answers = ask_qgis(tmp_path / "demo.qgz", questions, zone="Pacific/Auckland")

    assert answers["layers"].keys() == {layer.title for layer in LAYERS}
    assert None not in answers["layers"].values(), "each layer is valid"
    assert answers["unknown"] == []
    assert all(answers["layers"][title] for title in ("Events", "Flows", "Activity by region", "Base map"))
    days = (
        "SELECT max(window_end)::date - min(window_start)::date FROM burstmap.events WHERE method = 'stories'"
    )
    assert answers["frames"] == {"animated": True, "count": scalar(demo_db, days)}
    for layer in timed:
        condition = "method = 'stories'" if "method" in layer.filters else "true"
        assert answers[layer.title] == keys(demo_db, layer.view, noon, condition), layer.title
    assert answers["picture"]["errors"] == []
    assert answers["picture"]["marked"] > 10
    named = "SELECT place_name FROM burstmap.events WHERE event_id = ANY(%s)"
    labels = " ".join(answers["picture"]["labels"])
    assert any(name in labels for (name,) in demo_db.execute(named, [answers["Events"]]))


@pytest.fixture(scope="module")
def odd(new_database, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("qgis")
    with new_database() as conn:
        event_id = awkward.load(cli, conn, folder)
        yield SimpleNamespace(conn=conn, event_id=event_id, folder=folder)


def write(cli, target):
    return cli("qgis", target, "--stream", awkward.STREAM, "--method", "paper")


@pytest.fixture(scope="module")
def answers(odd, cli):
    assert write(cli, odd.folder / "odd.qgz").exit_code == 0
    lima = scalar(odd.conn, "SELECT burstmap.find_place('Lima')")
    questions = {day: ("shown", "Events", f"{day}T17:00:00Z") for day in DAYS} | {
        "tips": ("tips", odd.event_id),
        "form": ("review", odd.event_id, {"note": "Seen", "corrected_place_id": lima, "confirmed": True}),
        "events by hand": ("add_by_hand", "events", "event_id"),
        "activity by hand": ("add_by_hand", "country_activity", "activity_id"),
    }
    return ask_qgis(odd.folder / "odd.qgz", questions, zone="Asia/Kolkata")


@pytest.mark.parametrize("day", DAYS)
def test_a_step_of_the_slider_shows_one_window_across_summer_time(odd, answers, day):
    assert answers[day] == keys(odd.conn, "events", f"{day} 17:00") != []


class Tip(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += data


def test_map_tips_show_markup_as_text_and_link_only_to_the_web(answers):
    for title in ("Events", "Event areas", "Reviews"):
        tip = Tip(answers["tips"][title])
        assert awkward.MARKUP in tip.text
        assert tip.tags <= {"div", "b", "p", "a"}
    assert Tip(answers["tips"]["Events"]).links == [awkward.LINK] * 3


def test_the_form_writes_a_review(odd, answers):
    assert answers["form"]["dismissed"] == "CheckBox"
    query = "SELECT place_name, note, confirmed FROM burstmap.events WHERE event_id = %s"
    assert odd.conn.execute(query, [odd.event_id]).fetchone() == ("Lima", "Seen", True)


def test_views_added_by_hand_get_their_style(answers):
    assert {"Flood", "Only the area is known", "Continues a story"} <= set(answers["events by hand"])
    assert "1 to 2 posts" in answers["activity by hand"]


def test_the_project_holds_no_password(odd, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("BURSTMAP_DATABASE_URL", f"{odd.conn.info.dsn} password=hunter2 sslpassword=hunter2")
    assert write(cli, tmp_path / "a.qgz").exit_code == 0
    document = zipfile.ZipFile(tmp_path / "a.qgz").read("burstmap.qgs").decode()
    assert odd.conn.info.dbname in document
    assert "hunter2" not in document


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.qgz", ["--stream", "nowhere"], "nowhere"),
        ("a.qgz", ["--stream", awkward.STREAM], "--method paper"),
        ("missing/a.qgz", ["--stream", awkward.STREAM, "--method", "paper"], "Cannot write"),
        ("posts.csv", [], ".qgz"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(odd, cli, tmp_path, name, options, message):
    (tmp_path / "a.qgz").write_text("mine")
    result = cli("qgis", tmp_path / name, "--force", *options)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_the_view_opens_on_the_events():
    assert opening_view(-100, -30, 150, 60) == WORLD
    epsg, xmin, ymin, xmax, ymax = opening_view(0, 0, 0, 0)
    assert epsg == 3857
    assert -1e5 < xmin < 0 < xmax < 1e5
    assert -1e5 < ymin < 0 < ymax < 1e5


def test_the_slider_steps_by_a_window():
    lengths = [timedelta(weeks=1), timedelta(hours=36), timedelta(minutes=90), timedelta(seconds=45)]
    assert list(map(slider_step, lengths)) == [(7, "d"), (36, "h"), (90, "min"), (45, "s")]
