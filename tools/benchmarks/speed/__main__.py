"""Measures speed, memory and storage, as ratios within one run."""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from tools.benchmarks.speed.inputs import Inputs
from tools.benchmarks.speed.parts import PARTS, USUAL_PARTS, Bench

STREAMS = ("wire", "congress", "ukraine")


def main():
    parser = argparse.ArgumentParser("python -m tools.benchmarks.speed", description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=os.environ.get("BURSTMAP_DATA"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=USUAL_PARTS)
    parser.add_argument("--peer", type=shlex.split, help="another program's command, timed after the wire")
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the posts and events to use")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the generated posts for the next run")
    args = parser.parse_args()
    if not 0 < args.scale <= 1:
        parser.error("--scale is above 0 and at most 1")
    if args.peer and "wire" not in args.parts:
        parser.error("--peer needs the part `wire`")
    if not args.data:
        print(
            "Only `queries` can run without the data folder. Give it, or set BURSTMAP_DATA.", file=sys.stderr
        )
        args.parts = ["queries"]
    elif missing := [name for name in STREAMS if not (args.data / f"streams/{name}.jsonl.gz").is_file()]:
        parser.error(f"{args.data} has no streams/{missing[0]}.jsonl.gz")

    with tempfile.TemporaryDirectory(prefix="burstmap-bench-") as scratch:
        bench = Bench(Inputs(args.data, args.keep or Path(scratch), args.scale), args.peer)
        print("| Work | Measured | Ratio |\n|---|---|---|", flush=True)
        for part in args.parts:
            for row in PARTS[part](bench):
                print(row, flush=True)


if __name__ == "__main__":
    main()
