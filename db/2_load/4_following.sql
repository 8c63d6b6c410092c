-- Live feeds: how far a stream has been followed, and which of a network's notices concern it.

-- A live feed's place in its source, saved in the transaction that stores its posts.
CREATE FUNCTION advance_feed(of_stream integer, of_feed text, new_position bigint, newest timestamptz)
RETURNS void LANGUAGE sql AS $$
    UPDATE stream SET followed_until = greatest(followed_until, newest) WHERE stream_id = of_stream;
    INSERT INTO feed_cursor (stream_id, feed, position)
    SELECT of_stream, of_feed, new_position WHERE new_position IS NOT NULL
    ON CONFLICT (stream_id, feed) DO UPDATE SET position = greatest(feed_cursor.position, excluded.position);
$$;

-- Files that are loaded into a followed stream close its windows, just as the feed's own posts do.
CREATE FUNCTION overtake_feed(of_stream integer) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    reached timestamptz := (SELECT followed_until FROM stream WHERE stream_id = of_stream);
BEGIN
    IF reached IS NOT NULL THEN
        SELECT max(created_at) INTO reached FROM post WHERE stream_id = of_stream AND created_at <= now();
        PERFORM advance_feed(of_stream, NULL, NULL, reached);
    END IF;
END
$$;

-- Those of these post ids and Bluesky accounts that the stream holds, if only among its hidden posts.
CREATE FUNCTION held_subjects(of_stream integer, ids text[], accounts text[]) RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    -- An account's posts are one range of the primary key, since "0" follows "/".
    RETURN QUERY
    SELECT post_id FROM post WHERE stream_id = of_stream AND post_id = ANY(ids)
    UNION
    SELECT original_id FROM post WHERE stream_id = of_stream AND retweet AND original_id = ANY(ids)
    UNION
    SELECT did FROM unnest(accounts) AS did
    JOIN post ON post_id > 'at://' || did || '/' AND post_id < 'at://' || did || '0'
    WHERE stream_id = of_stream;
    RETURN QUERY
    SELECT subject FROM hidden_post, unnest(ARRAY[post_id, original_id, author_id, original_author_id]) AS subject
    WHERE stream_id = of_stream AND (
        post_id = ANY(ids) OR original_id = ANY(ids)
        OR author_id = ANY(accounts) OR original_author_id = ANY(accounts)
    );
END
$$;

-- Snapshots. A follower finds a few windows' events on a snapshot and without the stream's lock, so that
-- posts are stored meanwhile. The tasks stay queued until the events are stored, so a crash loses nothing.

-- Keeps the stream as it is across transactions, while it is counted, until `open_snapshot`.
CREATE FUNCTION hold_stream(of_stream integer) RETURNS void
LANGUAGE sql AS $$ SELECT pg_advisory_lock_shared(hashtext('burstmap stream'), of_stream) $$;

-- The first call of a REPEATABLE READ transaction. It lets the stream go, once it has its snapshot.
CREATE FUNCTION open_snapshot(of_stream integer)
RETURNS TABLE (method text, numbers bigint[], provisional bigint[]) LANGUAGE sql AS $$
    SELECT pg_advisory_unlock_shared(hashtext('burstmap stream'), of_stream);
    SELECT
        method, array_agg(number ORDER BY number),
        coalesce(array_agg(number) FILTER (
            WHERE window_start(window_length, time_zone, number + 1) > least(now(), followed_until)
        ), '{}')
    FROM task JOIN detector USING (stream_id) JOIN stream USING (stream_id)
    WHERE stream_id = of_stream AND step = method
    GROUP BY method
    ORDER BY method;
$$;

-- The posts of a window's events, so that those can stay which no new post touches.
CREATE FUNCTION window_evidence(of_stream integer, of_number bigint)
RETURNS TABLE (source text, post_id text, event_id integer) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    events integer[] := link_turns(of_stream, span.since, span.until);
BEGIN
    RETURN QUERY SELECT p.source, p.post_id, p.event_id FROM event_post AS p WHERE p.event_id = ANY(events);
END
$$;

-- What its events rest on: the settings, the counts, and the posts that they cite. New posts change none.
CREATE FUNCTION snapshot_basis(of_stream integer, cited text[]) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ROW(
        (SELECT to_jsonb(s) - 'followed_until' FROM stream AS s WHERE stream_id = of_stream),
        ARRAY(SELECT d FROM detector AS d WHERE stream_id = of_stream ORDER BY method),
        tasks_left(of_stream, '{prepare}'),
        (SELECT sum(xmin::text::bigint) FROM time_window WHERE stream_id = of_stream AND post_count > 0),
        (
            SELECT sum(hashtextextended(ROW(source, post_id, created_at, text)::text, 0))
            FROM posts_with_ids(of_stream, cited)
        )
    )::text;
END
$$;

-- Once the events are stored: links them, and queues again the windows that got more posts meanwhile.
CREATE FUNCTION close_snapshot(of_stream integer, methods text[], numbers bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    s stream := lock_stream(of_stream);
BEGIN
    DELETE FROM task
    WHERE stream_id = of_stream AND (step, number) IN (SELECT unnest(methods), unnest(numbers));
    PERFORM link_stories(of_stream);
    PERFORM reopen_windows(s, ARRAY(
        SELECT window_start(s.window_length, s.time_zone, number) FROM task
        WHERE stream_id = of_stream AND step = 'count'
    ));
END
$$;
