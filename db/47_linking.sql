-- What speaks for and against an event continuing a thread of earlier ones. Nothing here reads a review, and
-- distances are exact, so links depend neither on reviewers nor on the order in which an index was built.

CREATE FUNCTION link_horizon(s stream) RETURNS interval
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(interval '336 hours', 3 * s.window_length) $$;

-- Each event of a window in order of rank, with the eight earlier events that are nearest in meaning.
CREATE FUNCTION link_neighbours(s stream, since timestamptz, until timestamptz)
RETURNS TABLE (event_id integer, pin integer, thread_id integer, neighbours integer[])
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
    RETURN QUERY
    WITH fresh AS MATERIALIZED (
        SELECT e.event_id, e.pin, e.thread_id, e.detected_rank,
            (SELECT v.embedding FROM event_embedding AS v WHERE v.event_id = e.event_id) AS embedding
        FROM event AS e
        WHERE e.stream_id = s.stream_id AND e.method = 'stories' AND e.detected_rank IS NOT NULL
            AND e.first_reported_at >= since AND e.first_reported_at < until
    ), earlier AS MATERIALIZED (
        SELECT past.*, 0 AS above,
            (SELECT v.embedding FROM event_embedding AS v WHERE v.event_id = past.event_id) AS embedding
        FROM (
            SELECT e.event_id, e.window_start, e.detected_rank FROM event AS e
            WHERE e.stream_id = s.stream_id AND e.method = 'stories' AND e.detected_rank IS NOT NULL
                AND e.first_reported_at >= since - link_horizon(s) AND e.first_reported_at < since
            ORDER BY e.first_reported_at DESC, e.detected_rank
            LIMIT 3000
        ) AS past
        UNION ALL
        SELECT f.event_id, since, f.detected_rank, f.detected_rank, f.embedding FROM fresh AS f
    )
    SELECT f.event_id, f.pin, f.thread_id, ARRAY(
        SELECT o.event_id FROM earlier AS o
        WHERE o.above < f.detected_rank AND o.embedding <#> f.embedding < -0.3
        ORDER BY o.embedding <#> f.embedding, o.window_start DESC, o.detected_rank
        LIMIT 8
    )
    FROM fresh AS f
    ORDER BY f.detected_rank;
END
$$;

CREATE TYPE link_feature AS (  -- noqa: disable=LT01
    thread_id integer,
    closeness integer,  -- the position of its nearest event among the neighbours
    meaning float8,  -- the cosine with the mean of the thread's events, plus that with the nearest of them
    terms float8,  -- the largest share of terms in common with one
    abroad float8,  -- and not just across the border
    same_site float8,
    other_site float8,  -- in the same country, and of a kind that stays in one place
    spreading float8,  -- both are of one kind that moves or lasts, and near enough
    gap float8,  -- the time since the thread's last post
    age float8,  -- and since its first
    late_toll float8,  -- the age, if the event gives a toll for something sudden
    same_toll float8,
    lower_toll float8,
    other_toll float8,  -- for something sudden
    size float8,  -- the thread's voices
    voices float8,  -- the event's own
    attack float8,  -- one attack reads much like the next
    sport float8  -- and so does one match
);  -- noqa: enable=LT01

-- One row for each thread of the neighbours that the event could continue. A thread is judged by those
-- neighbours and its last twelve events.
CREATE FUNCTION link_features(id integer, neighbours integer[], horizon timestamptz)
RETURNS SETOF link_feature
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    e event := (SELECT own FROM event AS own WHERE event_id = id);
    own_meaning vector := (SELECT embedding FROM event_embedding WHERE event_id = id);
    own_path integer[];
    own_point geometry;
    spreads boolean := e.detected_type IN ('earthquake', 'flood', 'storm', 'hazard', 'fire', 'disease');
BEGIN
    SELECT path, geom INTO own_path, own_point FROM place WHERE place_id = e.detected_place_id;
    RETURN QUERY
    WITH thread AS MATERIALIZED (
        SELECT (SELECT thread_id FROM event WHERE event_id = n.id) AS thread_id, array_agg(n.id) AS ids,
            min(n.at)::integer AS closeness
        FROM unnest(neighbours) WITH ORDINALITY AS n (id, at)
        GROUP BY 1
    )
    SELECT
        t.thread_id, t.closeness, (f.meaning + f.nearest) * f.discount, f.terms,
        (f.same_country IS FALSE AND f.km > 300)::integer::float8,
        (f.same_site IS TRUE)::integer::float8,
        (f.same_site IS FALSE AND f.same_country AND spreads IS NOT TRUE)::integer::float8,
        (spreads IS TRUE AND f.same_type AND (f.same_country IS NOT FALSE OR f.km < 1500))::integer::float8,
        ln(1 + greatest(0, date_part('epoch', e.first_reported_at - f.latest) / 86400)),
        d.age,
        CASE WHEN e.detected_killed > 0 AND NOT spreads THEN d.age ELSE 0 END,
        (f.same_toll AND e.detected_killed > 2 IS TRUE)::integer::float8,
        (NOT f.same_toll AND e.detected_killed < f.toll IS TRUE)::integer::float8,
        (NOT f.same_toll AND (e.detected_killed + f.toll > 0 AND NOT spreads) IS TRUE)::integer::float8,
        ln(least(f.voices, 200)::float8),
        ln(least(greatest(e.voice_count, 1), 50)::float8),
        (e.detected_type = 'attack' IS TRUE)::integer::float8,
        (e.detected_type = 'sport' IS TRUE)::integer::float8
    FROM thread AS t
    CROSS JOIN LATERAL (
        SELECT
            -(own_meaning <#> l2_normalize(sum(m.embedding ORDER BY m.window_start, m.detected_rank)))
                AS meaning,
            max(-(own_meaning <#> m.embedding)) AS nearest,
            -- The skimmer misses particulars, so two of its vectors lie a twentieth closer than BERT's would.
            1 - 0.05 * avg((e.skimmed AND m.skimmed)::integer::float8) AS discount,
            -- Two languages have no terms in common, so their meaning stands in.
            max(CASE
                WHEN m.language <> e.language THEN (own_meaning <#> m.embedding) ^ 2 / 2
                WHEN m.terms && e.terms THEN (SELECT count(*) FROM unnest(m.terms) AS w WHERE w = ANY(e.terms))
                    / sqrt(cardinality(m.terms) * cardinality(e.terms))
                ELSE 0
            END) AS terms,
            bool_or(m.path[1] = own_path[1]) AS same_country,
            bool_or(
                m.detected_place_id = ANY(own_path) OR e.detected_place_id = ANY(m.path) OR m.km < 50
            ) FILTER (WHERE least(cardinality(m.path), cardinality(own_path)) > 1 AND m.km >= 0) AS same_site,
            min(m.km) AS km,
            -- From its strongest event that has a place. A country's middle says nothing of its own towns.
            (array_agg(
                CASE WHEN m.path[1] <> own_path[1] OR least(cardinality(m.path), cardinality(own_path)) > 1
                    THEN m.km
                END
                ORDER BY m.path IS NULL, m.voice_count DESC, m.window_start, m.detected_rank
            ))[1] AS main_km,
            coalesce(bool_or(m.detected_type = e.detected_type), false) AS same_type,
            coalesce(bool_or(m.detected_killed = e.detected_killed), false) AS same_toll,
            max(m.detected_killed) AS toll,
            max(m.last_reported_at) AS latest,
            sum(greatest(m.voice_count, 1)) AS voices
        FROM (
            SELECT
                o.*, p.path, (SELECT embedding FROM event_embedding WHERE event_id = o.event_id) AS embedding,
                ST_Distance(p.geom::geography, own_point::geography, false) / 1000 AS km
            FROM event AS o
            LEFT JOIN LATERAL (SELECT path, geom FROM place WHERE place_id = o.detected_place_id LIMIT 1) AS p
                ON true
            WHERE o.event_id = ANY(t.ids || ARRAY(
                SELECT event_id FROM event
                WHERE thread_id = t.thread_id AND first_reported_at >= horizon
                    AND first_reported_at < e.window_end AND detected_rank IS NOT NULL
                    AND (window_start, detected_rank) < (e.window_start, e.detected_rank)
                ORDER BY first_reported_at DESC, detected_rank
                LIMIT 12
            ))
            OFFSET 0
        ) AS m
    ) AS f
    CROSS JOIN LATERAL (
        SELECT ln(1 + greatest(0, date_part('epoch', e.first_reported_at - min(first_reported_at)) / 86400))
        FROM event
        WHERE thread_id = t.thread_id AND first_reported_at >= horizon AND detected_rank IS NOT NULL
            AND (window_start, detected_rank) < (e.window_start, e.detected_rank)
    ) AS d (age)
    -- However alike the words, an incident far away is another incident, and so is one after days of silence,
    -- but at the same site. Only what travels is measured from the nearest event, or a thread would creep.
    WHERE (CASE
        WHEN f.same_site THEN false
        WHEN e.detected_type IN ('flood', 'storm', 'disease') THEN NOT f.same_country AND f.km > 3000
        WHEN spreads OR e.detected_type IN ('attack', 'accident', 'protest') THEN
            f.main_km > 800
            OR f.main_km > 100 AND e.first_reported_at > f.latest + interval '72 hours'
            OR e.first_reported_at > f.latest + interval '168 hours'
    END) IS NOT TRUE;
END
$$;
