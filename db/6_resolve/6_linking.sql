-- Linking. In one pass through time, each event joins the story that it is most likely part of, or founds
-- one. A thread is what then hangs together: by founders, by events that bridge two stories, and by
-- reviewers' pins.

-- Gives each event of a window its founder, and returns those whose links changed. A report that is surely
-- part of two stories bridges them, and so does any event that fits two which began together with like tolls.
-- An event follows another of its window only one step, so that no chain forms.
CREATE FUNCTION link_window(s stream, since timestamptz, until timestamptz) RETURNS SETOF integer
LANGUAGE plpgsql AS $$
DECLARE
    sure CONSTANT float8 := 1;  -- the log-odds that a bridge needs
    turns integer[] := link_turns(s.stream_id, since, until);
    founders integer[] := turns;
    bridges integer[] := array_fill(NULL::integer, ARRAY[cardinality(turns)]);
    follows boolean[] := array_fill(false, ARRAY[cardinality(turns)]);
    linked boolean[] := follows;
    link record;
    best record;  -- the event's likeliest link
    founder integer;
BEGIN
    IF turns = '{}' THEN
        RETURN;
    END IF;
    FOR link IN
        SELECT
            array_position(turns, f.event_id) AS turn, f.founder_id, odds, tier(e.stance) = 1 AS is_report,
            f.story_killed AS killed, f.story_began AS began,
            CASE WHEN f.same_window = 1 THEN array_position(turns, f.founder_id) END AS other_turn
        FROM link_features(s, since, turns) AS f
        CROSS JOIN round(link_odds(f)::numeric, 4) AS odds
        CROSS JOIN LATERAL (SELECT stance, pin FROM event WHERE event_id = f.event_id LIMIT 1) AS e
        WHERE odds > 0 AND (e.pin <> (SELECT pin FROM event WHERE event_id = f.founder_id)) IS NOT TRUE
        ORDER BY turn, odds DESC, f.age + f.lasting_age, f.meaning DESC, other_turn
    LOOP
        CONTINUE WHEN follows[link.other_turn];
        founder := coalesce(founders[link.other_turn], link.founder_id);
        IF NOT linked[link.turn] THEN
            linked[link.turn] := true;
            best := link;
            founders[link.turn] := founder;
            follows[link.turn] := link.other_turn IS NOT NULL AND founder <> link.founder_id;
        ELSIF founder = founders[link.turn] THEN
            follows[link.turn] := follows[link.turn] AND founder <> link.founder_id;
        ELSIF link.is_report AND link.odds > sure
            OR 4 * abs(link.killed - best.killed) <= best.killed
            AND abs(date_part('epoch', link.began - best.began)) < 2 * 86400 THEN
            bridges[link.turn] := coalesce(bridges[link.turn], founder);
        END IF;
    END LOOP;
    RETURN QUERY
    UPDATE event AS e SET founder_id = given.founder_id, bridge_id = given.bridge_id
    FROM unnest(turns, founders, bridges) AS given (event_id, founder_id, bridge_id)
    WHERE e.event_id = ANY(turns) AND e.event_id = given.event_id
        AND (e.founder_id, e.bridge_id) IS DISTINCT FROM (given.founder_id, given.bridge_id)
    RETURNING e.event_id;
END
$$;

-- What a founder's events hang on: its pin, if it has one. Pins and events draw on one sequence.
CREATE FUNCTION knot(founder integer) RETURNS integer
LANGUAGE sql STABLE AS $$ SELECT coalesce((SELECT pin FROM event WHERE event_id = founder), founder) $$;

-- Gives these events, and all that hang together with them, their threads. Returns those whose thread
-- changed.
-- A pinned event is in the thread of its pin, and two pins never meet.
CREATE FUNCTION join_threads(changed integer[]) RETURNS SETOF integer
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    ties integer[] := ARRAY(
        SELECT DISTINCT unnest(ARRAY[founder_id, bridge_id, pin]) FROM event WHERE event_id = ANY(changed)
    );
    near integer[] := changed || ARRAY(
        SELECT event_id FROM event WHERE founder_id = ANY(ties) OR pin = ANY(ties)
    );
    concerned integer[] := near || ARRAY(
        SELECT event_id FROM event
        WHERE thread_id = ANY(ARRAY(SELECT DISTINCT thread_id FROM event WHERE event_id = ANY(near)))
    );
    pins integer[] := ARRAY(SELECT DISTINCT pin FROM event WHERE event_id = ANY(concerned) AND pin IS NOT NULL);
    knots integer[] := '{}';  -- founders and pins that are tied to another
    threads integer[] := '{}';  -- the thread of each
    tie record;
    kept integer;
    other integer;
BEGIN
    FOR tie IN
        SELECT coalesce(e.pin, knot(e.founder_id)) AS own, knot(side.founder_id) AS other
        FROM event AS e, LATERAL (VALUES (e.founder_id, 1), (e.bridge_id, 2)) AS side (founder_id, strength)
        WHERE e.event_id = ANY(concerned) AND e.detected_rank IS NOT NULL AND side.founder_id IS NOT NULL
            AND (side.strength = 2 OR e.pin IS NOT NULL)
        ORDER BY side.strength, e.window_start, e.detected_rank
    LOOP
        FOREACH other IN ARRAY ARRAY[tie.own, tie.other] LOOP
            CONTINUE WHEN other = ANY(knots);
            knots := knots || other;
            threads := threads || other;
        END LOOP;
        kept := threads[array_position(knots, tie.own)];
        other := threads[array_position(knots, tie.other)];
        IF other <> ALL(pins) THEN
            threads := array_replace(threads, other, kept);
        ELSIF kept <> ALL(pins) THEN
            threads := array_replace(threads, kept, other);
        END IF;
    END LOOP;
    RETURN QUERY
    UPDATE event AS e SET thread_id = given.thread_id
    FROM (
        SELECT event_id, coalesce(threads[array_position(knots, own)], own) AS thread_id
        FROM event, coalesce(pin, knot(founder_id)) AS own
        WHERE event_id = ANY(concerned) AND detected_rank IS NOT NULL
    ) AS given
    WHERE e.event_id = given.event_id AND e.thread_id IS DISTINCT FROM given.thread_id
    RETURNING e.event_id;
END
$$;

-- Until when a change in this window can alter a link: its events are compared while their stories go on.
CREATE FUNCTION link_reach(s stream, since timestamptz, until timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE AS $$
    SELECT greatest(until, max(window_end)) + grave_horizon(s) FROM event
    WHERE founder_id = ANY(ARRAY(
        SELECT founder_id FROM event
        WHERE stream_id = s.stream_id AND method = 'stories'
            AND first_reported_at >= since AND first_reported_at < until
    ))
$$;

-- Threads the first windows that are detected, while others work on later ones. It leaves the last of each
-- run to `link_stories`, which alone looks at how far a change reaches into windows that stay as they are.
CREATE FUNCTION link_ahead(of_stream integer) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    s stream := lock_stream(of_stream, shared => true);
    due bigint;
    following bigint;
BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtext('burstmap linking'), of_stream) THEN
        RETURN;
    END IF;
    FOR due IN
        SELECT t.number FROM task AS t
        WHERE t.stream_id = of_stream AND t.step = 'link' AND NOT t.threaded AND t.number < coalesce((
            SELECT min(number) FROM task WHERE stream_id = of_stream AND step IN ('prepare', 'count', 'stories')
        ), 1::bigint << 62)
        ORDER BY t.number
    LOOP
        following := (SELECT min(number) FROM time_window WHERE stream_id = of_stream AND number > due);
        EXIT WHEN NOT EXISTS (
            SELECT FROM task
            WHERE stream_id = of_stream AND step IN ('stories', 'link') AND number = following AND NOT threaded
        );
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
    reached_before timestamptz;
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
        -- A pruned window keeps its links.
        CONTINUE WHEN NOT w.stored AND w.window_start >= reach OR w.window_start < s.frozen_before;
        reached_before := link_reach(s, w.window_start, w.window_end);
        moved := ARRAY(SELECT link_window(s, w.window_start, w.window_end));
        IF w.stored OR moved <> '{}' THEN
            reach := greatest(reach, reached_before, link_reach(s, w.window_start, w.window_end));
        END IF;
        IF NOT w.stored THEN
            changed := changed || moved;
        END IF;
    END LOOP;
    DELETE FROM task WHERE stream_id = of_stream AND step = 'link';
    changed := changed || ARRAY(SELECT join_threads(changed));
    PERFORM settle_stories(of_stream, ARRAY(SELECT DISTINCT name_stories(of_stream, changed)));
    PERFORM delete_lost_events(changed);
    IF s.told_until IS NOT NULL AND tasks_left(of_stream, '{prepare,count,stories}') = 0 THEN
        UPDATE stream SET told_until = NULL WHERE stream_id = of_stream;
    END IF;
END
$$;
