"""Database errors read as plain lines, and no password shows."""

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstmap.database.failures import explain
from burstmap.database.session import as_url, parameters

words = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)


@given(words, words, words, st.sampled_from(["db.example", "::1", "/run/a folder"]))
def test_a_url_keeps_its_parts(user, password, dbname, host):
    parts = {"user": user, "password": password, "dbname": dbname, "host": host, "port": "5433"}
    assert parameters(as_url(parts)) == parts


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:sesame@/db?host={folder}",
        "postgresql://ann@/db?host={folder}&password=sesame&sslpassword=sesame",
        "host={folder} user=ann password=sesame",
        "host={folder} user=ann password=open sesame",
        "postgresql://ann:open%sesame@/db?host={folder}",
        "postgresql://ann:open@sesame@/db?host={folder}",
        "postgresql://ann:12/sesame@/db?host={folder}",
        "postgresql://ann:sesame/12@/db?host={folder}",
        "postgresql://ann:12/a?sesame@/db?host={folder}",
        "postgresql+psycopg://ann:sesame@/db?host={folder}",
    ],
)
def test_no_output_shows_a_password(cli, monkeypatch, tmp_path, url):
    monkeypatch.setenv("BURSTMAP_DATABASE_URL", url.format(folder=tmp_path))
    results = [cli("db", *args) for args in (["url"], ["upgrade"], ["start"], ["backup", tmp_path / "b"])]
    assert [result.exit_code for result in results[1:]] == [1, 1, 1]
    assert "sesame" not in repr(results)


@pytest.mark.parametrize(
    ("statement", "line"),
    [
        ("DO $$ BEGIN RAISE 'No such stream.' USING HINT = 'Load one.'; END $$", "No such stream. Load one."),
        ("DO $$ BEGIN RAISE disk_full; END $$", "The database's disk is full."),
        ("SET ROLE pg_monitor; TABLE pg_authid", "The database refused: permission denied"),
        ("SELECT pg_terminate_backend(pg_backend_pid())", "The connection to the database was lost."),
        ("SELECT nonsense", 'The database says: column "nonsense" does not exist.'),
    ],
)
def test_an_error_becomes_one_line(databases, statement, line):
    with (
        psycopg.connect(databases.admin_url, autocommit=True) as conn,
        pytest.raises(psycopg.Error) as caught,
    ):
        conn.execute(statement)
    assert explain(caught.value).startswith(line)
    assert "\n" not in explain(caught.value)
