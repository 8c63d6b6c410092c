-- Users' own places: `burstmap gazetteer import` copies a file into imported_place, and calls import_places.

CREATE PROCEDURE stage_imported_places()
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('burstmap: import places'));  -- new ids follow the highest
    CREATE TEMP TABLE imported_place (
        number integer, position text, name text, names text[], kind text, population bigint, shape text,
        geonameid integer, country_code text, region_id integer
    ) ON COMMIT DROP;
END
$$;

-- WKT or GeoJSON as a valid shape. What a web map drew past the date line is moved back.
CREATE FUNCTION imported_shape(written text, position_in_file text) RETURNS geometry
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    shape geometry;
BEGIN
    BEGIN
        shape := CASE
            WHEN starts_with(written, '{') THEN ST_GeomFromGeoJSON(written) ELSE ST_GeomFromEWKT(written)
        END;
        shape := CASE ST_SRID(shape) WHEN 0 THEN ST_SetSRID(shape, 4326) ELSE ST_Transform(shape, 4326) END;
        shape := ST_CollectionExtract(ST_MakeValid(ST_Force2D(shape), 'method=structure'));
    EXCEPTION WHEN internal_error OR data_exception THEN
        shape := NULL;
    END;
    IF shape IS NULL OR ST_IsEmpty(shape) THEN
        RAISE EXCEPTION 'The geometry of % cannot be read.', position_in_file;
    ELSIF NOT shape @ ST_MakeEnvelope(-360, -90, 360, 90, 4326) THEN
        RAISE EXCEPTION 'The geometry of % is not in longitude and latitude (EPSG:4326).', position_in_file;
    ELSIF ST_XMin(shape) < -180 OR ST_XMax(shape) > 180 THEN
        RETURN ST_UnaryUnion(ST_WrapX(ST_WrapX(shape, 180, -360), -180, 360));
    END IF;
    RETURN shape;
END
$$;

-- The deepest place that holds a new one: a spot's town, else the region or country with most of it.
CREATE FUNCTION holder_of(point geometry, outline geometry, is_town boolean) RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT coalesce(
        CASE WHEN NOT is_town AND coalesce(ST_Area(outline::geography), 0) < 100e6 THEN town_at(point) END,
        CASE WHEN coalesce(ST_Area(outline::geography), 0) < 100e6 THEN unit_at(point) END,
        (
            WITH share AS (
                SELECT place_id, level, ST_Area(ST_Intersection(area, outline)) AS land
                FROM place
                WHERE area IS NOT NULL AND area && outline AND level IN ('country', 'region')
            )
            SELECT place_id FROM share
            WHERE land > 0.9 * (SELECT sum(land) FROM share WHERE level = 'country')
            ORDER BY level = 'country', place_id
            LIMIT 1
        )
    );
$$;

-- Gives the number of places taken. One that was imported before, under the same GeoNames id or with the same
-- name at the same spot, keeps its id. A replaced place stays, without names, for stored events.
CREATE FUNCTION import_places(replacing boolean) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    taken integer;
BEGIN
    CREATE TEMP TABLE new_place ON COMMIT DROP AS
    WITH shaped AS MATERIALIZED (
        SELECT i.*, imported_shape(i.shape, i.position) AS outline
        FROM imported_place AS i
        WHERE NOT EXISTS (SELECT FROM place AS p WHERE p.place_id = i.geonameid AND NOT p.imported)
    )
    SELECT
        geonameid AS place_id, geonameid, number, name, names, population,
        coalesce(kind, CASE ST_Dimension(outline) WHEN 2 THEN 'area' ELSE 'landmark' END) AS kind,
        CASE WHEN kind IN ('city', 'town', 'village') THEN 'city' ELSE 'other' END AS level,
        coalesce(region_id, (
            SELECT c.place_id FROM place AS c WHERE c.level = 'country'
                AND c.country_code = shaped.country_code
        )) AS parent_id,
        ST_PointOnSurface(outline) AS geom,
        CASE ST_Dimension(outline) WHEN 2 THEN ST_Multi(ST_CollectionExtract(outline, 3)) END AS area
    FROM shaped;
    GET DIAGNOSTICS taken = ROW_COUNT;
    ANALYZE new_place (place_id, name);

    UPDATE new_place AS n SET place_id = p.place_id
    FROM place AS p
    WHERE n.geonameid IS NULL AND p.place_id >= 2000000000 AND p.name = n.name
        AND (ST_DWithin(p.geom, n.geom, 0.01) OR ST_Intersects(p.area, n.geom));
    UPDATE new_place AS n SET place_id = fresh.place_id
    FROM (
        SELECT number, (SELECT greatest(max(place_id) + 1, 2000000000) FROM place) - 1
            + dense_rank() OVER (ORDER BY name, ST_X(geom), ST_Y(geom)) AS place_id
        FROM new_place WHERE place_id IS NULL
    ) AS fresh
    WHERE n.number = fresh.number;

    IF replacing THEN
        DELETE FROM place_name WHERE imported;
        UPDATE place SET area = NULL, level = 'other' WHERE imported;
    END IF;
    DELETE FROM place_name WHERE imported AND place_id IN (SELECT place_id FROM new_place);
    UPDATE new_place SET parent_id = holder_of(geom, area, level = 'city') WHERE geonameid IS NULL;

    INSERT INTO place (
        place_id, geonameid, parent_id, level, kind, name, country_code, region_code, population,
        country_id, region_id, path, geom, area, imported
    )
    SELECT DISTINCT ON (n.place_id)
        n.place_id, n.geonameid, above[cardinality(above)], n.level, n.kind, n.name, up.country_code,
        up.region_code, n.population, up.country_id, up.region_id, above || n.place_id, n.geom, n.area, TRUE
    FROM new_place AS n
    LEFT JOIN place AS up ON n.parent_id = up.place_id
    CROSS JOIN array_remove(up.path, n.place_id) AS above
    ORDER BY n.place_id, n.number DESC
    ON CONFLICT (place_id) DO UPDATE SET
        parent_id = excluded.parent_id, level = excluded.level, kind = excluded.kind, name = excluded.name,
        country_code = excluded.country_code, region_code = excluded.region_code,
        population = excluded.population, country_id = excluded.country_id, region_id = excluded.region_id,
        path = excluded.path, geom = excluded.geom, area = excluded.area;

    INSERT INTO place_name (name, place_id, imported, weight)
    SELECT key, place_id, TRUE, CASE WHEN geonameid IS NULL THEN 1e12 ELSE greatest(population, 100) END
    FROM new_place, unnest(names) AS key
    ON CONFLICT DO NOTHING;

    INSERT INTO gazetteer_part
    SELECT 'imported', md5(string_agg(
        md5(concat_ws(' ', n.name, p.path, p.level, p.population, p.geom, md5(p.area::text))), ''
        ORDER BY n.name, n.place_id
    ))
    FROM place_name AS n INNER JOIN place AS p USING (place_id)
    WHERE n.imported
    HAVING count(*) > 0
    ON CONFLICT (part) DO UPDATE SET fingerprint = excluded.fingerprint;
    DELETE FROM gazetteer_part WHERE part = 'imported' AND NOT EXISTS (SELECT FROM place_name WHERE imported);

    DROP TABLE imported_place, new_place;
    RETURN taken;
END
$$;
