"""Looking places up by name, code or id."""

from typing import Any

from burstmap.database.queries import records
from burstmap.database.session import Connection
from burstmap.errors import BurstmapError

_SEARCH = """
    SELECT
        place_id, place_label(place_id) AS place, kind, coalesce(region_code, country_code) AS code,
        population, round(ST_X(geom)::numeric, 3) AS lon, round(ST_Y(geom)::numeric, 3) AS lat
    FROM burstmap.search_places(%s) INNER JOIN place USING (place_id)
    ORDER BY rank
    LIMIT %s
"""
_BEGINNING_ALIKE = """
    SELECT min(p.name)
    FROM place_name AS n INNER JOIN place AS p USING (place_id)
    WHERE starts_with(n.name, nullif(left(burstmap.name_key(%s), 5), ''))
    GROUP BY place_id
    ORDER BY max(n.weight) DESC, place_id
    LIMIT 3
"""


def search(conn: Connection, query: str, limit: int) -> list[dict[str, Any]]:
    """The places that the query may mean, likeliest first. Finding none is an error."""
    if found := records(conn, _SEARCH, query, limit):
        return found
    alike = "; ".join(dict.fromkeys(name for (name,) in conn.execute(_BEGINNING_ALIKE, (query,))))
    raise BurstmapError(f'There is no place "{query}".' + (f" These begin alike: {alike}." if alike else ""))
