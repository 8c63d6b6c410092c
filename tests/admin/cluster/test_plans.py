"""What the shards do, and what they send to the coordinator, by the plans that auto_explain reports."""

import json
import re
from typing import NamedTuple

import pytest
from psycopg.conninfo import make_conninfo

from burstmap.database import streams
from burstmap.database.session import open_session
from burstmap.detection.tasks import do_task
from tests.admin.cluster.nodes import CITUS_URL
from tests.reading import column

EXPLAINING = """
    LOAD 'auto_explain';
    SET auto_explain.log_min_duration = 0; SET auto_explain.log_nested_statements = on;
    SET auto_explain.log_analyze = on; SET auto_explain.log_verbose = on;
    SET auto_explain.log_format = json; SET auto_explain.log_level = notice;
"""


class Fetch(NamedTuple):
    """One query of the coordinator to the shards."""

    shards: int
    rows: int
    columns: str
    steps: set[str]  # in a shard's plan
    tables: set[str]
    filters: str

    @property
    def carries_words(self):
        return bool(re.search(r"\b(text|terms|wording)\b", self.columns))


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(branch)


def fetch(scan):
    job = scan["Distributed Query"]["Job"]
    remote = [node for node in nodes(job["Tasks"][0]["Remote Plan"]) if "Node Type" in node]
    return Fetch(
        shards=job["Task Count"],
        rows=round(scan["Actual Rows"]),
        columns=" ".join(scan.get("Output", [])),
        steps={node["Node Type"] for node in remote},
        tables={re.sub(r"_\d+$", "", node["Relation Name"]) for node in remote if "Relation Name" in node},
        filters=" ".join(node.get("Filter", "") for node in remote),
    )


class Window:
    """The fullest window, on a superuser's connection that explains whatever it runs."""

    def __init__(self, conn):
        self.conn, self.stream, self._plans = conn, streams.named(conn, "default"), []
        [self.shards] = column(conn, "SELECT max(shard_count) FROM citus_tables")
        self.number, self.since, self.until, self.posts = conn.execute(
            "SELECT number, window_start, window_end, post_count FROM time_window WHERE stream_id = %s "
            "ORDER BY post_count DESC LIMIT 1",
            [self.stream.stream_id],
        ).fetchone()
        conn.add_notice_handler(
            lambda notice: self._plans.append(notice.message_primary.partition("plan:")[2])
        )
        conn.execute(EXPLAINING)

    def fetches(self, action):
        self._plans.clear()
        action()
        plans = [json.loads(plan) for plan in self._plans if "Distributed Query" in plan]
        return [fetch(node) for node in nodes(plans) if "Distributed Query" in node and node["Actual Loops"]]

    def call(self, function, *arguments):
        """The one fetch of a function, and the function's own rows."""
        rows, query = [], f"SELECT * FROM {function}({', '.join(['%s'] * (1 + len(arguments)))})"
        [only] = self.fetches(
            lambda: rows.extend(self.conn.execute(query, [self.stream.stream_id, *arguments]))
        )
        assert only.shards == self.shards
        assert rows
        return only, rows


@pytest.fixture
def window(cluster):
    with cluster.connect() as conn:
        url = make_conninfo(CITUS_URL, dbname=conn.info.dbname)
    with open_session(url) as conn, conn.transaction(force_rollback=True):
        yield Window(conn)


@pytest.mark.parametrize("tally", ["tally_posts", "tally_terms", "tally_places"])
def test_the_shards_count_and_send_only_their_sums(window, tally):
    sent, _ = window.call(tally, window.since, window.until)
    assert "Aggregate" in sent.steps
    assert "post_id" not in sent.columns
    assert not sent.carries_words


def test_the_shards_reduce_posts_to_wordings_before_voices_are_counted(window):
    sent, _ = window.call("count_voices", window.number)
    assert "Aggregate" in sent.steps
    assert re.findall(r"remote_scan\.(\w+)", sent.columns) == ["wording", "speaker"]


def test_the_shards_choose_the_candidates(window):
    commonest = "SELECT term FROM tally_terms(1, %s, %s) ORDER BY occurrences DESC, term LIMIT 1"
    [term] = column(window.conn, commonest, window.since, window.until)
    sent, rows = window.call("candidate_posts", window.number, [term], "0", "2")
    assert "p_report" in sent.filters
    assert sent.rows == len(rows) < window.posts


def test_the_shards_roll_mentions_up(window):
    earliest = "SELECT post_id FROM mention WHERE created_at >= %s ORDER BY created_at LIMIT 9"
    ids = column(window.conn, earliest, window.since)
    for arguments in ("post_mentions", window.number, ids), ("placed_posts", window.number, "country"):
        sent, rows = window.call(*arguments)
        assert sent.tables >= {"mention", "hierarchy_copy"}
        assert "Aggregate" in sent.steps
        assert sent.rows == len(rows)


@pytest.mark.parametrize("step", ["prepare", "count", "paper", "stories"])
def test_a_step_fetches_a_windows_posts_at_most_once(window, step):
    query = "INSERT INTO task (stream_id, step, number) VALUES (%s, %s, %s)"
    window.conn.execute(query, [window.stream.stream_id, step, window.number])
    sent = window.fetches(lambda: do_task(window.conn, window.stream, [step]))
    print(step, window.posts, *sent, sep="\n")
    [posts] = [each for each in sent if each.carries_words]
    assert 0 < posts.rows <= window.posts
