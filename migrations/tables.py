"""The tables that hold streams, posts and events. The views and functions over them are in db/.

Tables that grow with the posts have the post's key in their primary key, so that Citus can keep them on
the same shards. They have no foreign keys, which would cost a lookup a row: `db check` verifies them.
None of their indexes begins with the stream. The planner takes a stream that is newer than its statistics
for empty, and would read all of it through such an index, once for each row of a join.
"""

from geoalchemy2 import Geometry
from pgvector.sqlalchemy import VECTOR
from sqlalchemy import (
    ARRAY,
    REAL,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    Interval,
    LargeBinary,
    PrimaryKeyConstraint,
    Table,
    Text,
    false,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.schema import SchemaItem

from burstmap.migrations.base import metadata
from burstmap.migrations.gazetteer_tables import place

__all__ = ["metadata", "place"]

Instant = DateTime(timezone=True)
Bytewise = Text(collation="C")  # sorts quickly, and alike on every server


def part_of(parent: str) -> Column[int]:
    key = f"{parent}_id"
    return Column(key, Integer, ForeignKey(f"{parent}.{key}", ondelete="CASCADE"), primary_key=True)


def post_key(*more: Column[int]) -> list[SchemaItem]:
    return [
        Column("stream_id", Integer),
        Column("post_id", Bytewise),
        Column("source", Bytewise),
        *more,
        PrimaryKeyConstraint("post_id", "stream_id", "source", *(column.name for column in more)),
    ]


stream = Table(
    "stream",
    metadata,
    Column("stream_id", Integer, Identity(), primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("window_length", Interval, nullable=False),
    Column("time_zone", Text, nullable=False),
    Column("history", Integer, nullable=False),
    Column("filters", ARRAY(Text), nullable=False),
    Column("stopwords", ARRAY(Text), nullable=False),
    Column("focus", ARRAY(Text), nullable=False),
    Column("text_version", Text, nullable=False),
    Column("gazetteer_version", Text, nullable=False),
    Column("frozen_before", Instant),
    Column("followed_until", Instant),
)

# One row for each method that has been run on a stream.
detector = Table(
    "detector",
    metadata,
    part_of("stream"),
    Column("method", Text, primary_key=True),
    Column("terms", Integer, nullable=False),
    Column("level", Text, nullable=False),
    Column("speed", Double),
    Column("model", Text),
    Column("version", Text, nullable=False),
)

feed_cursor = Table(
    "feed_cursor",
    metadata,
    part_of("stream"),
    Column("feed", Text, primary_key=True),
    Column("position", BigInteger, nullable=False),
)

post = Table(
    "post",
    metadata,
    *post_key(),
    Column("created_at", Instant, nullable=False),
    Column("text", Text, nullable=False),
    Column("author", Text),
    Column("url", Text),
    Column("language", Text),
    Column("retweet", Boolean, nullable=False),
    Column("lon", Double),
    Column("lat", Double),
    Column("terms", Bytewise, nullable=False),  # joined by spaces: half the size of an array
    Column("excluded", Text),
    Index(None, "created_at", "stream_id"),
)

# A geotag that stands in for a place name is a mention at offset -1.
mention = Table(
    "mention",
    metadata,
    *post_key(Column("start_offset", Integer)),
    Column("end_offset", Integer, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("place_id", Integer, nullable=False),
    Column("own_place_id", Integer, nullable=False),  # by the post alone, before its window has a say
    Column("name", Bytewise),
    Column("demonym", Boolean, nullable=False),
    Column("backed", Boolean, nullable=False),
    Column("prior", REAL, nullable=False),
    Column("role", Text),
    Column("p_main", Double),
    Index(None, "created_at", "stream_id"),
)

reject = Table(
    "reject",
    metadata,
    part_of("stream"),
    Column("digest", LargeBinary, primary_key=True),
    Column("file", Text, nullable=False),
    Column("line", BigInteger, nullable=False),
    Column("reason", Text, nullable=False),
    Column("record", Text, nullable=False),
)

# What must not be stored again, as a hash that does not give the id or the name away.
# Stream 0 stands for every stream, and an empty source for every source.
tombstone = Table(
    "tombstone",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("stream_id", Integer, primary_key=True),
    Column("source", Bytewise, primary_key=True),
)

# A window that holds posts. Its term counts are always read and written whole, so they are two arrays.
time_window = Table(
    "time_window",
    metadata,
    part_of("stream"),
    Column("number", BigInteger, primary_key=True),
    Column("window_id", Integer, Identity(), nullable=False, unique=True),  # GIS clients need an integer key
    Column("window_start", Instant, nullable=False),
    Column("window_end", Instant, nullable=False),
    Column("post_count", Integer, nullable=False, server_default="0"),
    Column("set_aside", JSONB, nullable=False, server_default="{}"),
    Column("terms", ARRAY(Text), nullable=False, server_default="{}"),
    Column("counts", ARRAY(Integer), nullable=False, server_default="{}"),
)

place_count = Table(
    "place_count",
    metadata,
    Column("stream_id", Integer, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("place_id", Integer, primary_key=True),
    Column("post_count", Integer, nullable=False),
)

# The work that is left: a step is 'prepare', 'count', a method's name or 'link'.
task = Table(
    "task",
    metadata,
    Column("stream_id", Integer, primary_key=True),
    Column("step", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True),
)

# `rank`, `place_id` and `geom` are what was detected as amended by the review. An event without a rank is
# out of sight: dismissed, waiting to be detected again, or gone and kept for its review.
event = Table(
    "event",
    metadata,
    Column("event_id", Integer, Identity(), primary_key=True),
    Column("stream_id", Integer, nullable=False),
    Column("method", Text, nullable=False),
    Column("window_start", Instant, nullable=False),
    Column("window_end", Instant, nullable=False),
    Column("first_reported_at", Instant, nullable=False),
    Column("detected_rank", Integer),
    Column("rank", Integer),
    Column("score", Double, nullable=False),
    Column("story_id", Integer),
    Column("detected_place_id", Integer, nullable=False),
    Column("place_id", Integer, nullable=False),
    Column("place_confidence", Double),
    Column("geom", Geometry("POINT", 4326, spatial_index=False), nullable=False),
    Column("terms", ARRAY(Text), nullable=False),
    Column("keywords", ARRAY(Text), nullable=False),
    Column("synopsis", Text),
    Column("synopsis_source", Bytewise),
    Column("synopsis_post_id", Bytewise),
    Column("post_count", Integer, nullable=False),
    Column("voice_count", Integer),
    Column("dismissed", Boolean, nullable=False, server_default=false()),
    Column("corrected_place_id", Integer),
    Column("note", Text),
    Column("reviewed_by", Text),
    Column("reviewed_at", Instant),
    Index(None, "stream_id", "method", "first_reported_at"),
    Index(None, "window_start"),
    Index(None, "story_id"),
    Index(None, "geom", postgresql_using="gist"),
)

event_place = Table(
    "event_place",
    metadata,
    Column("event_id", Integer, primary_key=True),
    Column("place_id", Integer, primary_key=True),
    Column("role", Text, nullable=False),
    Column("support", Double, nullable=False),
)

event_post = Table(
    "event_post",
    metadata,
    *post_key(Column("event_id", Integer)),
    Index(None, "event_id"),
)

# Apart from `event`, so that a new rank or story does not cost an insert into the HNSW graph.
event_embedding = Table(
    "event_embedding",
    metadata,
    Column("event_id", Integer, primary_key=True, autoincrement=False),
    Column("embedding", VECTOR(384), nullable=False),
    Index(
        None,
        "embedding",
        postgresql_using="hnsw",
        postgresql_ops={"embedding": "vector_ip_ops"},
        postgresql_with={"m": 12, "ef_construction": 40},
    ),
)
