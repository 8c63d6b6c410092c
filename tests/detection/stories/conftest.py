import itertools
import json

import pytest

from tests import invented

_streams = itertools.count()


@pytest.fixture(scope="package")
def db(new_database):
    with new_database() as conn:
        yield conn


@pytest.fixture
def stream():
    return f"s{next(_streams)}"


@pytest.fixture
def detect(db, cli, stream):
    """Adds posts, as (day, text) or (day, text, author), to the test's stream. Gives all its events."""
    numbers = itertools.count()

    def run(posts, *options):
        records = []
        for day, text, *author in posts:
            number = next(numbers)
            at = day + number % 500 / 20_000
            records.append(invented.post(number, at, text, author[0] if author else f"account{number}"))
        result = cli("run", "-", "--stream", stream, "--jobs", 1, *options, input=invented.lines(records))
        assert result.exit_code == 0, result.stderr
        return json.loads(cli("events", "--stream", stream, "--format", "json").stdout)

    return run
