"""The gazetteer's tables."""

from geoalchemy2 import Geometry
from sqlalchemy import ARRAY, BigInteger, Column, Index, Integer, Table, Text

from burstmap.migrations.base import metadata

place = Table(
    "place",
    metadata,
    Column("place_id", Integer, primary_key=True, autoincrement=False),
    Column("geonameid", Integer),
    Column("parent_id", Integer),
    Column("level", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("country_code", Text),
    Column("region_code", Text),
    Column("population", BigInteger),
    Column("country_id", Integer),
    Column("region_id", Integer),
    Column("path", ARRAY(Integer), nullable=False),
    Column("geom", Geometry("POINT", 4326, spatial_index=False), nullable=False),
    Column("area", Geometry("MULTIPOLYGON", 4326, spatial_index=False)),
    Index(None, "geom", postgresql_using="gist"),
)
