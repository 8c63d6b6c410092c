"""Events, their evidence and their stories."""

from geoalchemy2 import Geometry
from pgvector.sqlalchemy import VECTOR
from sqlalchemy import (
    ARRAY,
    Boolean,
    Column,
    Double,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from burstmap.migrations.base import Bytewise, Instant, metadata, post_key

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
    Column("detected_place_id", Integer),
    Column("place_id", Integer),
    Column("place_confidence", Double),
    Column("geom", Geometry("POINT", 4326, spatial_index=False)),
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
    Column("type", Text),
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
