"""`status` and `streams`."""

import subprocess
import sys

from tests import invented
from tests.reading import column, results, tables_holding


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "burstmap", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "transformers", "onnxruntime", "numpy", "psycopg"}


def test_status_tells_what_is_stored_and_what_is_left_to_do(db, cli, tmp_path):
    assert "No streams yet" in cli("status").stdout
    file = invented.write(tmp_path / "a.jsonl", invented.posts(days=4))
    cli("load", file, "--stream", "news", "--history", 2, "--stopword", "chess")
    status = cli("status").stdout
    for fact in "news: 74 posts, 0 events", "4 windows of 1 day", "history: 2", "chess", "4 windows wait":
        assert fact in status

    assert "Windows detected: 4." in cli("detect", "--stream", "news", "--method", "paper").stderr
    listed = cli("streams").stdout
    assert f"74 posts, {len(results(db, 'news')['events'])} events" in listed
    assert "wait" not in listed
    assert "The streams are: news" in cli("detect").stderr


def test_drop_asks_first_and_then_leaves_nothing_but_the_other_streams(db, cli, tmp_path):
    for stream, days in ("kept", 2), ("dropped", 4):
        file = invented.write(tmp_path / f"{stream}.jsonl", invented.posts(days))
        cli("run", file, "--stream", stream, "--method", "paper", "--history", 1)
    before = results(db, "kept")

    for answer in "n\n", "":
        assert cli("streams", "drop", "dropped", input=answer).exit_code == 1
    assert tables_holding(db, "earthquak") == {"post", "time_window", "event"}

    assert cli("streams", "drop", "dropped", input="y\n").exit_code == 0
    assert not tables_holding(db, "earthquak")
    assert column(db, "SELECT stream FROM burstmap.streams") == ["kept"]
    assert results(db, "kept") == before
    assert cli("db", "check").exit_code == 0
