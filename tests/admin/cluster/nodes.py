"""Databases on a Citus cluster, such as tools/cluster.py starts.

BURSTMAP_TEST_CITUS_URL names a superuser's connection to a coordinator with two workers or more, whose nodes
trust each other's logins. The tests make databases and roles of their own there.
"""

import os
import secrets
from contextlib import contextmanager

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from burstmap.database.connection import connect
from tests.reading import results

CITUS_URL = os.environ.get("BURSTMAP_TEST_CITUS_URL")
METHODS = ["paper", "stories"]


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True) as conn:
        return [conn.execute(statement) for statement in statements][-1]


@contextmanager
def cluster_database():
    """The URL of an empty database on every node, for an owner who is no superuser."""
    if not CITUS_URL:
        pytest.skip("needs a Citus cluster in BURSTMAP_TEST_CITUS_URL")
    name = f"test_{secrets.token_hex(4)}"
    listed = "SELECT nodename, nodeport FROM pg_dist_node WHERE noderole = 'primary' ORDER BY groupid"
    nodes = execute(CITUS_URL, listed).fetchall()
    urls = [make_conninfo(CITUS_URL, host=host, port=port) for host, port in nodes]
    roles = f"{name}_analyst, burstmap_reader_{name}, burstmap_reviewer_{name}, {name}"
    try:
        for url in urls:
            execute(url, f"CREATE DATABASE {name}")
            execute(make_conninfo(url, dbname=name), "CREATE EXTENSION citus")
        execute(
            make_conninfo(CITUS_URL, dbname=name),
            "SELECT citus_set_coordinator_host('{}', {})".format(*nodes[0]),
            *(f"SELECT citus_add_node('{host}', {port})" for host, port in nodes[1:]),
            "CREATE EXTENSION postgis",
            "CREATE EXTENSION vector",
            f"CREATE ROLE {name} LOGIN CREATEROLE",
            f"ALTER DATABASE {name} OWNER TO {name}",
        )
        yield make_conninfo(CITUS_URL, dbname=name, user=name)
    finally:
        for url in urls:
            execute(
                url,
                "SET citus.enable_ddl_propagation = off",
                f"DROP DATABASE IF EXISTS {name} WITH (FORCE)",
                f"DROP ROLE IF EXISTS {roles}",
            )


class Database:
    def __init__(self, url, cli):
        self.url, self._cli = url, cli

    @contextmanager
    def chosen(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BURSTMAP_DATABASE_URL", self.url)
            yield

    def attempt(self, *args, **more):
        with self.chosen():
            return self._cli(*args, **more)

    def __call__(self, *args, **more):
        done = self.attempt(*args, **more)
        assert done.exit_code == 0, (args, done.stderr)
        return done.stdout

    def connect(self):
        with self.chosen():
            return connect()

    def results(self, stream="default"):
        with self.connect() as conn:
            return results(conn, stream)
