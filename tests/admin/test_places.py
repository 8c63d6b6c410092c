"""Users' own places, aliases and blocked names."""

import json
import zipfile

import pytest

from burstmap.admin.places import editing
from burstmap.database import places
from burstmap.database.queries import scalar

SQUARE = {
    "type": "Polygon",
    "coordinates": [[[36.0, 2.0], [36.4, 2.0], [36.4, 2.4], [36.0, 2.4], [36.0, 2.0]]],
}


def feature(geometry, **properties):
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def dump_row(geonameid, name, lat, lon, code, country, admin1, population=0):
    cells = [geonameid, name, name, "", lat, lon, "P", code, country, "", admin1, "", "", "", population]
    return "\t".join(map(str, [*cells, "", 10, "UTC", "2024-01-01"])) + "\n"


def labels(conn, text):
    return [scalar(conn, "SELECT place_label(%s)", m.place_id) for m in places.finder(conn).find(text)]


@pytest.fixture(scope="module")
def conn(new_database):
    with new_database() as conn:
        yield conn


@pytest.fixture
def imported(conn, cli, tmp_path):
    def run(content, *options):
        file = tmp_path / "places"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("gazetteer", "import", file, *options)

    return run


def test_search_lists_the_likeliest_first_and_suggests_when_it_finds_none(conn, cli):
    header, first, second = cli("gazetteer", "search", "tripoli", "--limit", 2).stdout.splitlines()
    assert header.split()[:2] == ["place_id", "place"]
    assert "Libya" in first
    assert int(second.split()[0]) != int(first.split()[0])
    missing = cli("gazetteer", "search", "Barcelonna")
    assert missing.exit_code == 1
    assert "Barcelona" in missing.stderr


def test_an_alias_and_a_block_hold_until_they_are_reset(conn, cli):
    text, version = "fog over the big smoke, and Paris Saint-Germain win in Lyon", places.version(conn)
    before = labels(conn, text)
    assert "London, England" in cli("gazetteer", "alias", "The Big Smoke", "London").stderr
    cli("gazetteer", "block", "paris saint germain")
    assert [label.split(",")[0] for label in labels(conn, text)] == ["London", "Lyon"]
    assert scalar(conn, "SELECT burstmap.find_place('THE BIG SMOKE')") == 2643743
    assert places.version(conn) != version
    cli("gazetteer", "reset", "the big smoke")
    cli("gazetteer", "reset", "Paris Saint-Germain")
    assert (labels(conn, text), places.version(conn)) == (before, version)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["alias", "Home", "Zzyxville"], 'no place "Zzyxville"'),
        (["block", "..."], "a letter or a digit"),
        (["reset", "Oslo"], "neither an alias nor blocked"),
        (["import", "no-such-file.csv"], "Cannot read no-such-file.csv"),
    ],
)
def test_a_bad_request_is_explained(conn, cli, arguments, message):
    result = cli("gazetteer", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        "name,lon,lat,aliases\nZorvath Camp,15.44,47.07,ZVC|Zorvath\n",
        "\ufeffOur sites\r\n\r\nLatitude; Longitude; NAME; Aliases\r\n"
        '47,07; 15,44; Zorvath Camp; "ZVC;Zorvath"\r\n;;;',
        "Name\tWKT\tAlias\nZorvath Camp\tPOINT (15.44 47.07)\tZVC, Zorvath".encode("utf-16"),
        json.dumps(
            feature(
                {"type": "Point", "coordinates": [15.44, 47.07, 350]},
                Name="Zorvath Camp",
                aliases=["Zorvath"],
            )
        ),
    ],
)
def test_files_as_people_save_them_give_the_same_place(conn, imported, content):
    assert imported(content, "--replace").exit_code == 0
    assert labels(conn, "fire at zorvath camp, then near Zorvath") == ["Zorvath Camp, Styria, Austria"] * 2
    query = "SELECT place_label(parent_id), ST_AsText(geom) FROM burstmap.places WHERE name = 'Zorvath Camp'"
    assert conn.execute(query).fetchall() == [("Graz, Styria, Austria", "POINT(15.44 47.07)")]


def test_a_polygon_takes_the_geotags_in_it_and_a_second_import_changes_nothing(conn, imported):
    content = json.dumps(
        {"type": "FeatureCollection", "features": [feature(SQUARE, name="Quorlith Reserve")]}
    )
    imported(content)
    version = places.version(conn)
    assert scalar(conn, "SELECT place_label(place_at(ST_Point(36.1, 2.1, 4326)))").endswith("Kenya")
    assert scalar(
        conn, "SELECT place_at(ST_Point(36.1, 2.1, 4326)) = burstmap.find_place('Quorlith Reserve')"
    )
    imported(content)
    assert places.version(conn) == version
    imported("name,lon,lat\nElsewhere Post,1,1", "--replace")
    assert labels(conn, "Fire in Quorlith Reserve") == []


def test_a_geonames_archive_adds_what_is_not_shipped(conn, cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "US.zip", "w") as archive:
        archive.writestr("readme.txt", "About this dump")
        rows = [
            dump_row(99000001, "Vexbury", 33.7, -95.5, "PPL", "US", "TX", 40),
            dump_row(99000002, "Oslo", 33.8, -95.6, "PPL", "US", "TX"),
            dump_row(99000003, "Old Vexbury", 33.7, -95.4, "PPLH", "US", "TX"),
            dump_row(6295630, "Earth", 0, 0, "AREA", "", ""),
            dump_row(4717560, "Paris", 33.66, -95.55, "PPL", "US", "TX"),
        ]
        archive.writestr("US.txt", "".join(rows))
    assert "Imported 2 place(s); 1 were there" in cli("gazetteer", "import", tmp_path / "US.zip").stderr
    assert labels(conn, "Hail in Vexbury") == ["Vexbury, Texas, United States"]
    assert labels(conn, "Hail in Oslo") == ["Oslo, Norway"]
    assert labels(conn, "Hail in Oslo, TX")[0] == "Oslo, Texas, United States"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,lon,lat\nGood,1,2\nBad,1,95\n", "line 3 has no longitude and latitude"),
        ("name,lon,lat\n,1,2\n", 'line 2 needs a "name"'),
        ("name,lon,lat\nA, B,1,2\n", "line 2 has more cells"),
        ("name,lon,lat,population\nA,1,2,many\n", "not a whole number"),
        ("name,wkt\nGood,POINT(1 2)\nBad,POLYGON((\n", "geometry of line 3 cannot be read"),
        ("name,wkt\nFar,POINT(500000 4000000)\n", "not in longitude and latitude"),
        ("town,east,north\nA,1,2\n", "needs the columns name"),
        ("name,lon,lat\nSéez,1,2\n".encode("cp1252"), "--encoding"),
        ("name,lon,lat\n", "no place to import"),
        ('{"type": "FeatureCollection", "features": [', "not valid JSON"),
        (json.dumps(feature(None, name="A")), "feature 1 has no geometry"),
        (json.dumps(feature({"type": "Blob"}, name="A")), "geometry of feature 1 cannot be read"),
        (dump_row(99000009, "A", 1, 2, "PPL", "US", "TX") + "cut\toff", "line 2 is not the 19 columns"),
    ],
)
def test_a_faulty_file_is_explained_and_changes_nothing(conn, imported, content, message):
    state = "SELECT (gazetteer_fingerprint(), count(*))::text FROM place WHERE place_id > 99000000"
    before = scalar(conn, state)
    result = imported(content, "--replace")
    assert result.exit_code == 1
    assert message in result.stderr
    assert scalar(conn, state) == before


def test_too_many_names_are_refused(imported, monkeypatch):
    monkeypatch.setattr(editing, "MOST_NAMES", 1)
    assert "--min-population" in imported("name,lon,lat\nA,1,2\nB,1,2\n").stderr


def test_own_names_reach_stored_posts_and_survive_a_new_gazetteer(db, cli, tmp_path):
    (tmp_path / "posts.csv").write_text(
        "id,created_at,text\n1,2024-03-01,The flood has reached Zorvath and Linz"
    )
    (tmp_path / "places.csv").write_text("name,lon,lat\nZorvath,15.44,47.07")
    stored = (
        "SELECT array_agg(p.name) FROM burstmap.mentions INNER JOIN burstmap.places AS p USING (place_id)"
    )
    cli("load", tmp_path / "posts.csv")
    assert scalar(db, stored) == ["Linz"]
    cli("gazetteer", "import", tmp_path / "places.csv")
    db.execute("INSERT INTO burstmap.aliases (name) VALUES ('LINZ')")
    db.execute("UPDATE place SET name = 'Outdated' WHERE place_id = 170063")
    db.execute("UPDATE gazetteer_part SET fingerprint = 'older' WHERE part = 'shipped'")
    places.install(db)
    cli("detect")
    assert scalar(db, stored) == ["Zorvath"]
    assert scalar(db, "SELECT name FROM place WHERE place_id = 170063") == "Aleppo"
