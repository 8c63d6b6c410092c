"""Parquet files, flat or nested."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from burstmap.errors import BurstmapError
from burstmap.ingest.readers import limits
from burstmap.ingest.readers.chunks import Chunk
from burstmap.ingest.readers.collector import Collector
from burstmap.ingest.readers.formats import read_value
from burstmap.ingest.readers.inputs import Input
from burstmap.ingest.readers.read_options import ReadOptions


@dataclass
class Batch(Chunk):
    first_row: int
    batch: Any

    def read(self, into: Collector, limit: int | None) -> None:
        for into.line, record in enumerate(self.batch.slice(0, limit).to_pylist(), self.first_row):
            into.attempt(read_value, record)


def chunks(file: Input, options: ReadOptions) -> Iterator[Chunk]:
    import pyarrow
    import pyarrow.parquet

    with file.seekable() as stream:
        try:
            reader = pyarrow.parquet.ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
            first_row = 1
            for batch in reader.iter_batches(_rows_per_chunk(reader.metadata), use_threads=False):
                yield Batch(file.name, options, first_row, _in_microseconds(batch))
                first_row += len(batch)
        except (pyarrow.ArrowException, OSError) as error:
            raise BurstmapError(f"the Parquet file ends early or is damaged ({error})") from error


def _rows_per_chunk(metadata: Any) -> int:
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    return int(max(1, min(limits.CHUNK_RECORDS, limits.CHUNK_BYTES * metadata.num_rows // max(size, 1))))


def _in_microseconds(batch: Any) -> Any:
    """pandas writes nanoseconds, which a Python time cannot hold."""
    import pyarrow

    fields = [
        field.with_type(pyarrow.timestamp("us", field.type.tz))
        if pyarrow.types.is_timestamp(field.type)
        else field
        for field in batch.schema
    ]
    return batch.cast(pyarrow.schema(fields), safe=False)
