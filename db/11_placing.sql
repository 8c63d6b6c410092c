-- From a point, or from several mentions, to a place. gazetteer/placing.py does the same with no server.

-- The region or the country at a point. The polygons are simplified, so a point just off one counts.
CREATE FUNCTION unit_at(point geometry) RETURNS integer
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$
    SELECT place_id FROM place
    WHERE area IS NOT NULL AND ST_DWithin(area, point, 0.1) AND level IN ('country', 'region')
    ORDER BY NOT ST_Intersects(area, point), level = 'country', ST_Distance(area, point), place_id
    LIMIT 1;
$$;

-- The town at a point. A town reaches as far as its people suggest: 3 km for a village, 15 for a million.
CREATE FUNCTION town_at(point geometry) RETURNS integer
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$
    SELECT place_id
    FROM place, LATERAL (
        SELECT
            sqrt(((ST_X(geom) - ST_X(point)) * cosd(ST_Y(point))) ^ 2 + (ST_Y(geom) - ST_Y(point)) ^ 2)
            * 111200 / least(3000 + 12 * sqrt(coalesce(population, 0)), 25000) AS reach
        OFFSET 0  -- computed once a town
    ) AS away
    WHERE geom && ST_Expand(point, 0.23 / greatest(cosd(ST_Y(point)), 0.1), 0.23)
        AND level = 'city' AND reach <= 1
    ORDER BY greatest(reach, 0.35), population DESC NULLS LAST, place_id  -- a city before its quarters
    LIMIT 1;
$$;

-- The place of a geotag: the smallest imported polygon there, else the town, else the region or the country.
CREATE FUNCTION place_at(point geometry) RETURNS integer
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    town integer := town_at(point);
BEGIN
    RETURN coalesce(
        (
            SELECT place_id FROM place
            WHERE area IS NOT NULL AND imported AND ST_Intersects(area, point)
                AND (town IS NULL OR ST_Area(area::geography) < 100e6)  -- a district says less than a town
            ORDER BY ST_Area(area), place_id
            LIMIT 1
        ),
        town,
        unit_at(point)
    );
END
$$;

-- The deepest places that some mentions agree on, each weighted by the mentions of it and of what holds it.
-- A city ten times the size of a town nearby backs that town as if it held it: "Saint-Denis near Paris".
-- A sea or a continent counts only when nothing in a country is named.
CREATE FUNCTION agreed_places(place_ids integer[], weights real[])
RETURNS TABLE (place_id integer, weight real)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 2 AS $$
    WITH named AS MATERIALIZED (
        SELECT p.place_id, p.path, p.country_id, p.level, p.population, p.geom,
            sum(m.weight::numeric) AS weight
        FROM unnest(place_ids, weights) AS m (place_id, weight)
        INNER JOIN place AS p ON m.place_id = p.place_id
        GROUP BY p.place_id
    )
    SELECT deep.place_id, sum(above.weight)::real
    FROM named AS deep
    INNER JOIN named AS above ON above.place_id = ANY(deep.path) OR (
        deep.level = 'city' AND above.level = 'city' AND above.population > 10 * deep.population
        AND ST_DWithin(deep.geom, above.geom, 0.4)
    )
    WHERE deep.place_id NOT IN (SELECT unnest(trim_array(path, 1)) FROM named)
        AND (deep.country_id IS NOT NULL OR (SELECT count(country_id) = 0 FROM named))
    GROUP BY deep.place_id
    ORDER BY sum(above.weight) DESC, deep.place_id;
$$;
