import pytest

from burstmap.database import logic, places
from burstmap.database.connection import connect


@pytest.fixture
def without_places(monkeypatch):
    """Loading the gazetteer is most of a set-up's time, and beside the point here."""
    monkeypatch.setattr(places, "install", lambda conn: None)


@pytest.fixture(scope="session")
def small_template(databases):
    databases.execute("CREATE DATABASE small")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(places, "install", lambda conn: None)
        patch.setenv("BURSTMAP_DATABASE_URL", databases.url("small"))
        connect().close()
    return "small"


@pytest.fixture
def small_db(databases, small_template, monkeypatch):
    """Like `db`, without the gazetteer."""
    with databases.empty(f"TEMPLATE {small_template}") as url:
        monkeypatch.setenv("BURSTMAP_DATABASE_URL", url)
        with connect() as conn:
            yield conn


@pytest.fixture
def hosted(databases, without_places, monkeypatch):
    """An empty database as an administrator hands it out: its owner is no superuser and makes no roles.

    Gives the administrator's URL of it. BURSTMAP_DATABASE_URL is the owner's.
    """
    with databases.empty() as url:
        name = url.partition("?")[0].rpartition("/")[2]
        databases.execute(f"CREATE ROLE owner_{name} LOGIN; ALTER DATABASE {name} OWNER TO owner_{name}")
        monkeypatch.setenv("BURSTMAP_DATABASE_URL", url.replace("//burstmap@", f"//owner_{name}@"))
        yield url


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Adds a file to db/, as a later version of Burstmap might."""
    files = logic.logic_files()

    def add(text):
        (tmp_path / "99_next.sql").write_text(text)
        monkeypatch.setattr(logic, "logic_files", lambda: [*files, tmp_path / "99_next.sql"])

    return add
