import os

import pytest

from burstmap.api.demo import POSTS
from tests.admin.cluster.nodes import METHODS, Database, cluster_database


@pytest.fixture(scope="package")
def twins(new_database, cli):
    """One server and a cluster with the same posts. The cluster was distributed with half of them."""
    lines = POSTS.read_text().splitlines(keepends=True)
    with cluster_database() as url, new_database():
        single, cluster = Database(os.environ["BURSTMAP_DATABASE_URL"], cli), Database(url, cli)
        for part in lines[: len(lines) // 2], lines:
            for database in single, cluster:
                database("load", "-", "--history", 3, "--jobs", 1, input="".join(part))
                for method in METHODS:
                    database("detect", "--method", method, "--jobs", 1)
            cluster("db", "distribute")
        yield single, cluster


@pytest.fixture
def cluster(twins):
    return twins[1]


@pytest.fixture
def both(twins):
    """Runs a command on each, and demands the same output and the same stored results."""

    def both(*args, compare="default", **more):
        single, cluster = twins
        output = single(*args, **more)
        assert cluster(*args, **more) == output
        if compare:
            assert cluster.results(compare) == single.results(compare)
            cluster("db", "check")
        return output

    return both
