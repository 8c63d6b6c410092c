-- Linking. In one pass through time, each event joins the thread that it most likely continues, or opens one.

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
    e record;
    thread integer;
BEGIN
    FOR e IN SELECT * FROM link_neighbours(s, since, until) LOOP
        thread := NULL;
        IF e.neighbours <> '{}' THEN
            SELECT f.thread_id INTO thread
            FROM link_features(e.event_id, e.neighbours, since - link_horizon(s)) AS f,
                round(link_odds(f)::numeric, 4) AS odds
            WHERE odds > 0
            ORDER BY odds DESC, f.closeness
            LIMIT 1;
        END IF;
        IF e.pin IS NOT NULL THEN
            thread := pinned_thread(e.event_id, thread);
        END IF;
        thread := coalesce(thread, e.event_id);
        IF thread IS DISTINCT FROM e.thread_id THEN
            UPDATE event SET thread_id = thread WHERE event_id = e.event_id;
            RETURN NEXT e.event_id;
        END IF;
    END LOOP;
END
$$;

-- Threads the first windows that are detected, while others work on later ones. It leaves the last of each
-- run to `link_stories`, which alone looks at how far a change reaches into windows that stay as they are.
CREATE FUNCTION link_ahead(of_stream integer) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    s stream := lock_stream(of_stream, shared => true);
    due bigint;
BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtext('burstmap linking'), of_stream) THEN
        RETURN;
    END IF;
    LOOP
        SELECT t.number INTO due
        FROM (
            SELECT min(number) FROM task WHERE stream_id = of_stream AND step = 'link' AND NOT threaded
        ) AS t (number)
        WHERE NOT EXISTS (
            SELECT FROM task
            WHERE stream_id = of_stream AND step IN ('prepare', 'count', 'stories') AND number <= t.number
        ) AND EXISTS (
            SELECT FROM task
            WHERE stream_id = of_stream AND step IN ('stories', 'link') AND NOT threaded AND number = (
                SELECT min(number) FROM time_window WHERE stream_id = of_stream AND number > t.number
            )
        );
        EXIT WHEN due IS NULL;
        PERFORM link_window(s, since, until) FROM window_bounds(of_stream, due);
        UPDATE task SET threaded = true WHERE stream_id = of_stream AND step = 'link' AND number = due;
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
    moved integer[];
    reach timestamptz;
    pinned boolean;
BEGIN
    IF tasks_left(of_stream, '{link}') = 0 THEN
        RETURN;
    END IF;
    s := lock_stream(of_stream);
    pinned := EXISTS (SELECT FROM event WHERE pin IS NOT NULL AND stream_id = of_stream);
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
        -- A window that has lost its last post has a task, but no row.
        SELECT
            window_start(s.window_length, s.time_zone, number) AS window_start,
            window_start(s.window_length, s.time_zone, number + 1) AS window_end, bool_or(stored) AS stored
        FROM (
            SELECT number, true AS stored FROM task WHERE stream_id = of_stream AND step = 'link' AND NOT threaded
            UNION ALL
            SELECT number, false FROM time_window
            WHERE stream_id = of_stream AND number >= (
                SELECT min(number) FROM task WHERE stream_id = of_stream AND step = 'link' AND NOT threaded
            )
        ) AS either
        GROUP BY number
        ORDER BY number
    LOOP
        -- A change reaches no further than linking looks back, but for a reviewer's pin.
        CONTINUE WHEN NOT (w.stored OR pinned) AND w.window_start >= reach;
        moved := ARRAY(SELECT link_window(s, w.window_start, w.window_end));
        IF w.stored OR moved <> '{}' THEN
            reach := w.window_end + link_horizon(s);
        END IF;
        IF NOT w.stored THEN
            changed := changed || moved;
        END IF;
    END LOOP;
    DELETE FROM task WHERE stream_id = of_stream AND step = 'link';
    PERFORM settle_stories(of_stream, ARRAY(SELECT DISTINCT name_stories(of_stream, changed)));
    PERFORM delete_lost_events(changed);
END
$$;
