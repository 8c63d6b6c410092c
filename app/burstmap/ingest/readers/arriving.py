"""Read JSON Lines or CSV that is still being written, without waiting for more than one record."""

from collections.abc import Iterator
from itertools import chain

from burstmap.ingest.post import Records, Reject
from burstmap.ingest.readers.layouts import delimited, json_lines
from burstmap.ingest.readers.layouts.lines import Lines, cut_arriving_lines
from burstmap.ingest.readers.read_options import NoPostsError, ReadOptions


def read_arriving(name: str, blocks: Iterator[bytes], options: ReadOptions) -> Iterator[Records]:
    pieces = cut_arriving_lines(blocks, options.encoding or "utf-8")
    start: list[Lines | Reject] = []
    for piece in pieces:
        start.append(piece)
        if isinstance(piece, Lines) and piece.data.strip():
            break
    else:
        yield Records(name, rejects=[piece for piece in start if isinstance(piece, Reject)])
        return
    # Whoever joins a stream midway gets the end of a record first.
    if piece.data.lstrip().partition(b"\n")[0].rstrip().endswith(b"}") or json_lines.recognises(piece.data):
        chunks = (json_lines.as_chunk(name, options, piece) for piece in chain(start, pieces))
        yield from (chunk.parse() for chunk in chunks)
        return
    try:
        yield from (chunk.parse() for chunk in delimited.arriving_chunks(name, chain(start, pieces), options))
    except NoPostsError as error:
        raise NoPostsError(f"No posts could be read from {name}: {error}.") from None
