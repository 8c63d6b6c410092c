"""What the shards do and what they send back, by the plans that auto_explain reports on the workers."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

import pytest
from psycopg.conninfo import make_conninfo

from burstmap.database import streams
from burstmap.database.session import open_session
from burstmap.detection.tasks import do_tasks
from tests.admin.cluster.nodes import CITUS_URL, execute
from tests.reading import column

EXPLAINING = {
    "session_preload_libraries": "auto_explain",
    "auto_explain.log_min_duration": "0",
    "auto_explain.log_analyze": "on",
    "auto_explain.log_verbose": "on",
    "auto_explain.log_format": "json",
    "auto_explain.log_level": "notice",
}
# A worker reports a plan only as its next query arrives.
FLUSH = "SELECT FROM post WHERE source = 'flush'"
SHARD_NUMBER = re.compile(r"_\d{6,}")


class Fetch(NamedTuple):
    """One query, as all the shards answered it."""

    runs: int
    rows: int
    columns: str
    steps: set[str]
    tables: set[str]

    @property
    def carries_words(self):
        return bool(re.search(r"""[ .](text|terms)(,(?! ' ')|$)|"left"\(terms""", self.columns))


def nodes(plan):
    yield plan
    for branch in plan.get("Plans", []):
        yield from nodes(branch)


def fetch(plans):
    every = [node for plan in plans for node in nodes(plan)]
    return Fetch(
        runs=len(plans),
        rows=round(sum(plan["Actual Rows"] for plan in plans)),
        columns=", ".join(plans[0].get("Output", [])),
        steps={node["Node Type"] for node in every},
        tables={SHARD_NUMBER.sub("", node["Relation Name"]) for node in every if "Relation Name" in node},
    )


class Window:
    """The demo's fullest window."""

    def __init__(self, conn):
        self.conn, self.stream, self._heard = conn, streams.named(conn, "default"), []
        [self.shards] = column(conn, "SELECT max(shard_count) FROM citus_tables")
        self.number, self.since, self.until, self.posts = conn.execute(
            "SELECT number, window_start, window_end, post_count FROM time_window WHERE stream_id = %s "
            "ORDER BY post_count DESC LIMIT 1",
            [self.stream.stream_id],
        ).fetchone()
        conn.execute("SET citus.max_adaptive_executor_pool_size = 1")
        conn.add_notice_handler(lambda notice: self._heard.append(notice.message_primary))

    def fetches(self, action):
        self.conn.execute(FLUSH)
        self._heard.clear()
        action()
        self.conn.execute(FLUSH)
        plans = defaultdict(list)
        for told in (json.loads(each.partition("plan:")[2]) for each in self._heard if "plan:" in each):
            if SHARD_NUMBER.search(told["Query Text"]) and "'flush'" not in told["Query Text"]:
                plans[SHARD_NUMBER.sub("", told["Query Text"])].append(told["Plan"])
        return [fetch(alike) for alike in plans.values()]

    def call(self, function, *arguments):
        """The one query that a function sends to each shard, and the function's own rows."""
        rows, given = [], [self.stream.stream_id, *arguments]
        query = f"SELECT * FROM {function}({', '.join(['%s'] * len(given))})"
        [only] = self.fetches(lambda: rows.extend(self.conn.execute(query, given)))
        assert only.runs == self.shards
        assert rows
        return only, rows


@pytest.fixture
def window(cluster):
    cluster("detect", "--jobs", 1)  # another test may have changed the gazetteer
    with cluster.connect() as conn:
        name = conn.info.dbname
        workers = conn.execute("SELECT nodename, nodeport FROM pg_dist_node WHERE groupid <> 0").fetchall()
    for host, port in workers:
        execute(
            make_conninfo(CITUS_URL, host=host, port=port),
            "SET citus.enable_ddl_propagation = off",
            *(f"ALTER ROLE CURRENT_USER IN DATABASE {name} SET {k} = '{v}'" for k, v in EXPLAINING.items()),
        )
    with open_session(make_conninfo(CITUS_URL, dbname=name)) as conn, conn.transaction(force_rollback=True):
        yield Window(conn)


@pytest.mark.parametrize("tally", ["tally_posts", "tally_terms", "tally_places"])
def test_the_shards_count_and_send_only_their_sums(window, tally):
    sent, rows = window.call(tally, window.since, window.until)
    assert "count(*)" in sent.columns
    assert "post_id" not in sent.columns
    assert not sent.carries_words
    assert tally == "tally_posts" or sent.rows <= window.shards * len(rows)


def test_the_shards_reduce_posts_to_wordings_before_voices_are_counted(window):
    sent, _ = window.call("count_voices", window.number)
    assert "Aggregate" in sent.steps
    assert sent.columns.startswith(('("left"(', '"left"('))
    assert sent.rows <= window.posts


def test_the_shards_send_only_the_mentions_of_the_posts_to_read(window):
    earliest = "SELECT post_id FROM mention WHERE created_at >= %s ORDER BY created_at LIMIT 9"
    sent, rows = window.call("post_mentions", window.number, column(window.conn, earliest, window.since))
    assert sent.rows == len(rows)


def test_the_shards_roll_mentions_up(window):
    sent, rows = window.call("placed_posts", window.number, "country")
    assert sent.tables >= {"mention", "hierarchy_copy"}
    assert "Aggregate" in sent.steps
    assert sent.rows == len(rows)


@pytest.mark.parametrize("step", ["prepare", "count", "paper", "stories"])
def test_a_step_fetches_a_windows_posts_at_most_once(window, step):
    query = "INSERT INTO task (stream_id, step, number) VALUES (%s, %s, %s)"
    window.conn.execute(query, [window.stream.stream_id, step, window.number])
    sent = window.fetches(lambda: do_tasks(window.conn, window.stream, [step]))
    [posts] = [each for each in sent if each.carries_words]
    assert posts.runs == window.shards
    assert 0 < posts.rows <= window.posts
