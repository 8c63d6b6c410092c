"""What all tables share."""

from sqlalchemy import (
    Column,
    DateTime,
    ForeignKey,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    Text,
)
from sqlalchemy.schema import SchemaItem

SCHEMA = "burstmap_data"

metadata = MetaData(
    schema=SCHEMA,
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    },
)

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
