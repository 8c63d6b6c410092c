-- Stories. In one pass through time, each event joins the story that it is most like, or opens one.
-- Distances are exact, so the links do not depend on the order in which the index was built.

CREATE VIEW linkable_event AS
SELECT
    e.event_id, e.stream_id, e.thread_id AS story_id, e.window_start, e.first_reported_at, e.detected_rank, e.terms,
    sqrt(e.voice_count::double precision) AS weight, p.path[1] AS country, p.path[2] AS region, v.embedding,
    p.geom AS point
FROM event AS e
LEFT JOIN LATERAL (SELECT path, geom FROM place WHERE place_id = e.detected_place_id LIMIT 1) AS p ON true
CROSS JOIN
    LATERAL (
        SELECT embedding FROM event_embedding WHERE event_embedding.event_id = e.event_id LIMIT 1
    ) AS v
WHERE e.method = 'stories' AND e.detected_rank IS NOT NULL;

-- For each event of a window, in order of rank: the story that it continues, or the event above it in the
-- same window whose story it shares, or neither.
--
-- A story is what its events of the last two weeks have in common, so one stray event cannot lead it off.
-- Likeness is the cosine with their mean, and then:
--   + 0.1 for each keyword that they share, up to three;
--   in the same region, + 0.1 if they share several keywords, and - 0.1 if only one, which is its name;
--   - 0.1 if they have only their country in common, and one keyword at most;
--   - 0.2 for another region or country, unless they lie within 2.5 degrees: floods and fires cross borders;
--   - 0.5 for a country over 30 degrees away, where a like disaster is another disaster;
--   - 0.01 for each day since the story's last event.
CREATE FUNCTION story_links(s stream, since timestamptz, until timestamptz)
RETURNS TABLE (event_id integer, story_id integer, sibling_id integer) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    WITH fresh AS MATERIALIZED (
        SELECT * FROM linkable_event AS e
        WHERE e.stream_id = s.stream_id AND e.first_reported_at >= since AND e.first_reported_at < until
    ), member AS MATERIALIZED (
        (
            SELECT
                e.story_id AS key, 0 AS above, e.window_start, e.detected_rank, e.terms, e.weight,
                e.country, e.region, e.point, e.embedding
            FROM linkable_event AS e
            WHERE e.stream_id = s.stream_id AND e.first_reported_at < since
                AND e.first_reported_at >= since - greatest(interval '14 days', 3 * s.window_length)
            ORDER BY e.first_reported_at DESC, e.detected_rank
            LIMIT 3000
        )
        UNION ALL
        SELECT
            -f.event_id, f.detected_rank, f.window_start, f.detected_rank, f.terms, f.weight,
            f.country, f.region, f.point, f.embedding
        FROM fresh AS f
    ), story AS MATERIALIZED (
        SELECT
            key, above, sum(weight) AS weight, min(window_start) AS first_seen,
            min(detected_rank) AS best_rank,
            0.01 * date_part('epoch', since - max(window_start))
                / greatest(86400, date_part('epoch', s.window_length)) AS staleness,
            l2_normalize(sum(embedding ORDER BY window_start, detected_rank)) AS meaning,
            string_to_array(string_agg(array_to_string(terms, ' '), ' '), ' ') AS terms,
            array_agg(ROW(terms, weight, country, region, point)) AS members
        FROM member
        GROUP BY key, above
    ), likeness AS MATERIALIZED (
        SELECT f.event_id, f.detected_rank, story.key, story.first_seen, story.best_rank, (
            SELECT round((
                -(f.embedding <#> story.meaning) - story.staleness
                + 0.1 * least(3, sum(m.weight * shared.terms) / story.weight)
                + sum(m.weight * CASE
                    WHEN m.region = f.region AND shared.terms > 1 THEN 0.1
                    WHEN m.region = f.region THEN -0.1 * shared.terms
                    WHEN m.country = f.country AND coalesce(m.region, f.region) IS NULL AND shared.terms < 2
                        THEN -0.1
                    WHEN shared.terms > 0 AND ST_DWithin(m.point, f.point, 2.5) THEN 0
                    WHEN m.country <> f.country AND NOT ST_DWithin(m.point, f.point, 30) THEN -0.5
                    WHEN m.country <> f.country OR m.region <> f.region THEN -0.2
                    ELSE 0
                END) / story.weight
            )::numeric, 6)
            FROM unnest(story.members)
                AS m (terms text[], weight float8, country integer, region integer, point geometry)
            CROSS JOIN LATERAL (
                SELECT count(*) FROM unnest(m.terms) AS term WHERE m.terms && f.terms AND term = ANY(f.terms)
            ) AS shared (terms)
        ) AS likeness
        FROM story
        JOIN fresh AS f ON story.above < f.detected_rank AND f.embedding <#> story.meaning < -0.25
        -- Without a keyword in common, nothing adds to the cosine.
        WHERE story.staleness + (f.embedding <#> story.meaning) < -0.44 OR f.terms && story.terms
        UNION ALL
        SELECT f.event_id, f.detected_rank, NULL, NULL, NULL, NULL FROM fresh AS f
    )
    -- No join on a key, here or above: fresh events have no statistics, and a nested loop would be cubic.
    SELECT DISTINCT ON (l.detected_rank)
        l.event_id, CASE WHEN l.key > 0 THEN l.key END, CASE WHEN l.key < 0 THEN -l.key END
    FROM likeness AS l
    WHERE l.likeness >= 0.45 OR l.key IS NULL
    ORDER BY l.detected_rank, l.likeness DESC NULLS LAST, l.first_seen, l.best_rank;
END
$$;

-- A pinned event follows the earlier events of its pin. The first may join a thread that has no other pin.
CREATE FUNCTION pinned_thread(id integer, likeliest integer) RETURNS integer
LANGUAGE sql STABLE AS $$
    WITH earlier AS (
        SELECT other.pin = e.pin AS same_pin, other.thread_id
        FROM event AS e, event AS other
        WHERE e.event_id = id AND (other.pin = e.pin OR other.thread_id = likeliest AND other.pin IS NOT NULL)
            AND other.detected_rank IS NOT NULL
            AND (other.window_start, other.detected_rank) < (e.window_start, e.detected_rank)
    )
    SELECT CASE WHEN count(*) = 0 THEN likeliest ELSE min(thread_id) FILTER (WHERE same_pin) END FROM earlier
$$;

-- Gives each event of a window its thread, and returns those whose thread changed.
CREATE FUNCTION link_window(s stream, since timestamptz, until timestamptz) RETURNS SETOF integer
LANGUAGE plpgsql AS $$
DECLARE
    link record;
    thread integer;
BEGIN
    FOR link IN
        SELECT e.event_id, e.pin, l.story_id, l.sibling_id
        FROM event AS e LEFT JOIN story_links(s, since, until) AS l USING (event_id)
        WHERE e.stream_id = s.stream_id AND e.method = 'stories' AND e.detected_rank IS NOT NULL
            AND e.first_reported_at >= since AND e.first_reported_at < until
        ORDER BY e.detected_rank
    LOOP
        thread := coalesce(link.story_id, (SELECT thread_id FROM event WHERE event_id = link.sibling_id));
        IF link.pin IS NOT NULL THEN
            thread := pinned_thread(link.event_id, thread);
        END IF;
        thread := coalesce(thread, link.event_id);
        RETURN QUERY
        UPDATE event SET thread_id = thread WHERE event_id = link.event_id AND thread_id IS DISTINCT FROM thread
        RETURNING event_id;
    END LOOP;
END
$$;

-- Links again from the earliest window that changed, and brings the stories up to date.
CREATE FUNCTION link_stories(of_stream integer) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    s stream;
    w record;
    changed integer[];
BEGIN
    IF tasks_left(of_stream, '{link}') = 0 THEN
        RETURN;
    END IF;
    s := lock_stream(of_stream);
    -- The events of a window that waits to be detected again are out of sight, but not gone.
    changed := ARRAY(
        SELECT e.event_id
        FROM task AS t
        CROSS JOIN window_bounds(of_stream, t.number) AS span
        CROSS JOIN LATERAL (
            SELECT event_id, detected_rank FROM event
            WHERE stream_id = of_stream AND method = 'stories'
                AND first_reported_at >= span.since AND first_reported_at < span.until
            OFFSET 0
        ) AS e
        WHERE t.stream_id = of_stream AND t.step = 'link' AND (e.detected_rank IS NOT NULL OR NOT EXISTS (
            SELECT FROM task WHERE stream_id = of_stream AND step = 'stories' AND number = t.number
        ))
    );
    FOR w IN
        SELECT window_start, window_end FROM time_window
        WHERE stream_id = of_stream
            AND number >= (SELECT min(number) FROM task WHERE stream_id = of_stream AND step = 'link')
        ORDER BY number
    LOOP
        changed := changed || ARRAY(SELECT link_window(s, w.window_start, w.window_end));
    END LOOP;
    DELETE FROM task WHERE stream_id = of_stream AND step = 'link';
    PERFORM settle_stories(of_stream, ARRAY(SELECT DISTINCT name_stories(of_stream, changed)));
    PERFORM delete_lost_events(changed);
END
$$;
