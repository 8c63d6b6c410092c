"""The new settings, and the counts of voices."""

import sqlalchemy as sa
from alembic import op

SCHEMA = "burstmap_data"


def upgrade() -> None:
    op.add_column(
        "stream",
        sa.Column("languages", sa.ARRAY(sa.Text()), nullable=False, server_default="{}"),
        schema=SCHEMA,
    )
    op.add_column("detector", sa.Column("voices", sa.Integer()), schema=SCHEMA)
    op.add_column("detector", sa.Column("prefer_language", sa.Text()), schema=SCHEMA)
    op.add_column(
        "task", sa.Column("threaded", sa.Boolean(), nullable=False, server_default=sa.false()), schema=SCHEMA
    )
    for column in (
        sa.Column("text_count", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("voice_count", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("outlet", sa.BigInteger()),
        sa.Column("outlet_texts", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("said_terms", sa.ARRAY(sa.Text()), nullable=False, server_default="{}"),
        sa.Column("term_voices", sa.ARRAY(sa.Integer()), nullable=False, server_default="{}"),
    ):
        op.add_column("time_window", column, schema=SCHEMA)
    # A pruned window cannot be counted again, and is still history. Its posts stand in for its voices.
    op.execute(
        f"""
        UPDATE {SCHEMA}.time_window AS w
        SET (said_terms, term_voices, voice_count) = (
            SELECT terms, counts, post_count - coalesce(sum(value::integer), 0)
            FROM jsonb_each_text(set_aside)
        )
        FROM {SCHEMA}.stream AS s
        WHERE s.stream_id = w.stream_id AND w.window_end <= s.frozen_before
        """
    )
