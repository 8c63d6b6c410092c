"""The first tables."""

import sqlalchemy as sa
from alembic import op
from geoalchemy2 import Geometry
from pgvector.sqlalchemy import VECTOR
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "event",
        sa.Column("event_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("window_start", sa.DateTime(timezone=True), nullable=False),
        sa.Column("window_end", sa.DateTime(timezone=True), nullable=False),
        sa.Column("first_reported_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("detected_rank", sa.Integer(), nullable=True),
        sa.Column("rank", sa.Integer(), nullable=True),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("story_id", sa.Integer(), nullable=True),
        sa.Column("detected_place_id", sa.Integer(), nullable=False),
        sa.Column("place_id", sa.Integer(), nullable=False),
        sa.Column("place_confidence", sa.Double(), nullable=True),
        sa.Column("geom", Geometry("POINT", 4326, spatial_index=False), nullable=False),
        sa.Column("terms", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("keywords", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("synopsis", sa.Text(), nullable=True),
        sa.Column("synopsis_source", sa.Text(collation="C"), nullable=True),
        sa.Column("synopsis_post_id", sa.Text(collation="C"), nullable=True),
        sa.Column("post_count", sa.Integer(), nullable=False),
        sa.Column("voice_count", sa.Integer(), nullable=True),
        sa.Column("dismissed", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("corrected_place_id", sa.Integer(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("reviewed_by", sa.Text(), nullable=True),
        sa.Column("reviewed_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("event_id", name=op.f("event_pkey")),
        schema="burstmap_data",
    )
    op.create_index(
        op.f("event_geom_idx"), "event", ["geom"], schema="burstmap_data", postgresql_using="gist"
    )
    op.create_index(op.f("event_story_id_idx"), "event", ["story_id"], schema="burstmap_data")
    op.create_index(
        op.f("event_stream_id_method_first_reported_at_idx"),
        "event",
        ["stream_id", "method", "first_reported_at"],
        schema="burstmap_data",
    )
    op.create_index(op.f("event_window_start_idx"), "event", ["window_start"], schema="burstmap_data")
    op.create_table(
        "event_embedding",
        sa.Column("event_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("embedding", VECTOR(384), nullable=False),
        sa.PrimaryKeyConstraint("event_id", name=op.f("event_embedding_pkey")),
        schema="burstmap_data",
    )
    op.create_index(
        op.f("event_embedding_embedding_idx"),
        "event_embedding",
        ["embedding"],
        schema="burstmap_data",
        postgresql_using="hnsw",
        postgresql_ops={"embedding": "vector_ip_ops"},
        postgresql_with={"m": 12, "ef_construction": 40},
    )
    op.create_table(
        "event_place",
        sa.Column("event_id", sa.Integer(), nullable=False),
        sa.Column("place_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("support", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("event_id", "place_id", name=op.f("event_place_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "event_post",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("post_id", sa.Text(collation="C"), nullable=False),
        sa.Column("source", sa.Text(collation="C"), nullable=False),
        sa.Column("event_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("post_id", "stream_id", "source", "event_id", name=op.f("event_post_pkey")),
        schema="burstmap_data",
    )
    op.create_index(op.f("event_post_event_id_idx"), "event_post", ["event_id"], schema="burstmap_data")
    op.create_table(
        "gazetteer_part",
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("part", name=op.f("gazetteer_part_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "mention",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("post_id", sa.Text(collation="C"), nullable=False),
        sa.Column("source", sa.Text(collation="C"), nullable=False),
        sa.Column("start_offset", sa.Integer(), nullable=False),
        sa.Column("end_offset", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("place_id", sa.Integer(), nullable=False),
        sa.Column("own_place_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(collation="C"), nullable=True),
        sa.Column("demonym", sa.Boolean(), nullable=False),
        sa.Column("backed", sa.Boolean(), nullable=False),
        sa.Column("prior", sa.REAL(), nullable=False),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("p_main", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("post_id", "stream_id", "source", "start_offset", name=op.f("mention_pkey")),
        schema="burstmap_data",
    )
    op.create_index(
        op.f("mention_created_at_stream_id_idx"),
        "mention",
        ["created_at", "stream_id"],
        schema="burstmap_data",
    )
    op.create_table(
        "place",
        sa.Column("place_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("geonameid", sa.Integer(), nullable=True),
        sa.Column("parent_id", sa.Integer(), nullable=True),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("country_code", sa.Text(), nullable=True),
        sa.Column("region_code", sa.Text(), nullable=True),
        sa.Column("population", sa.BigInteger(), nullable=True),
        sa.Column("country_id", sa.Integer(), nullable=True),
        sa.Column("region_id", sa.Integer(), nullable=True),
        sa.Column("path", sa.ARRAY(sa.Integer()), nullable=False),
        sa.Column("geom", Geometry("POINT", 4326, spatial_index=False), nullable=False),
        sa.Column("area", Geometry("MULTIPOLYGON", 4326, spatial_index=False), nullable=True),
        sa.Column("imported", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.PrimaryKeyConstraint("place_id", name=op.f("place_pkey")),
        schema="burstmap_data",
    )
    op.create_index(
        op.f("place_area_idx"),
        "place",
        ["area"],
        schema="burstmap_data",
        postgresql_using="gist",
        postgresql_where=sa.text("area IS NOT NULL"),
    )
    op.create_index(
        op.f("place_geom_idx"), "place", ["geom"], schema="burstmap_data", postgresql_using="gist"
    )
    op.create_index(
        op.f("place_level_idx"),
        "place",
        ["level"],
        schema="burstmap_data",
        postgresql_where=sa.text("level IN ('country', 'region')"),
    )
    op.create_table(
        "place_count",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("place_id", sa.Integer(), nullable=False),
        sa.Column("post_count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("stream_id", "number", "place_id", name=op.f("place_count_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "place_name",
        sa.Column("name", sa.Text(collation="C"), nullable=False),
        sa.Column("place_id", sa.Integer(), nullable=False),
        sa.Column("imported", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("weight", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("name", "place_id", "imported", name=op.f("place_name_pkey")),
        schema="burstmap_data",
    )
    op.create_index(
        op.f("place_name_place_id_idx"),
        "place_name",
        ["place_id"],
        schema="burstmap_data",
        postgresql_where=sa.text("imported"),
    )
    op.create_table(
        "post",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("post_id", sa.Text(collation="C"), nullable=False),
        sa.Column("source", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("retweet", sa.Boolean(), nullable=False),
        sa.Column("lon", sa.Double(), nullable=True),
        sa.Column("lat", sa.Double(), nullable=True),
        sa.Column("terms", sa.Text(collation="C"), nullable=False),
        sa.Column("excluded", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("post_id", "stream_id", "source", name=op.f("post_pkey")),
        schema="burstmap_data",
    )
    op.create_index(
        op.f("post_created_at_stream_id_idx"), "post", ["created_at", "stream_id"], schema="burstmap_data"
    )
    op.create_table(
        "stream",
        sa.Column("stream_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("window_length", sa.Interval(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("history", sa.Integer(), nullable=False),
        sa.Column("filters", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("stopwords", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("focus", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("text_version", sa.Text(), nullable=False),
        sa.Column("gazetteer_version", sa.Text(), nullable=False),
        sa.Column("frozen_before", sa.DateTime(timezone=True), nullable=True),
        sa.Column("followed_until", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("stream_id", name=op.f("stream_pkey")),
        sa.UniqueConstraint("name", name=op.f("stream_name_key")),
        schema="burstmap_data",
    )
    op.create_table(
        "task",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("stream_id", "step", "number", name=op.f("task_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "tombstone",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(collation="C"), nullable=False),
        sa.PrimaryKeyConstraint("digest", "stream_id", "source", name=op.f("tombstone_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "alias",
        sa.Column("alias_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("place_id", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "btrim(name) <> '' AND length(name) <= 200", name="alias_name_has_1_to_200_characters"
        ),
        sa.ForeignKeyConstraint(
            ["place_id"], ["burstmap_data.place.place_id"], name=op.f("alias_place_id_fkey")
        ),
        sa.PrimaryKeyConstraint("alias_id", name=op.f("alias_pkey")),
        sa.UniqueConstraint("name", name=op.f("alias_name_key")),
        schema="burstmap_data",
    )
    op.create_table(
        "detector",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("terms", sa.Integer(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("speed", sa.Double(), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("version", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["stream_id"],
            ["burstmap_data.stream.stream_id"],
            name=op.f("detector_stream_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("stream_id", "method", name=op.f("detector_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "feed_cursor",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("feed", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["stream_id"],
            ["burstmap_data.stream.stream_id"],
            name=op.f("feed_cursor_stream_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("stream_id", "feed", name=op.f("feed_cursor_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "reject",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("line", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["stream_id"],
            ["burstmap_data.stream.stream_id"],
            name=op.f("reject_stream_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("stream_id", "digest", name=op.f("reject_pkey")),
        schema="burstmap_data",
    )
    op.create_table(
        "time_window",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("window_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("window_start", sa.DateTime(timezone=True), nullable=False),
        sa.Column("window_end", sa.DateTime(timezone=True), nullable=False),
        sa.Column("post_count", sa.Integer(), server_default="0", nullable=False),
        sa.Column("set_aside", postgresql.JSONB(), server_default="{}", nullable=False),
        sa.Column("terms", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("counts", sa.ARRAY(sa.Integer()), server_default="{}", nullable=False),
        sa.ForeignKeyConstraint(
            ["stream_id"],
            ["burstmap_data.stream.stream_id"],
            name=op.f("time_window_stream_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("stream_id", "number", name=op.f("time_window_pkey")),
        sa.UniqueConstraint("window_id", name=op.f("time_window_window_id_key")),
        schema="burstmap_data",
    )
