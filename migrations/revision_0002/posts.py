"""What a post is known to be, whose it is and what it repeats, and what removal needs to find it."""

import sqlalchemy as sa
from alembic import op

SCHEMA = "burstmap_data"
BYTEWISE = sa.Text(collation="C")


def upgrade() -> None:
    _prepared()
    _origins()
    _removal()


def _prepared() -> None:
    """Stored posts get these values when they are prepared again."""
    op.add_column("post", sa.Column("declared_language", sa.Text()), schema=SCHEMA)
    op.add_column("post", sa.Column("said_length", sa.Integer()), schema=SCHEMA)
    op.add_column("post", sa.Column("p_report", sa.REAL()), schema=SCHEMA)
    op.add_column("post", sa.Column("p_incident", sa.REAL()), schema=SCHEMA)
    op.execute(f"UPDATE {SCHEMA}.post SET declared_language = language WHERE language IS NOT NULL")
    op.add_column(
        "mention",
        sa.Column("set_aside", sa.Boolean(), nullable=False, server_default=sa.false()),
        schema=SCHEMA,
    )


def _origins() -> None:
    for name in "author_id", "original_id", "original_author_id":
        op.add_column("post", sa.Column(name, BYTEWISE), schema=SCHEMA)
    op.add_column("post", sa.Column("edited_at", sa.DateTime(timezone=True)), schema=SCHEMA)
    op.add_column("post", sa.Column("inherited", sa.Boolean(), server_default=sa.true()), schema=SCHEMA)
    op.alter_column("post", "inherited", server_default=None, schema=SCHEMA)
    op.add_column("post", sa.Column("bare_date", sa.Date()), schema=SCHEMA)
    # A Bluesky post's id holds its account's, and a repost's link leads to its original.
    op.execute(f"""
        UPDATE {SCHEMA}.post SET
            author_id = coalesce(substring(post_id FROM '#repost-by-(.*)'), split_part(post_id, '/', 3)),
            original_author_id = CASE WHEN retweet AND url NOT LIKE '%/' || split_part(post_id, '/', 5)
                THEN split_part(url, '/', 5) END
        WHERE starts_with(post_id, 'at://')
    """)
    op.execute(f"""
        UPDATE {SCHEMA}.post
        SET original_id = 'at://' || original_author_id || '/app.bsky.feed.post/' || split_part(url, '/', 7)
        WHERE original_author_id IS NOT NULL
    """)
    for columns, rows in (
        (["original_id", "stream_id"], "retweet OR strpos(text, 'RT @') > 0"),
        (["stream_id", "created_at"], "inherited"),
    ):
        name = f"post_{'_'.join(columns)}_idx"
        op.create_index(name, "post", columns, schema=SCHEMA, postgresql_where=sa.text(rows))
    op.create_table(
        "shared_id",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("source", BYTEWISE, nullable=False),
        sa.Column("post_id", BYTEWISE, nullable=False),
        sa.PrimaryKeyConstraint("stream_id", "source", "post_id", name="shared_id_pkey"),
        sa.ForeignKeyConstraint(
            ["stream_id"], [f"{SCHEMA}.stream.stream_id"], name="shared_id_stream_id_fkey", ondelete="CASCADE"
        ),
        schema=SCHEMA,
    )


def _removal() -> None:
    op.add_column("reject", sa.Column("marks", sa.ARRAY(sa.BigInteger())), schema=SCHEMA)
    op.add_column("tombstone", sa.Column("cause", sa.LargeBinary()), schema=SCHEMA)
    op.add_column("tombstone", sa.Column("up_to", sa.BigInteger()), schema=SCHEMA)
