-- The work that is left, and the lock that orders it.
--
-- Whatever changes a stream's posts or settings takes its lock exclusively; work on a window shares it.
-- So a task sees one state of the stream from start to end, and a change queues the tasks that it outdates
-- in its own transaction. A task is claimed, done and deleted in one transaction too: if its worker dies,
-- it is simply there again.

CREATE FUNCTION lock_stream(of_stream integer, shared boolean DEFAULT false) RETURNS stream
LANGUAGE plpgsql AS $$
DECLARE
    locked stream;
BEGIN
    IF shared THEN
        PERFORM pg_advisory_xact_lock_shared(hashtext('burstmap stream'), of_stream);
    ELSE
        PERFORM pg_advisory_xact_lock(hashtext('burstmap stream'), of_stream);
    END IF;
    SELECT * INTO locked FROM stream WHERE stream_id = of_stream;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'The stream was dropped while this command was using it.';
    END IF;
    RETURN locked;
END
$$;

CREATE FUNCTION queue_all_windows(of_stream integer, of_step text) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO task (stream_id, step, number)
    SELECT stream_id, of_step, number
    FROM time_window JOIN stream USING (stream_id)
    WHERE stream_id = of_stream AND window_start >= coalesce(frozen_before, '-infinity')
    ON CONFLICT DO NOTHING
$$;

-- Posts came or went at these times. Their windows are counted again; those and the windows whose history
-- they belong to are detected again.
CREATE FUNCTION reopen_windows(s stream, instants timestamptz[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    instant timestamptz;
    until timestamptz := coalesce(s.frozen_before, '-infinity');
    touched bigint[] := '{}';
BEGIN
    FOR instant IN SELECT DISTINCT unnest(instants) ORDER BY 1 LOOP
        CONTINUE WHEN instant < until;
        touched := touched || window_number(s.window_length, s.time_zone, instant);
        until := window_start(s.window_length, s.time_zone, touched[cardinality(touched)] + 1);
    END LOOP;

    INSERT INTO time_window (stream_id, number, window_start, window_end)
    SELECT s.stream_id, n, window_start(s.window_length, s.time_zone, n),
        window_start(s.window_length, s.time_zone, n + 1)
    FROM unnest(touched) AS n
    WHERE NOT EXISTS (SELECT FROM time_window WHERE stream_id = s.stream_id AND number = n)
    ORDER BY n;

    INSERT INTO task (stream_id, step, number)
    SELECT s.stream_id, 'count', n FROM unnest(touched) AS n
    UNION
    SELECT s.stream_id, d.method, affected.number
    FROM unnest(touched) AS n
    CROSS JOIN LATERAL (
        SELECT number FROM time_window
        WHERE stream_id = s.stream_id AND number BETWEEN n AND n + 3 * s.history
        ORDER BY number
        LIMIT s.history + 1
    ) AS affected
    JOIN detector AS d ON d.stream_id = s.stream_id
    UNION
    SELECT s.stream_id, d.method, w.number
    FROM time_window AS w
    JOIN detector AS d ON d.stream_id = s.stream_id AND d.method = 'stories'
    WHERE w.stream_id = s.stream_id AND w.number = ANY(ARRAY(
        SELECT n + step FROM unnest(touched) AS n, unnest(same_hour_steps(s.window_length)) AS step
    ))
    ON CONFLICT DO NOTHING;
END
$$;

-- On a cluster the shards commit a moment after the coordinator, but before its locks are let go. So a task
-- waits for the one that wrote its window's mentions. Other windows have other rows, and need not take turns.
CREATE FUNCTION join_shards(of_stream integer, of_step text, of_number bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    window_key bigint := hashtextextended(format('burstmap window %s %s', of_stream, of_number), 0);
BEGIN
    IF of_step IN ('prepare', 'count') THEN
        PERFORM pg_advisory_xact_lock(window_key);
    ELSE
        PERFORM pg_advisory_xact_lock_shared(window_key);
    END IF;
    PERFORM set_config('citus.enable_deadlock_prevention', 'off', true);
END
$$;

-- The last window that may be worked on together with this one. Small windows share the cost of a
-- transaction, and their posts fill the reader's batches.
CREATE FUNCTION last_companion(s stream, first bigint, most_windows integer) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
    most_posts CONSTANT integer := 16000;
    since timestamptz := window_start(s.window_length, s.time_zone, first);
    until timestamptz := window_start(s.window_length, s.time_zone, first + most_windows);
    full_at timestamptz;
BEGIN
    SELECT created_at INTO full_at FROM post
    WHERE stream_id = s.stream_id AND created_at >= since AND created_at < until
    ORDER BY created_at
    LIMIT 1 OFFSET most_posts;
    RETURN window_number(s.window_length, s.time_zone, coalesce(full_at, until)) - 1;
END
$$;

-- Takes the next tasks of one step, at `most` so many, that wait on no other and that nobody holds. Steps are
-- tried in the order given.
CREATE FUNCTION claim_tasks(
    of_stream integer, steps text[], most integer, OUT step text, OUT numbers bigint[]
) LANGUAGE plpgsql AS $$
DECLARE
    s stream := lock_stream(of_stream, shared => true);
    blocked_from bigint := 1::bigint << 62;
    first bigint;
    last bigint;
BEGIN
    FOREACH step IN ARRAY steps LOOP
        SELECT t.number INTO first FROM task AS t
        WHERE t.stream_id = of_stream AND t.step = claim_tasks.step AND t.number < blocked_from
        ORDER BY t.number
        LIMIT 1
        FOR UPDATE SKIP LOCKED;
        IF FOUND THEN
            last := CASE WHEN most > 1 THEN last_companion(s, first, most) END;
            last := least(greatest(first, last), blocked_from - 1);
            numbers := ARRAY(
                SELECT t.number FROM task AS t
                WHERE t.stream_id = of_stream AND t.step = claim_tasks.step AND t.number BETWEEN first AND last
                ORDER BY t.number
                FOR UPDATE SKIP LOCKED
            );
            DELETE FROM task AS t
            WHERE t.stream_id = of_stream AND t.step = claim_tasks.step AND t.number = ANY(numbers);
            PERFORM join_shards(of_stream, step, number) FROM unnest(numbers) AS number;
            -- A commit that a crash loses leaves its task in the queue, so none need wait for the disk.
            IF NOT is_distributed() THEN
                SET LOCAL synchronous_commit = off;
            END IF;
            RETURN;
        END IF;
        IF step IN ('prepare', 'count') THEN
            blocked_from := least(blocked_from, (
                SELECT min(t.number) FROM task AS t WHERE t.stream_id = of_stream AND t.step = claim_tasks.step
            ));
        END IF;
    END LOOP;
END
$$;

CREATE FUNCTION tasks_left(of_stream integer, steps text[]) RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT count(*)::integer FROM task WHERE stream_id = of_stream AND step = ANY(steps)
$$;

CREATE FUNCTION workload(of_stream integer, steps text[]) RETURNS TABLE (tasks bigint, posts bigint)
LANGUAGE sql STABLE AS $$
    SELECT count(*), coalesce(sum(w.post_count), 0)
    FROM task LEFT JOIN time_window AS w USING (stream_id, number)
    WHERE stream_id = of_stream AND step = ANY(steps)
$$;
