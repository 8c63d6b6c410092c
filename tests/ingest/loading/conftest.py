from itertools import chain, count, permutations

import pytest

from burstmap.database import streams
from burstmap.ingest.loading.batches import store_batch
from burstmap.ingest.readers import ReadOptions, read_records


@pytest.fixture(scope="module")
def conn(new_database):
    with new_database() as conn:
        yield conn


class Store:
    """Loads records into a stream of its own, without counting them."""

    numbers = count()

    def __init__(self, conn, **settings):
        self.conn, self.name = conn, f"stream{next(self.numbers)}"
        self.stream = streams.configure(conn, self.name, streams.Changes(**settings))

    def load(self, *records):
        [chunk] = read_records(records, ReadOptions())
        return store_batch(self.conn, self.stream, chunk.parse())

    def rows(self, columns):
        query = f"SELECT {columns} FROM burstmap.posts WHERE stream = %s"
        return sorted(self.conn.execute(query, [self.name]), key=repr)

    def texts(self):
        return [text for (text,) in self.rows("text")]


@pytest.fixture(scope="module")
def new_store(conn):
    return lambda **settings: Store(conn, **settings)


@pytest.fixture(scope="module")
def in_any_order(new_store):
    """The posts that these batches leave, which must be the same in each order, in one batch, and twice."""

    def outcome(*batches, columns="text"):
        outcomes = []
        for order in [*permutations(batches), [chain(*batches)], batches * 2]:
            store = new_store()
            for batch in order:
                assert store.load(*batch).rejected == 0
            outcomes.append(store.rows("source, post_id, created_at, text, author, lon"))
        assert outcomes == outcomes[:1] * len(outcomes)
        return [row if len(row) > 1 else row[0] for row in store.rows(columns)]

    return outcome
