"""Replays a stream into `burstmap follow` at a steady rate. Does it keep up, and how soon does it alert?

python -m tools.benchmarks.live_replay DATA [--seconds 400] [--rate 150] [--restamp]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from pathlib import Path

from tools.benchmarks.setting import database, records
from tools.benchmarks.speed.commands import BURSTMAP
from tools.benchmarks.speed.inputs import Inputs

GRACE_SECONDS = 180  # after the last post was due, it has plainly not kept up

# Made-up incidents, far from the stream's subject. One begins every so often, and its reports come far apart.
PLANTED_SECONDS = 30
TOWNS = """
    Mombasa Cusco Cebu Bursa Recife Durban Surabaya Palermo Porto Cartagena Khulna Kumasi Oran Veracruz
    Nagoya Arequipa Kisumu Davao Antalya Fortaleza Medan Tangier
""".split()  # noqa: SIM905
REPORTS = (
    "Bus plunges off a bridge in {town}, killing {dead} passengers",
    "At least {dead} dead after bus falls from bridge in {town}, police say",
    "{town} bus crash: rescuers recover {dead} bodies below the bridge",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=400)
    parser.add_argument("--rate", type=float, default=150, help="Posts a second.")
    parser.add_argument(
        "--restamp",
        action="store_true",
        help="Date each post as it is sent, so that one window takes them all.",
    )
    options = parser.parse_args()
    print(f"{options.seconds:g} s at {options.rate:g} posts a second, on {os.cpu_count()} cores")
    for what, figure in measure(options.data, options.seconds, options.rate, options.restamp):
        print(f"{what}: {figure}")


def measure(data, seconds, rate, restamp=False):
    """Yields what was measured, and its figure."""
    posts = sorted(records(data / "streams/ukraine.jsonl.gz"), key=lambda post: post["created_at"])
    if (wanted := round(seconds * rate)) > len(posts) and restamp:
        with tempfile.TemporaryDirectory() as folder:
            posts = records(Inputs(data, Path(folder), 1).crowd(wanted))
    posts = posts[:wanted]
    planted = dict(_plant(posts, rate)) if restamp else {}

    alerts = []
    os.environ["no_proxy"] = "127.0.0.1"
    with database() as conn, _receiver(alerts) as receiver:
        url = f"http://127.0.0.1:{receiver.server_port}/"
        watch = [*BURSTMAP, "watch", "add", "all", "--to", url, "--max-age", "any"]
        subprocess.run(watch, check=True, timeout=120, capture_output=True)
        due, lags, drained = _replay(conn, posts, rate, restamp)
        receiver.shutdown()

    moments = sorted(at for at, _ in alerts)
    yield "Seconds between two rounds of alerts", _spread([b - a for a, b in pairwise(moments) if b - a > 1])
    yield "Seconds that storing was behind", _spread(lags)
    yield "Seconds from the last post to the exit", f"{drained:.1f}"
    new = [(at, alert) for at, alert in alerts if alert["reason"] == "new"]
    yield "Alerts", f"{len(new):,} new, {len(alerts) - len(new):,} escalated"
    # The post that made a story qualify lies between its first and its latest.
    for which, column in ("latest", "last_reported_at"), ("first", "first_seen"):
        waits = [at - due[datetime.fromisoformat(alert[column])] for at, alert in new]
        yield f"Seconds from a new story's {which} post to its alert", _spread(waits)
    if planted:
        told = {alert["place_name"]: at for at, alert in reversed(new)}
        waits = [
            told[town] - due[datetime.fromisoformat(second["created_at"])]
            for town, second in planted.items()
            if town in told
        ]
        yield "Planted incidents that were alerted", f"{len(waits)} of {len(planted)}"
        yield "Seconds from their second report, which makes them events, to the alert", _spread(waits)


def _plant(posts, rate):
    """Puts reports in the place of some posts. Yields each incident's town and second report."""
    step = round(PLANTED_SECONDS * rate)
    starts = range(0, len(posts) - len(REPORTS) * step, step)
    for number, (town, start) in enumerate(zip(TOWNS, starts, strict=False)):
        own = posts[start + number + 1 :: step]
        for post, report in zip(own, REPORTS, strict=False):
            post |= {"text": report.format(town=town, dead=5 + number), "author": post["id"]}
        yield town, own[1]


def _receiver(alerts):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            alerts.extend((time.monotonic(), alert) for alert in message.get("alerts", [message]))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def _replay(conn, posts, rate, restamp):
    """When each instant's first post was due, how far storing lagged each second, and the time to finish."""
    command = [*BURSTMAP, "follow", "-", "--window", "1d" if restamp else "1h"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as follow:
        start, length, due, lags = time.monotonic(), len(posts) / rate, {}, []

        # Times count from when a post was due, so a full pipe hides no delay.
        def feed():
            wall = time.time()
            for number, post in enumerate(posts):
                time.sleep(max(start + number / rate - time.monotonic(), 0))
                if restamp:
                    post["created_at"] = datetime.fromtimestamp(wall + number / rate, UTC).isoformat()
                due.setdefault(datetime.fromisoformat(post["created_at"]), start + number / rate)
                print(json.dumps(post), file=follow.stdin, flush=True)
            follow.stdin.close()

        threading.Thread(target=feed, daemon=True).start()
        try:
            while follow.poll() is None:
                if time.monotonic() > start + length + GRACE_SECONDS:
                    sys.exit(f"It had not finished {GRACE_SECONDS} s after the last post.")
                [(stored,)] = conn.execute("SELECT count(*) FROM post")
                if stored < len(posts):
                    lags.append(time.monotonic() - start - stored / rate)
                time.sleep(1)
        finally:
            follow.kill()
    if follow.returncode:
        sys.exit("follow failed.")
    return due, lags, time.monotonic() - start - length


def _spread(values):
    if not values:
        return "none"
    ordered = sorted(values)
    high = ordered[len(ordered) * 95 // 100]
    return f"median {statistics.median(ordered):.1f}, 95th percentile {high:.1f}, most {ordered[-1]:.1f}"


if __name__ == "__main__":
    main()
