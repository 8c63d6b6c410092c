"""Loads files: this process cuts them into chunks, and the crew parses, prepares and stores those."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from burstmap.crew import Crew
from burstmap.database.connection import Connection
from burstmap.errors import BurstmapError
from burstmap.loading.batches import store_batch
from burstmap.loading.summary import Summary
from burstmap.progress import progress, say
from burstmap.readers import Chunk, NoPostsError, ReadOptions, list_files, read
from burstmap.streams import Stream

LARGE_BYTES = 1_000_000


def load(crew: Crew, stream: Stream, paths: Sequence[Path], options: ReadOptions) -> Summary:
    """A file that cannot be read is noted in the summary, and the others load all the same."""
    summary = Summary()
    named = {path.resolve() for path in paths}
    files = [path if str(path) == "-" else path.resolve() for path in list_files(paths)]
    size = sum(file.stat().st_size for file in files) if all(file.is_file() for file in files) else None

    def chunks() -> Iterator[Chunk]:
        passed_over = 0
        for file in files:
            try:
                yield from read(file, options)
            except BurstmapError as error:
                if isinstance(error, NoPostsError) and file.resolve() not in named:
                    passed_over += 1
                    say(f"Passed over: {error}")
                else:
                    summary.failures.append(str(error))
        if passed_over == len(files):
            summary.failures.append(f"No file of posts was found in {', '.join(map(str, paths))}.")

    with progress("Loading", size) as advance:
        large = size is None or size > LARGE_BYTES
        for done, stored in crew.map(partial(_load_chunk, stream), chunks(), large=large):
            summary += stored
            advance(done)
    crew.conn.execute("SELECT refresh_statistics(%s)", (summary.loaded,))
    return summary


def _load_chunk(stream: Stream, conn: Connection, chunk: Chunk) -> tuple[int, Summary]:
    return chunk.size, store_batch(conn, stream, chunk.parse())
