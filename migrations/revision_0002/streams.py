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
