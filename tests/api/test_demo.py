from burstmap.api.demo import POSTS
from burstmap.database.queries import records, scalar
from tools.demo import posts


def test_the_demo_prints_events_and_ends_by_saying_where_the_maps_are(db, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("demo")
    assert result.exit_code == 0
    assert "Padang" in result.stdout
    assert "made up" in result.stderr
    for line, name in zip(
        result.stderr.splitlines()[-3:], ["briefing.html", "map.html", "burstmap.qgz"], strict=True
    ):
        assert line.endswith(str(tmp_path / "burstmap-demo" / name))
        assert (tmp_path / "burstmap-demo" / name).stat().st_size > 1000
    assert scalar(db, "SELECT count(*) FROM burstmap.rejects") == 0


def test_every_event_can_be_shown_also_one_without_history(demo_db, cli):
    shown = [cli("show", event_id) for (event_id,) in demo_db.execute("SELECT event_id FROM burstmap.events")]
    assert {result.exit_code for result in shown} == {0}
    assert any("no history" in result.stdout for result in shown)


def test_the_demo_needs_no_model_for_other_languages(demo_db):
    query = "SELECT DISTINCT language FROM burstmap.posts WHERE excluded IS DISTINCT FROM 'language'"
    assert {language for (language,) in demo_db.execute(query)} <= {"en", None}


def test_the_demos_happenings_are_found_and_its_chatter_is_not(demo_db):
    stories = records(demo_db, "SELECT * FROM burstmap.stories")
    [quake] = [story for story in stories if story["place_name"] == "Padang"]
    assert (quake["type"], quake["killed"]) == ("earthquake", 38)
    assert ["cocoa" in story["synopsis"].lower() for story in stories if story["geom"] is None] == [True]
    assert {story["synopsis_post_id"].partition("-")[0] for story in stories} == {"report"}


def test_a_folder_that_cannot_be_made_is_refused_at_once(cli, tmp_path):
    (tmp_path / "taken").touch()
    result = cli("demo", tmp_path / "taken")
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("Error: Cannot make the folder")


def test_the_stream_is_what_its_generator_makes():
    assert POSTS.read_text("utf-8") == posts.stream()
