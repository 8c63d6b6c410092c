"""Works through a stream's tasks until none is left. Any number of commands may do so at once."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat, takewhile

from burstmap.database.connection import Connection
from burstmap.database.queries import records, scalar
from burstmap.database.streams import Stream
from burstmap.detection.remaking import remake_embeddings
from burstmap.detection.tasks import do_tasks
from burstmap.progress import progress
from burstmap.vocabulary import Method
from burstmap.workers.pool import Pool

COUNTING = ["prepare", "count"]
LARGE_TASKS = 80
LARGE_POSTS = 20_000
WINDOWS_AT_A_TIME = 50
JOBS_A_PROCESS = 10  # at least, so that the processes end together


def count(pool: Pool, stream: Stream) -> None:
    """Bring the counts up to date."""
    _work(pool, stream, "Counting", COUNTING)


def detect(pool: Pool, stream: Stream) -> int:
    """Bring the events of every method that the stream uses up to date. Returns the windows detected."""
    count(pool, stream)
    methods = scalar(
        pool.conn, "SELECT ARRAY(SELECT method FROM detector WHERE stream_id = %s)", stream.stream_id
    )
    if Method.STORIES in methods:
        remake_embeddings(pool.conn, stream)
    done = _work(pool, stream, "Detecting", COUNTING + sorted(methods))
    with progress("Linking stories"):
        pool.conn.execute("SELECT link_stories(%s)", (stream.stream_id,))
    return done


def _work(pool: Pool, stream: Stream, label: str, steps: list[str]) -> int:
    """Returns how many windows this pool worked on."""
    done: set[int] = set()
    while True:
        [left] = records(pool.conn, "SELECT * FROM workload(%s, %s)", stream.stream_id, steps)
        if not left["tasks"]:
            return len(done)
        large = left["tasks"] > LARGE_TASKS or (left["tasks"] > 1 and left["posts"] > LARGE_POSTS)
        with progress(label, left["tasks"]) as advance:
            for windows in _rounds(pool, stream, steps, left["tasks"], large):
                done.update(windows)
                advance(len(windows))
                if large and Method.STORIES in steps:
                    pool.conn.execute("SELECT link_ahead(%s)", (stream.stream_id,))


def _rounds(pool: Pool, stream: Stream, steps: list[str], tasks: int, large: bool) -> Iterator[list[int]]:
    """The windows of each job, until one finds no task left."""
    if tasks == 1:  # here it has all the cores to read with
        yield do_tasks(pool.conn, stream, steps)
        return
    idle, share = False, tasks // (JOBS_A_PROCESS * pool.size)
    most = min(max(share, 2), WINDOWS_AT_A_TIME) if tasks > LARGE_TASKS else 1
    jobs = takewhile(lambda _: not idle, repeat(steps, tasks))
    for windows in pool.map(partial(_do_tasks, stream, most), jobs, large=large):
        idle = not windows
        yield windows


def _do_tasks(stream: Stream, most: int, conn: Connection, steps: list[str]) -> list[int]:
    return do_tasks(conn, stream, steps, most)
