-- What speaks for and against an event being part of an earlier story. A story is what its founding events
-- say: its first three reports, or whatever it has in their place. Nothing here reads a review, and distances
-- are exact, so links depend neither on reviewers nor on the order in which an index was built.

CREATE FUNCTION link_horizon(s stream) RETURNS interval
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(interval '336 hours', 3 * s.window_length) $$;

-- A grave incident's toll is revised for weeks.
CREATE FUNCTION grave_horizon(s stream) RETURNS interval
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(interval '960 hours', link_horizon(s)) $$;

-- An event with all that linking compares. Normalising takes the vectors out of their TOAST table, once.
CREATE VIEW linked_event AS
SELECT
    e.event_id, e.stream_id, e.window_start, e.detected_rank, e.first_reported_at, e.last_reported_at,
    e.founder_id, e.stance, e.language, e.voice_count, e.detected_date AS day, e.detected_killed AS killed,
    e.detected_type AS type, k.has_toll, k.family, k.reach_km, k.lasts, p.path, p.level, p.geom,
    l2_normalize(v.embedding) AS embedding, l2_normalize(v.words) AS words, e.is_article
FROM event AS e
CROSS JOIN LATERAL (SELECT embedding, words FROM event_embedding WHERE event_id = e.event_id LIMIT 1) AS v
LEFT JOIN LATERAL (
    SELECT g.path, g.level, g.geom FROM place AS g WHERE g.place_id = e.detected_place_id LIMIT 1
) AS p ON TRUE
LEFT JOIN LATERAL (SELECT * FROM burstmap.event_types WHERE type = e.detected_type LIMIT 1) AS k ON TRUE
WHERE e.method = 'stories' AND e.detected_rank IS NOT NULL;

-- A window's events take their turns in this order: reports first, so that their aftermath can join them.
CREATE FUNCTION link_turns(of_stream integer, since timestamptz, until timestamptz) RETURNS integer[]
LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT event_id FROM event
        WHERE stream_id = of_stream AND method = 'stories' AND detected_rank IS NOT NULL
            AND first_reported_at >= since AND first_reported_at < until
        ORDER BY tier(stance), stance = 'update', detected_rank
    )
$$;

-- An event and a story that it may be part of. Most features are 0 or 1.
CREATE TYPE link_feature AS (  -- noqa: disable=LT01
    event_id integer,
    founder_id integer,  -- of the story; or an event of the same window, which stands for itself
    kind text,  -- the event is an incident's `report`, its `sequel`, or other `news`
    story_killed integer,
    story_began timestamptz,
    same_window float8,
    meaning float8,  -- the cosine with the nearest founding event
    own_meaning float8,  -- with their mean, less what the stream's recent events have in common
    words float8,  -- the cosine of rare terms
    names float8,  -- the same between two articles, which share little by chance
    articles float8,
    same_country float8,
    same_site float8,  -- in a country
    abroad float8,  -- and beyond the reach of its type
    elsewhere float8,  -- likewise, in the same country
    same_type float8,
    other_family float8,
    unrelated float8,  -- one is violence, and the other of a type that lasts
    same_incident float8,  -- the same site and family of types, within a day
    spreading float8,  -- one family of types that lasts, within its reach
    same_day float8,  -- the event names the story's day
    other_day float8,  -- or another
    age float8,  -- the logarithm of the days since the story's first post, for a type that is sudden
    lasting_age float8,  -- or for one that lasts
    gap float8,  -- and since its last
    same_toll float8,
    rising_toll float8,  -- an update that gives more dead than a story nearby, of the last days
    higher_toll float8,  -- the logarithm of the ratio, for a type that is sudden, unless it is an update
    lower_toll float8,
    mishap_again float8,  -- that of the lesser toll, in one land and one family other than violence
    near_toll float8,  -- that of a toll near one of the story's: grave ones seldom coincide
    gravity float8,  -- that of the story's toll: a grave incident has a long aftermath
    grave_gap float8,  -- gravity times the gap
    busy_country float8,  -- that of the other recent stories of its family there: a war has many alike
    busy_site float8,
    routine float8,  -- busy_country, for an attack
    unreported float8,  -- the story has only aftermath
    harmless float8,  -- or is on no incident
    is_update float8,
    voices float8,  -- the logarithm of the event's own
    attack float8,  -- one attack reads much like the next
    sport float8  -- and so does one match
);  -- noqa: enable=LT01

CREATE FUNCTION flag(holds boolean) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT (holds IS TRUE)::integer::float8 $$;

CREATE FUNCTION log_days(since timestamptz, until timestamptz) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ln(1 + greatest(0, date_part('epoch', until - since) / 86400))
$$;

CREATE FUNCTION log_others(founders integer[], own integer) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ln(1 + coalesce(cardinality(array_remove(founders, own)), 0)::float8)
$$;

-- A quick measure by which the stories worth comparing are found. The lowest is the nearest.
CREATE FUNCTION link_distance(
    meaning vector, words sparsevec, family text, country integer,
    other_meaning vector, other_words sparsevec, other_family text, other_country integer
) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT (meaning <#> other_meaning) + 2 * coalesce(words <#> other_words, 0)
        - 0.2 * flag(family = other_family AND country = other_country)
$$;

-- For each event of a window, the stories of the eight earlier events that are most like it, and the four
-- such events of its own window that have an earlier turn.
CREATE FUNCTION link_features(s stream, since timestamptz, turns integer[]) RETURNS SETOF link_feature
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off SET work_mem = '64MB' AS $$
BEGIN
    RETURN QUERY
    WITH fresh AS MATERIALIZED (
        SELECT e.*, t.turn FROM unnest(turns) WITH ORDINALITY AS t (id, turn)
        CROSS JOIN LATERAL (SELECT * FROM linked_event WHERE event_id = t.id LIMIT 1) AS e
    ), recent AS MATERIALIZED (
        SELECT e.founder_id, e.family, e.path[1] AS country, e.path, e.embedding, e.words, past.turn
        FROM unnest(ARRAY(
            SELECT event_id FROM event
            WHERE stream_id = s.stream_id AND method = 'stories' AND detected_rank IS NOT NULL
                AND first_reported_at >= since - grave_horizon(s) AND first_reported_at < since
                AND (first_reported_at >= since - link_horizon(s) OR detected_killed >= 20)
            ORDER BY first_reported_at DESC, detected_rank
            LIMIT 3000
        )) WITH ORDINALITY AS past (id, turn)
        CROSS JOIN LATERAL (SELECT * FROM linked_event WHERE event_id = past.id LIMIT 1) AS e
    ), usual AS MATERIALIZED (
        -- The mean of the events, drawn towards zero while they are few.
        SELECT sum(embedding ORDER BY turn) * array_fill(1.0 / (count(*) + 30), ARRAY[384])::vector AS embedding
        FROM (SELECT embedding, turn FROM fresh UNION ALL SELECT embedding, -turn FROM recent) AS known
    ), busy AS MATERIALIZED (
        SELECT
            f.event_id, array_agg(DISTINCT r.founder_id) AS in_country,
            array_agg(DISTINCT r.founder_id) FILTER (WHERE f.path[cardinality(f.path)] = ANY(r.path)) AS at_site
        FROM fresh AS f JOIN recent AS r ON r.family = f.family AND r.country = f.path[1]
        WHERE f.has_toll
        GROUP BY f.event_id
    ), pair AS MATERIALIZED (
        SELECT DISTINCT f.event_id, o.founder_id, o.same_window
        FROM fresh AS f, LATERAL (
            (
                SELECT founder_id, false AS same_window, link_distance(
                    f.embedding, f.words, f.family, f.path[1], r.embedding, r.words, r.family, r.country
                ) AS distance
                FROM recent AS r
                ORDER BY distance, r.turn
                LIMIT 8
            )
            UNION ALL
            (
                SELECT event_id, true, link_distance(
                    f.embedding, f.words, f.family, f.path[1], r.embedding, r.words, r.family, r.path[1]
                ) AS distance
                FROM fresh AS r
                WHERE r.turn < f.turn
                ORDER BY distance, r.turn
                LIMIT 4
            )
        ) AS o
        WHERE o.distance < -0.45
    ), story AS MATERIALIZED (
        SELECT t.*, told.*
        FROM (SELECT DISTINCT founder_id, same_window FROM pair) AS t
        CROSS JOIN LATERAL (
            SELECT
                (array_agg(event_id ORDER BY tier(stance), window_start, detected_rank))[:3] AS first_ids,
                min(tier(stance)) AS tier, min(first_reported_at) AS began, max(last_reported_at) AS latest,
                max(detected_killed) AS killed, array_agg(DISTINCT detected_killed) AS tolls
            FROM (
                SELECT * FROM event WHERE event_id = t.founder_id AND t.same_window
                UNION ALL
                SELECT * FROM event
                WHERE founder_id = t.founder_id AND NOT t.same_window AND window_start < since
                    AND detected_rank IS NOT NULL
            ) AS member
        ) AS told
    ), founding AS MATERIALIZED (
        SELECT t.founder_id, t.same_window, array_agg(e ORDER BY id.at) AS events
        FROM story AS t, unnest(t.first_ids) WITH ORDINALITY AS id (event_id, at),
            LATERAL (SELECT own AS e FROM linked_event AS own WHERE own.event_id = id.event_id LIMIT 1) AS found
        WHERE tier((e).stance) = t.tier
        GROUP BY 1, 2
    )
    SELECT
        f.event_id, t.founder_id,
        CASE
            WHEN f.stance IN ('update', 'aftermath', 'denial') THEN 'sequel'
            WHEN f.stance = 'report' THEN 'report'
            ELSE 'news'
        END AS kind,
        t.killed, t.began, flag(t.same_window), m.meaning, m.own_meaning, m.words, m.names, flag(m.articles),
        flag(m.same_country), flag(m.same_site),
        flag(NOT m.same_country AND NOT m.within_reach) AS abroad,
        flag(m.same_country AND NOT m.within_reach) AS elsewhere,
        flag(m.same_type),
        flag(NOT m.same_family AND f.stance <> 'denial') AS other_family,
        flag(m.unrelated),
        flag(m.same_site AND m.same_family AND f.has_toll AND abs(own.day - own.story_day) <= 1) AS same_incident,
        flag(m.lasts AND m.within_reach IS NOT FALSE) AS spreading,
        flag(f.day = own.story_day) AS same_day,
        flag(NOT m.lasts AND CASE
            WHEN m.day IS NULL THEN f.day NOT BETWEEN own.story_day - 2 AND own.story_day
            ELSE f.day <> m.day
        END) AS other_day,
        flag(NOT m.lasts) * own.age AS age,
        flag(m.lasts) * own.age AS lasting_age,
        own.gap,
        flag(f.killed = ANY(t.tolls)) * ln(1 + least(coalesce(f.killed, 0), 20)::float8) AS same_toll,
        flag(
            f.stance = 'update' AND own.rise >= 0 AND t.tier < 3 AND own.gap < ln(4)
            AND (m.same_country OR m.within_reach)
        ) AS rising_toll,
        flag(NOT m.lasts AND f.stance <> 'update') * least(greatest(own.rise, 0), 2) AS higher_toll,
        flag((f.killed = ANY(t.tolls)) IS NOT TRUE) * least(greatest(-own.rise, 0), 2) AS lower_toll,
        flag(m.same_family AND f.family <> 'violence' AND m.same_country IS NOT FALSE AND own.gap < ln(5))
        * ln(1 + least(coalesce(f.killed, 0), coalesce(t.killed, 0))::float8) AS mishap_again,
        coalesce((
            SELECT max(ln(lesser) * lesser / greatest(f.killed, toll))
            FROM unnest(t.tolls) AS toll, LATERAL (SELECT least(f.killed, toll)::float8) AS two (lesser)
            WHERE toll > 0 AND f.killed > 0
        ), 0) AS near_toll,
        own.gravity,
        own.gravity * own.gap AS grave_gap,
        own.busy_country,
        log_others(busy.at_site, t.founder_id) * flag(m.same_site) AS busy_site,
        flag(f.type = 'attack') * own.busy_country AS routine,
        flag(t.tier = 2) AS unreported,
        flag(t.tier > 2) AS harmless,
        flag(f.stance = 'update') AS is_update,
        ln(least(greatest(f.voice_count, 1), 50)::float8) AS voices,
        flag(f.type = 'attack') AS attack,
        flag(f.type = 'sport') AS sport
    FROM pair
    JOIN fresh AS f USING (event_id)
    JOIN story AS t ON (t.founder_id, t.same_window) = (pair.founder_id, pair.same_window)
    JOIN founding AS g ON (g.founder_id, g.same_window) = (pair.founder_id, pair.same_window)
    LEFT JOIN busy USING (event_id)
    CROSS JOIN usual
    CROSS JOIN LATERAL (
        SELECT
            max(-(f.embedding <#> o.embedding)) AS meaning,
            -(l2_normalize(f.embedding - usual.embedding) <#> l2_normalize(avg(o.embedding) - usual.embedding))
                AS own_meaning,
            -- Two languages have no terms in common, so their meaning stands in.
            max(CASE
                WHEN o.language <> f.language OR o.words IS NULL OR f.words IS NULL
                    THEN (f.embedding <#> o.embedding) ^ 2 / 2
                ELSE -(f.words <#> o.words)
            END) AS words,
            coalesce(bool_or(f.is_article AND o.is_article), false) AS articles,
            coalesce(max(-(f.words <#> o.words)) FILTER (WHERE f.is_article AND o.is_article), 0) AS names,
            bool_or(o.path[1] = f.path[1]) AS same_country,
            bool_or(least(cardinality(o.path), cardinality(f.path)) > 1 AND (nested OR km < 30)) AS same_site,
            -- A place that only holds the other says less than a town does.
            (array_agg(
                nested OR km <= greatest(f.reach_km, o.reach_km, 30)
                + CASE WHEN 'region' IN (f.level, o.level) THEN 100 ELSE 0 END
                ORDER BY o.path IS NULL, cardinality(o.path) = 1, nested DESC, km
            ))[1] AS within_reach,
            bool_or(o.level = 'city') AS at_town, bool_or(o.type = f.type) AS same_type,
            bool_or(o.family = f.family) AS same_family,
            bool_and('violence' IN (o.family, f.family) AND (o.lasts OR f.lasts)) AS unrelated,
            coalesce(bool_or(o.family = f.family AND o.lasts AND f.lasts), false) AS lasts, min(o.day) AS day
        FROM unnest(g.events) AS o, LATERAL (
            SELECT
                o.path[cardinality(o.path)] = ANY(f.path)
                    OR f.path[cardinality(f.path)] = ANY(o.path) AS nested,
                ST_Distance(o.geom::geography, f.geom::geography, false) / 1000 AS km
        ) AS apart
    ) AS m
    CROSS JOIN LATERAL (
        SELECT
            coalesce(f.day, (f.first_reported_at AT TIME ZONE s.time_zone)::date) AS day,
            coalesce(m.day, (t.began AT TIME ZONE s.time_zone)::date) AS story_day,
            log_days(t.began, f.first_reported_at) AS age, log_days(t.latest, f.first_reported_at) AS gap,
            log_others(busy.in_country, t.founder_id) AS busy_country,
            ln(1 + least(coalesce(t.killed, 0), 300)::float8) AS gravity,
            coalesce(ln((f.killed + 0.5) / (t.killed + 0.5))::float8, 0) AS rise
    ) AS own
    -- However alike the words, a short report that names a town is not on an incident in a distant town or land.
    WHERE (
        f.stance = 'report' AND f.level = 'city' AND NOT m.articles AND NOT m.within_reach
        AND (m.at_town OR NOT m.same_country)
    ) IS NOT TRUE
    -- Nor are two attacks of one window, if several voices tell each toll, and in other words.
    AND (
        t.same_window AND f.stance = 'report' AND f.type = 'attack' AND f.voice_count > 2
        AND least(f.killed, t.killed) > 2 AND abs(own.rise) > ln(2) AND m.meaning < 0.75
    ) IS NOT TRUE;
END
$$;
