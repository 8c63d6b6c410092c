-- The posts that detection did not read, which categories and the search for posts need too.
-- A window is `all_read` until it is detected again, which follows every loss of claims and every new post.

CREATE FUNCTION unread_posts(of_stream integer, of_number bigint, at_most integer) RETURNS TABLE (
    source text, post_id text, created_at timestamptz, body text, wording text, language text,
    local_time timestamp
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    zone text := (SELECT time_zone FROM stream WHERE stream_id = of_stream);
BEGIN
    RETURN QUERY
    SELECT u.source, u.post_id, u.created_at, u.text, u.wording, u.language, u.created_at AT TIME ZONE zone
    FROM utterance AS u
    WHERE u.stream_id = of_stream AND u.created_at >= span.since AND u.created_at < span.until AND NOT EXISTS (
        -- The offset keeps this one probe of the key, however few claims the planner expects.
        SELECT FROM claim AS c WHERE (c.post_id, c.stream_id, c.source) = (u.post_id, u.stream_id, u.source)
        OFFSET 0
    )
    ORDER BY u.wording
    LIMIT at_most;
END
$$;

-- A window that waits to be prepared or counted is left for later.
CREATE FUNCTION unread_windows(of_stream integer) RETURNS TABLE (number bigint, posts bigint)
LANGUAGE sql STABLE AS $$
    SELECT w.number, (SELECT count(*) FROM unread_posts(of_stream, w.number, NULL))
    FROM time_window AS w
    WHERE w.stream_id = of_stream AND NOT w.all_read AND w.number NOT IN (
        SELECT number FROM task WHERE stream_id = of_stream AND step IN ('prepare', 'count')
    )
    ORDER BY w.number
$$;

-- Takes the window as counting does, so that no detection stores the same claims meanwhile.
CREATE FUNCTION hold_window(of_stream integer, of_number bigint) RETURNS void
LANGUAGE sql AS $$
    SELECT lock_stream(of_stream, shared => true);
    SELECT join_shards(of_stream, 'count', of_number);
$$;

CREATE FUNCTION mark_all_read(of_stream integer, of_number bigint) RETURNS void
LANGUAGE sql AS $$
    UPDATE time_window SET all_read = true WHERE stream_id = of_stream AND number = of_number AND NOT all_read
$$;
