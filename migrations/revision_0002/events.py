"""Types, tolls, lasting stories and the log of reviews."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import VECTOR

SCHEMA = "burstmap_data"
TYPES = (
    "('attack', 'protest', 'accident', 'fire', 'earthquake', 'flood', 'storm', 'hazard', 'disease', 'crime',"
    " 'politics', 'business', 'sport', 'other')"
)
Instant = sa.DateTime(timezone=True)
Bytewise = sa.Text(collation="C")


def upgrade() -> None:
    _widen_events()
    _add_stories()
    _add_tolls()
    _add_review_log()
    _constrain_events()


def _refers(name: str, to: str, ondelete: str | None = None, *, nullable: bool = True) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{SCHEMA}.{to}", ondelete=ondelete), nullable=nullable)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _count(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False, server_default="0")


def _widen_events() -> None:
    for name in "detected_place_id", "place_id", "geom":
        op.alter_column("event", name, nullable=True, schema=SCHEMA)
    for kind, names in (
        (Instant, "last_reported_at"),
        (sa.Text(), "detected_type corrected_type language"),
        (sa.Integer(), "killed injured detected_killed corrected_killed dismissed_posts thread_id pin"),
        (Bytewise, "toll_source toll_post_id"),
    ):
        for name in names.split():
            op.add_column("event", sa.Column(name, kind), schema=SCHEMA)
    for name in "confirmed", "offcut", "skimmed":
        op.add_column("event", _flag(name), schema=SCHEMA)
    op.add_column("event_post", sa.Column("voice", sa.BigInteger), schema=SCHEMA)
    # Vectors of two models are never compared. Detection makes them anew.
    op.execute("TRUNCATE event_embedding")
    op.execute("ALTER INDEX event_embedding_embedding_idx SET (m = 8, ef_construction = 24)")
    op.execute("REINDEX INDEX event_embedding_embedding_idx")
    op.add_column("event_embedding", sa.Column("dismissed_embedding", VECTOR(384)), schema=SCHEMA)
    op.execute("""
        WITH evidence AS MATERIALIZED (
            SELECT event_id, max(created_at) AS latest
            FROM event_post JOIN post USING (stream_id, post_id, source)
            GROUP BY event_id
        )
        UPDATE event SET
            last_reported_at = greatest(first_reported_at, known.latest),
            thread_id = story_id,
            dismissed_posts = CASE WHEN dismissed THEN post_count END
        FROM (SELECT event_id, latest FROM event LEFT JOIN evidence USING (event_id)) AS known
        WHERE known.event_id = event.event_id
    """)
    op.alter_column("event", "last_reported_at", nullable=False, schema=SCHEMA)
    op.create_index(
        "event_thread_id_first_reported_at_idx", "event", ["thread_id", "first_reported_at"], schema=SCHEMA
    )
    op.create_index(
        "event_pin_idx", "event", ["pin"], schema=SCHEMA, postgresql_where=sa.text("pin IS NOT NULL")
    )


def _add_stories() -> None:
    op.create_table(
        "story",
        sa.Column("story_id", sa.Integer, primary_key=True, autoincrement=False),
        _refers("stream_id", "stream.stream_id", "CASCADE", nullable=False),
        _refers("lead_event_id", "event.event_id", "SET NULL"),
        _flag("merged"),
        sa.Column("first_event_id", sa.Integer),
        *(
            sa.Column(name, Instant)
            for name in ("first_seen", "last_seen", "window_start", "last_reported_at")
        ),
        *map(_count, ("event_count", "post_count", "voice_count")),
        sa.Column("score", sa.Double),
        _refers("place_id", "place.place_id"),
        sa.Column("type", sa.Text),
        sa.Column("killed", sa.Integer),
        sa.Column("injured", sa.Integer),
        sa.Column("toll_source", Bytewise),
        sa.Column("toll_post_id", Bytewise),
        _flag("confirmed"),
        sa.CheckConstraint(f"type IN {TYPES}", name="story_type_is_known"),
        sa.CheckConstraint(
            "least(event_count, post_count, voice_count, killed, injured) >= 0", name="story_counts_from_zero"
        ),
        schema=SCHEMA,
    )
    op.create_index("story_lead_event_id_idx", "story", ["lead_event_id"], schema=SCHEMA)
    op.create_index(
        "story_stream_id_last_reported_at_idx", "story", ["stream_id", "last_reported_at"], schema=SCHEMA
    )
    op.execute("""
        INSERT INTO story (
            story_id, stream_id, lead_event_id, place_id, first_event_id, first_seen, last_seen, window_start,
            last_reported_at, event_count, post_count, voice_count, score
        )
        SELECT
            story_id, min(stream_id),
            (array_agg(event_id ORDER BY rank IS NULL, score DESC, window_start, rank))[1],
            (array_agg(place_id ORDER BY rank IS NULL, score DESC, window_start, rank))[1],
            (array_agg(event_id ORDER BY rank IS NULL, window_start, rank))[1],
            min(first_reported_at) FILTER (WHERE rank > 0), max(window_end) FILTER (WHERE rank > 0),
            min(window_start) FILTER (WHERE rank > 0), max(last_reported_at) FILTER (WHERE rank > 0),
            count(rank), coalesce(sum(post_count) FILTER (WHERE rank > 0), 0),
            coalesce(sum(voice_count) FILTER (WHERE rank > 0), 0), max(score) FILTER (WHERE rank > 0)
        FROM event
        WHERE story_id IS NOT NULL
        GROUP BY story_id
    """)


def _add_tolls() -> None:
    op.create_table(
        "toll_claim",
        _refers("event_id", "event.event_id", "CASCADE", nullable=False),
        sa.Column("post_id", Bytewise),
        sa.Column("source", Bytewise),
        sa.Column("created_at", Instant, nullable=False),
        sa.Column("voice", sa.BigInteger, nullable=False),
        sa.Column("killed", sa.Integer),
        sa.Column("injured", sa.Integer),
        _flag("corrects"),
        sa.Column("story_killed", sa.Integer),
        sa.Column("story_injured", sa.Integer),
        sa.PrimaryKeyConstraint("event_id", "post_id", "source"),
        sa.CheckConstraint("coalesce(least(killed, injured), -1) >= 0", name="toll_claim_has_a_figure"),
        schema=SCHEMA,
    )


def _add_review_log() -> None:
    op.create_table(
        "review_change",
        sa.Column("change_id", sa.Integer, sa.Identity(), primary_key=True),
        _refers("stream_id", "stream.stream_id", "CASCADE", nullable=False),
        sa.Column("event_id", sa.Integer, nullable=False),
        sa.Column("story_id", sa.Integer),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("reviewed_by", sa.Text, nullable=False),
        sa.Column("reviewed_at", Instant, nullable=False),
        _flag("dismissed"),
        _flag("confirmed"),
        _refers("corrected_place_id", "place.place_id"),
        sa.Column("corrected_type", sa.Text),
        sa.Column("corrected_killed", sa.Integer),
        sa.Column("note", sa.Text),
        sa.Column("former_story_id", sa.Integer),
        sa.Column("moved", sa.ARRAY(sa.Integer)),
        _flag("undone"),
        sa.CheckConstraint(
            "action IN ('review', 'clear', 'merge', 'split', 'undo')", name="review_change_action_is_known"
        ),
        schema=SCHEMA,
    )
    op.create_index("review_change_event_id_idx", "review_change", ["event_id"], schema=SCHEMA)
    op.execute("""
        INSERT INTO review_change (
            stream_id, event_id, story_id, action, reviewed_by, reviewed_at, dismissed,
            corrected_place_id, note
        )
        SELECT
            stream_id, event_id, story_id, 'review', reviewed_by, reviewed_at, dismissed,
            corrected_place_id, note
        FROM event
        WHERE reviewed_at IS NOT NULL
        ORDER BY reviewed_at, event_id
    """)


def _constrain_events() -> None:
    for table, column, parent, ondelete in (
        ("event", "stream_id", "stream", None),
        ("event", "story_id", "story", None),
        ("event", "detected_place_id", "place", None),
        ("event", "corrected_place_id", "place", None),
        ("event_place", "event_id", "event", "CASCADE"),
        ("event_place", "place_id", "place", None),
        ("event_embedding", "event_id", "event", "CASCADE"),
    ):
        op.create_foreign_key(
            None, table, parent, [column], [f"{parent}_id"],
            ondelete=ondelete, source_schema=SCHEMA, referent_schema=SCHEMA,
        )  # fmt: skip
    for table, name, condition in (
        ("event", "method_is_known", "method IN ('stories', 'paper')"),
        ("event", "window_has_a_length", "window_start < window_end"),
        ("event", "ranks_from_one", "least(rank, detected_rank) >= 1"),
        ("event", "rank_is_of_one_in_sight", "rank IS NULL OR detected_rank IS NOT NULL"),
        (
            "event",
            "counts_from_zero",
            "least(post_count, voice_count, killed, injured, corrected_killed) >= 0",
        ),
        ("event", "types_are_known", f"detected_type IN {TYPES} AND corrected_type IN {TYPES}"),
        (
            "event",
            "place_follows_the_review",
            "place_id IS NOT DISTINCT FROM coalesce(corrected_place_id, detected_place_id)",
        ),
        ("event", "place_has_a_point", "(place_id IS NULL) = (geom IS NULL)"),
        ("event", "review_is_signed", "(reviewed_at IS NULL) = (reviewed_by IS NULL)"),
        ("event_place", "role_is_known", "role IN ('main', 'secondary')"),
        ("event_place", "support_is_a_share", "support BETWEEN 0 AND 1.000001"),
    ):
        op.create_check_constraint(f"{table}_{name}", table, condition, schema=SCHEMA)
