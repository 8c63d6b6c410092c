"""Times the reader on two cores and on the GPU, and says how far their claims agree.

python -m tools.benchmarks.reader_speed POSTS.jsonl.gz...
"""

import gzip
import json
import os
import sys
import time
from itertools import islice

from burstmap.claims.reader import Reader, Text

POSTS, POSTS_AT_A_TIME = 20_000, 4000
THREADS = 2


def timed(device, texts):
    os.environ["BURSTMAP_DEVICE"] = device
    reader, parts = (
        Reader(THREADS),
        [texts[at : at + POSTS_AT_A_TIME] for at in range(0, len(texts), POSTS_AT_A_TIME)],
    )
    reader.read(parts[0])  # opens the networks
    began = time.perf_counter()
    claims = [claim for part in parts for claim in reader.read(part)]
    return time.perf_counter() - began, claims


def main():
    for path in sys.argv[1:]:
        with gzip.open(path) as lines:
            texts = [Text(json.loads(line)["text"]) for line in islice(lines, POSTS)]
        (cpu, ours), (gpu, theirs) = timed("cpu", texts), timed("cuda", texts)
        same = sum(one[:5] == other[:5] for one, other in zip(ours, theirs, strict=True)) / len(texts)
        print(
            f"{path}: {len(texts):,} posts in {cpu:.1f} s on the CPU and {gpu:.1f} s on the GPU, "
            f"{cpu / gpu:.1f} times as fast. Stance, type, day and toll are the same for {same:.3f}."
        )


if __name__ == "__main__":
    main()
