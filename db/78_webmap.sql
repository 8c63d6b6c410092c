-- What the web map carries, in few bytes.

-- Polygons as arrays of rings, each an encoded polyline to a thousandth of a degree.
CREATE FUNCTION encoded_polygons(area geometry) RETURNS json
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT json_agg(array(
        SELECT ST_AsEncodedPolyline(ST_ExteriorRing(ring.geom), 3) FROM ST_DumpRings(part.geom) AS ring
    ))
    FROM ST_Dump(area) AS part
$$;

CREATE FUNCTION lon_lat(point geometry) RETURNS numeric[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ARRAY[round(ST_X(point)::numeric, 4), round(ST_Y(point)::numeric, 4)];

-- Every country and large town, and more detail in the countries given.
CREATE FUNCTION base_map(detailed text[]) RETURNS json
LANGUAGE sql STABLE AS $$
    SELECT json_build_object(
        'countries', array(
            SELECT encoded_polygons(area) FROM place
            WHERE level = 'country' AND area IS NOT NULL AND country_code <> 'AQ'
            ORDER BY place_id
        ),
        'regions', array(
            SELECT encoded_polygons(area) FROM place
            WHERE level = 'region' AND area IS NOT NULL AND country_code = any(detailed)
            ORDER BY place_id
        ),
        'names', array(
            SELECT json_build_array(name, level, population, lon_lat(geom)) FROM place
            WHERE level = 'country' AND population > 0
                OR level = 'city'
                    AND population >= CASE WHEN country_code = any(detailed) THEN 100000 ELSE 500000 END
            ORDER BY level DESC, population DESC, place_id
        )
    )
$$;

CREATE FUNCTION mapped_events(event_ids integer[], posts_each integer) RETURNS json
LANGUAGE sql STABLE AS $$
    SELECT to_json(array(
        SELECT json_strip_nulls(json_build_object(
            'id', e.event_id,
            'start', extract(epoch FROM e.window_start)::bigint,
            'rank', e.rank,
            'score', e.score::real,
            'story', e.story_id,
            'continues', nullif(NOT e.opens_story, false),
            'place', e.place_name,
            'address', place_label(e.place_id),
            'point', lon_lat(e.geom),
            'synopsis', e.synopsis,
            'keywords', e.keywords,
            'note', e.note,
            'count', e.post_count,
            'posts', leading_posts(e.event_id, posts_each),
            'origins', (
                SELECT json_agg(
                    json_build_object('place', o.name, 'point', lon_lat(o.geom))
                    ORDER BY o.support DESC, o.place_id
                )
                FROM event_origin AS o
                WHERE o.event_id = e.event_id
            )
        ))
        FROM unnest(event_ids) AS wanted (event_id)
        INNER JOIN burstmap.events AS e USING (event_id)
        ORDER BY e.window_start, e.rank
    ))
$$;

-- Every window from the first of these events to the last. A very long gap is left out of the slider.
CREATE FUNCTION mapped_windows(event_ids integer[]) RETURNS json
LANGUAGE sql STABLE AS $$
    WITH held AS (
        SELECT w.stream_id, w.number, lead(w.number) OVER (ORDER BY w.number) AS following
        FROM time_window AS w
        WHERE (w.stream_id, w.window_start) IN (
            SELECT stream_id, window_start
            FROM unnest(event_ids) AS wanted (event_id) INNER JOIN event USING (event_id)
        )
    )
    SELECT json_agg(ARRAY[extract(epoch FROM since), extract(epoch FROM until)]::bigint[] ORDER BY n)
    FROM held
    CROSS JOIN generate_series(number, least(coalesce(following, number + 1) - 1, number + 30)) AS n
    CROSS JOIN window_bounds(stream_id, n)
$$;
