"""A restore gives back everything that was backed up, or changes nothing."""

import json

import psycopg
import pytest

from burstmap.database.connection import connect

AWKWARD = "Flood in Paris\n\\.\nCOPY x FROM stdin;\t\r 🌊"

ANALYSTS_WORK = """
    CREATE SCHEMA study;
    CREATE TABLE study.codes (id serial PRIMARY KEY, label text);
    INSERT INTO study.codes (label) VALUES ('flood');
    CREATE VIEW public.long_posts AS SELECT text FROM burstmap.posts WHERE length(text) > 3;
    CREATE MATERIALIZED VIEW study.total AS SELECT count(*) FROM public.long_posts;
    CREATE FUNCTION study.note() RETURNS text LANGUAGE sql AS $$ SELECT '
DROP TABLE study.codes;
GRANT nothing;
' $$;
"""


def load(cli, folder, text, stream="default"):
    file = folder / "posts.jsonl"
    file.write_text(json.dumps({"id": "1", "created_at": "2024-05-01T10:00:00Z", "text": text}))
    assert cli("load", file, "--stream", stream).exit_code == 0


def contents(conn):
    """A digest of every table's rows, and the state of every sequence."""
    tables = conn.execute(
        """
        SELECT oid::regclass::text FROM pg_class
        WHERE relkind IN ('r', 'm') AND relnamespace::regnamespace::text IN ('burstmap_data', 'study')
        """
    )
    digest = "SELECT count(*), sum(hashtext(t::text)) FROM {} AS t"
    rows = {table: conn.execute(digest.format(table)).fetchone() for (table,) in tables.fetchall()}
    return rows, set(conn.execute("SELECT sequencename, last_value FROM pg_sequences"))


@pytest.fixture
def saved(small_db, cli, tmp_path):
    load(cli, tmp_path, "First things first")
    assert cli("db", "backup", tmp_path / "saved.dump").exit_code == 0
    return tmp_path / "saved.dump"


def test_everything_moves_to_a_server_whose_owner_is_no_superuser(request, db, cli, tmp_path):
    load(cli, tmp_path, AWKWARD)
    db.execute(ANALYSTS_WORK + "CREATE ROLE coder; GRANT SELECT ON study.codes TO coder")
    file = tmp_path / "all.dump"
    assert cli("db", "backup", file).exit_code == 0
    assert file.stat().st_mode & 0o077 == 0

    with psycopg.connect(request.getfixturevalue("hosted")) as admin:
        admin.execute("CREATE EXTENSION postgis; CREATE EXTENSION vector")
    result = cli("db", "restore", file)
    assert result.exit_code == 0, result.stderr
    with connect() as moved:
        assert moved.info.dbname != db.info.dbname
        assert contents(moved) == contents(db)
        for query in "TABLE long_posts", "SELECT study.note()":
            assert moved.execute(query).fetchall() == db.execute(query).fetchall() != []
        [(old_reader,)] = db.execute("SELECT access_role('reader')")
        rights = "SELECT has_table_privilege('coder', 'study.codes', 'SELECT'), "
        rights += "has_schema_privilege(%s, 'burstmap', 'USAGE')"
        assert moved.execute(rights, [old_reader]).fetchone() == (True, False)


def test_a_restore_asks_first_and_keeps_what_the_backup_lacks(small_db, cli, tmp_path):
    load(cli, tmp_path, "First things first")
    small_db.execute(ANALYSTS_WORK)
    file = tmp_path / "saved.dump"
    cli("db", "backup", file)
    before = contents(small_db)
    load(cli, tmp_path, "Second thoughts", stream="later")
    small_db.execute("DELETE FROM study.codes; CREATE VIEW public.newer AS SELECT count(*) FROM long_posts")
    changed = contents(small_db)

    for answer in "", "n\n":
        refusal = cli("db", "restore", file, input=answer)
        assert refusal.exit_code == 1
        assert "stream default, stream later, table study.codes" in refusal.stderr
        assert contents(small_db) == changed

    assert cli("db", "restore", file, input="y\n").exit_code == 0
    assert contents(small_db) == before
    assert small_db.execute("TABLE newer").fetchone() == (1,)


def test_what_others_keep_in_a_shared_database_is_left_alone(hosted, cli, tmp_path):
    with psycopg.connect(hosted, autocommit=True) as admin:
        admin.execute("CREATE EXTENSION postgis; CREATE EXTENSION vector; CREATE SCHEMA theirs")
        admin.execute("CREATE TABLE theirs.t (); CREATE TABLE public.parcels (id serial)")
        assert cli("db", "backup", tmp_path / "ours.dump").exit_code == 0
        admin.execute("INSERT INTO parcels VALUES (1)")
        assert cli("db", "restore", tmp_path / "ours.dump").exit_code == 0
        assert admin.execute("TABLE parcels").fetchall() == [(1,)]


@pytest.mark.parametrize("kept", [slice(200), slice(-200)])
def test_a_cut_off_backup_changes_nothing(small_db, saved, cli, kept):
    small_db.execute("UPDATE post SET text = 'changed since'")
    before = contents(small_db)
    saved.write_bytes(saved.read_bytes()[kept])
    result = cli("db", "restore", saved, "--yes")
    assert result.exit_code == 1
    assert "damaged" in result.stderr
    assert contents(small_db) == before


def test_a_backup_by_a_newer_burstmap_is_refused(small_db, cli, tmp_path):
    small_db.execute("UPDATE installed_release SET version = '999'")
    cli("db", "backup", tmp_path / "new.dump")
    small_db.execute("UPDATE installed_release SET version = '0'")
    assert "newer Burstmap" in cli("db", "restore", tmp_path / "new.dump").stderr
    assert small_db.execute("SELECT version FROM installed_release").fetchone() == ("0",)


def test_a_dependant_that_would_be_lost_stops_a_restore(small_db, saved, cli):
    small_db.execute("CREATE MATERIALIZED VIEW public.snapshot AS SELECT text FROM burstmap.posts")
    result = cli("db", "restore", saved, "--yes")
    assert result.exit_code == 1
    assert "materialized view snapshot" in result.stderr


def test_wrong_files_get_a_line_and_are_not_overwritten(small_db, cli, tmp_path):
    posts = tmp_path / "posts.csv"
    posts.write_text("precious")
    for command in "backup", "restore":
        for path in posts, tmp_path, tmp_path / "no/such/folder":
            result = cli("db", command, path)
            assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert posts.read_text() == "precious"
