import pytest

from tests.db.written import Desk


@pytest.fixture(scope="module")
def shared_db(new_database):
    with new_database() as conn:
        yield conn


@pytest.fixture
def desk(shared_db):
    return Desk(shared_db)
