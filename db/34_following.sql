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

-- Those of these post ids and Bluesky accounts that the stream holds.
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
END
$$;
