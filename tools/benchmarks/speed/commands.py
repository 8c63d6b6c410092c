"""Runs whole commands on a database of their own, and notes their time and memory."""

import subprocess
import sys
import threading
import time
from typing import NamedTuple

from burstmap.api import demo

BURSTMAP = [sys.executable, "-m", "burstmap"]
SAMPLE_SECONDS = 0.5


class Cost(NamedTuple):
    seconds: float
    loading: float  # the part of `seconds` before the load's summary
    memory: int  # the peak sum of resident bytes over the command's processes

    def __str__(self):
        return f"{self.seconds:.1f} s, of which loading {self.loading:.1f} s"


def warm_up(conn, method):
    """Have the models and the programs cached."""
    run(demo.POSTS, method, "warm-up")
    settle(conn)


def settle(conn):
    """Do now what the server would do in the background, in the midst of the next command."""
    conn.execute("VACUUM ANALYZE")
    conn.execute("CHECKPOINT")


def seconds_of(command):
    began = time.perf_counter()
    if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        raise SystemExit(done.stderr or f"{command[0]} failed.")
    return time.perf_counter() - began


def run(file, method, stream="default"):
    command = [*BURSTMAP, "run", file, "--method", method, "--stream", stream]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        sizes, ended = [0], threading.Event()

        def watch():
            while not ended.wait(SAMPLE_SECONDS):
                sizes.append(_resident_bytes(process.pid))

        threading.Thread(target=watch, daemon=True).start()
        said = {line: time.perf_counter() - began for line in process.stderr}
    seconds = time.perf_counter() - began
    ended.set()
    if process.returncode:
        raise SystemExit("".join(said))
    return Cost(seconds, next(when for line, when in said.items() if " loaded, " in line), max(sizes))


def _resident_bytes(root):
    """Pages that the processes share count once for each, so this errs on the high side."""
    listed = subprocess.run(["ps", "-Ao", "pid=,ppid=,rss="], capture_output=True, text=True, check=True)
    processes = [list(map(int, line.split())) for line in listed.stdout.splitlines()]
    return 1024 * sum(size for pid, parent, size in processes if root in (pid, parent))


def stored_bytes(conn):
    return conn.execute("SELECT pg_database_size(current_database())").fetchone()[0]
