-- Loading. The app copies a batch into two temporary tables, and one function merges it into the stream.

CREATE FUNCTION create_staging() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF to_regclass('pg_temp.incoming_post') IS NOT NULL THEN
        TRUNCATE incoming_post, incoming_mention;
        RETURN;
    END IF;
    CREATE TEMPORARY TABLE incoming_post (
        source text COLLATE "C", post_id text COLLATE "C", created_at timestamptz, text text, author text,
        url text, declared_language text, retweet boolean, lon double precision, lat double precision,
        author_id text, original_id text, original_author_id text, edited_at timestamptz,
        n integer, language text, terms text, said_length integer, excluded text, p_report real,
        p_incident real
    ) ON COMMIT DELETE ROWS;
    CREATE TEMPORARY TABLE incoming_mention (
        n integer, start_offset integer, end_offset integer, place_id integer, demonym boolean, name text,
        backed boolean, prior real
    ) ON COMMIT DELETE ROWS;
END
$$;

-- Of two records of one post, the one with the lower value is kept: the fuller text, then the one with a
-- point, then the one with an author. The rest only makes the choice independent of load order.
CREATE FUNCTION preference(
    body text, lon double precision, lat double precision, author text, created_at timestamptz, url text,
    language text, retweet boolean
) RETURNS bytea LANGUAGE sql STABLE AS $$
    SELECT int4send(2147483647 - length(body)) || boolsend(lon IS NULL) || boolsend(author IS NULL)
        || timestamptz_send(created_at)
        || textsend(ROW(NOT retweet, url, language, author, lon, lat, body)::text)
$$;

CREATE FUNCTION insert_incoming(of_stream integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    inserted integer;
BEGIN
    -- A geotag stands in where the text names no place.
    INSERT INTO incoming_mention
    SELECT n, -1, -1, place_id, false, NULL, true, 1
    FROM incoming_post, place_at(ST_Point(lon, lat, 4326)) AS place_id
    WHERE lon IS NOT NULL AND excluded IS NULL AND place_id IS NOT NULL
        AND n NOT IN (SELECT n FROM incoming_mention WHERE NOT demonym);

    INSERT INTO mention (
        stream_id, post_id, source, start_offset, end_offset, created_at, place_id, own_place_id, name,
        demonym, backed, prior, set_aside
    )
    SELECT of_stream, post_id, source, start_offset, end_offset, created_at, place_id, place_id, name,
        demonym, backed, prior, excluded IS NOT NULL
    FROM incoming_mention JOIN incoming_post USING (n);

    INSERT INTO post (
        stream_id, post_id, source, created_at, text, author, url, language, retweet, lon, lat, terms,
        excluded, declared_language, said_length, p_report, p_incident, author_id, original_id,
        original_author_id, edited_at
    )
    SELECT of_stream, post_id, source, created_at, text, author, url, language, retweet, lon, lat, terms,
        excluded, declared_language, said_length, p_report, p_incident, author_id, original_id,
        original_author_id, edited_at
    FROM incoming_post;
    GET DIAGNOSTICS inserted = ROW_COUNT;
    RETURN inserted;
END
$$;

-- `prepared_by` is the stream's row as the loader knew it.
-- `clashing` counts the duplicates that share an id with a post of another time and another text.
CREATE FUNCTION merge_incoming(
    of_stream integer, prepared_by jsonb,
    OUT loaded integer, OUT duplicate integer, OUT clashing integer, OUT removed integer, OUT frozen integer,
    OUT set_aside jsonb
) LANGUAGE plpgsql AS $$
DECLARE
    s stream := lock_stream(of_stream);
    ids text[];
    rivals record;
    successors integer[] := '{}';
BEGIN
    IF jsonb_populate_record(s, prepared_by) IS DISTINCT FROM s THEN
        RAISE EXCEPTION 'Another command changed the settings of stream "%" during this load. '
            'Run it again.', s.name;
    END IF;

    DELETE FROM incoming_post WHERE created_at < s.frozen_before AND s.frozen_before IS NOT NULL;
    GET DIAGNOSTICS frozen = ROW_COUNT;
    removed := 0;
    IF EXISTS (SELECT FROM tombstone) THEN
        DELETE FROM incoming_post AS i
        WHERE EXISTS (
            SELECT FROM tombstone AS t
            WHERE t.digest IN (
                post_digest(i.post_id), author_digest(i.author), author_digest(account_of(i.post_id))
            )
                AND t.stream_id IN (0, of_stream) AND t.source IN ('', i.source)
        );
        GET DIAGNOSTICS removed = ROW_COUNT;
    END IF;

    -- Most batches are all new, and cost one probe of the index here.
    SELECT array_agg(post_id) INTO ids FROM incoming_post;
    ids := ARRAY(SELECT post_id FROM post WHERE stream_id = of_stream AND post_id = ANY(ids))
        || ARRAY(SELECT post_id FROM incoming_post GROUP BY post_id HAVING count(*) > 1);
    duplicate := 0;
    clashing := 0;
    IF ids <> '{}' THEN
        WITH stored AS MATERIALIZED (
            SELECT * FROM post WHERE stream_id = of_stream AND post_id = ANY(ids)
        ), contender AS (
            SELECT -1 AS n, source, post_id, created_at, text, lon, lat, author, url, declared_language, retweet
            FROM stored
            UNION ALL
            SELECT n, source, post_id, created_at, text, lon, lat, author, url, declared_language, retweet
            FROM incoming_post
        ), ranked AS (
            SELECT
                n, created_at, row_number() OVER best AS standing, first_value(n) OVER best AS winner,
                created_at <> first_value(created_at) OVER best
                    AND left(text, 20) <> left(first_value(text) OVER best, 20) AS clashes
            FROM contender
            WINDOW best AS (
                PARTITION BY post_id, source
                ORDER BY created_at < s.frozen_before DESC,
                    preference(text, lon, lat, author, created_at, url, declared_language, retweet), n
            )
        )
        SELECT
            count(*) AS losers, count(*) FILTER (WHERE clashes) AS clashes,
            array_agg(n) FILTER (WHERE n >= 0) AS incoming,
            array_agg(created_at) FILTER (WHERE n < 0) AS instants,
            array_agg(winner) FILTER (WHERE n < 0) AS successors
        INTO rivals FROM ranked WHERE standing > 1;

        duplicate := rivals.losers;
        clashing := rivals.clashes;
        DELETE FROM incoming_post WHERE n IN (SELECT unnest(rivals.incoming));
        successors := coalesce(rivals.successors, '{}');
        PERFORM delete_posts(of_stream, source, array_agg(post_id))
        FROM incoming_post WHERE n IN (SELECT unnest(successors)) GROUP BY source;
        PERFORM reopen_windows(s, rivals.instants);
    END IF;

    SELECT coalesce(jsonb_object_agg(excluded, posts), '{}') INTO set_aside
    FROM (
        SELECT excluded, count(*) AS posts FROM incoming_post
        WHERE excluded IS NOT NULL AND n NOT IN (SELECT unnest(successors))
        GROUP BY excluded
    ) AS tally;
    loaded := insert_incoming(of_stream) - cardinality(successors);
    PERFORM reopen_windows(s, ARRAY(SELECT created_at FROM incoming_post));
END
$$;

-- Stored posts have been prepared again, under new settings or a new gazetteer.
CREATE FUNCTION replace_with_incoming(of_stream integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM delete_posts(of_stream, source, array_agg(post_id)) FROM incoming_post GROUP BY source;
    PERFORM insert_incoming(of_stream);
END
$$;

CREATE FUNCTION stored_posts(of_stream integer, of_number bigint) RETURNS TABLE (
    source text, post_id text, created_at timestamptz, body text, author text, url text, language text,
    retweet boolean, lon double precision, lat double precision, author_id text, original_id text,
    original_author_id text, edited_at timestamptz
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT p.source, p.post_id, p.created_at, p.text, p.author, p.url, p.declared_language, p.retweet,
        p.lon, p.lat, p.author_id, p.original_id, p.original_author_id, p.edited_at
    FROM post AS p
    WHERE p.stream_id = of_stream AND p.created_at >= span.since AND p.created_at < span.until;
END
$$;

-- Detection follows a load at once, before autovacuum has told the planner what is there.
CREATE FUNCTION refresh_statistics(loaded bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF loaded > (SELECT greatest(1000, reltuples / 10) FROM pg_class WHERE oid = 'post'::regclass) THEN
        ANALYZE (SKIP_LOCKED) post (stream_id, created_at, excluded),
            mention (stream_id, created_at, place_id), time_window (stream_id, number);
    END IF;
END
$$;
