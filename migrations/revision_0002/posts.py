"""What a post is known to be. Stored posts get these values when they are prepared again."""

import sqlalchemy as sa
from alembic import op

SCHEMA = "burstmap_data"


def upgrade() -> None:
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
