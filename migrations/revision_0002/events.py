"""Events and stories."""

import sqlalchemy as sa
from alembic import op

SCHEMA = "burstmap_data"


def upgrade() -> None:
    for column in "detected_place_id", "place_id", "geom":
        op.alter_column("event", column, nullable=True, schema=SCHEMA)
    op.add_column("event", sa.Column("type", sa.Text()), schema=SCHEMA)
