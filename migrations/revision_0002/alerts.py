"""Watches and alerts."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op
from geoalchemy2 import Geometry

SCHEMA = "burstmap_data"


def upgrade() -> None:
    op.create_table(
        "watch",
        sa.Column("watch_id", sa.Integer, sa.Identity(), primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("stream", "target", "service", "filters")),
        sa.Column("max_age", sa.Interval),
        _instant("added_at", nullable=False),
        _instant("since"),
        _instant("until"),
        sa.Column("near", Geometry(srid=4326, spatial_index=False)),
        sa.Column("km", sa.Double, nullable=False),
        sa.Column("inside", Geometry(srid=4326, spatial_index=False)),
        sa.Column("place_id", sa.Integer, sa.ForeignKey(f"{SCHEMA}.place.place_id")),
        sa.Column("top", sa.Integer),
        sa.Column("types", sa.ARRAY(sa.Text)),
        sa.Column("min_killed", sa.Integer),
        sa.Column("min_voices", sa.Integer),
        schema=SCHEMA,
    )
    op.create_table(
        "alert",
        sa.Column("number", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("alert_id", sa.Uuid, nullable=False, server_default=sa.text("gen_random_uuid()")),
        _belongs_to("watch"),
        _belongs_to("story"),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer) for name in ("killed", "injured", "voices")),
        sa.Column("quoted", sa.BigInteger),
        _instant("queued_at", nullable=False),
        sa.Column("message_id", sa.Uuid),
        sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
        _instant("retry_at"),
        _instant("delivered_at"),
        sa.Column("last_error", sa.Text),
        sa.CheckConstraint("reason IN ('new', 'escalated')", name="alert_reason_is_known"),
        sa.CheckConstraint(
            "state IN ('known', 'pending', 'delivered', 'withdrawn')", name="alert_state_is_known"
        ),
        schema=SCHEMA,
    )
    for columns in ["story_id"], ["watch_id", "quoted"], ["watch_id", "state", "delivered_at"]:
        op.create_index(f"alert_{'_'.join(columns)}_idx", "alert", columns, schema=SCHEMA)


def _instant(name: str, nullable: bool = True) -> sa.Column[datetime]:
    return sa.Column(name, sa.DateTime(timezone=True), nullable=nullable)


def _belongs_to(table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{SCHEMA}.{table}.{table}_id", ondelete="CASCADE")
    return sa.Column(f"{table}_id", sa.Integer, key, nullable=False)
