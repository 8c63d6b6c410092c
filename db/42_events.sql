-- Storing a window's events, whichever method found them.

CREATE FUNCTION delete_events(ids integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM event_post WHERE event_id = ANY(ids);
    DELETE FROM event_place WHERE event_id = ANY(ids);
    DELETE FROM event_embedding WHERE event_id = ANY(ids);
    DELETE FROM event WHERE event_id = ANY(ids);
END
$$;

-- Dismissed events give up their rank, so that a top five stays five long.
CREATE FUNCTION rank_window(of_stream integer, of_method text, since timestamptz, until timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE event SET rank = ranked.rank
    FROM (
        SELECT
            event_id,
            CASE WHEN shown THEN row_number() OVER (PARTITION BY shown ORDER BY detected_rank) END AS rank
        FROM event, LATERAL (SELECT detected_rank IS NOT NULL AND NOT dismissed) AS s (shown)
        WHERE stream_id = of_stream AND method = of_method AND first_reported_at >= since
            AND first_reported_at < until
    ) AS ranked
    WHERE event.event_id = ranked.event_id AND event.rank IS DISTINCT FROM ranked.rank
        AND stream_id = of_stream AND method = of_method AND first_reported_at >= since
        AND first_reported_at < until;
END
$$;

-- An event as the app hands it over. `places` holds [place_id, role, support] triples.
CREATE TYPE detected_event AS (  -- noqa: disable=LT01
    rank integer,
    score double precision,
    place_id integer,
    place_confidence double precision,
    first_reported_at timestamptz,
    terms text[],
    keywords text[],
    synopsis text,
    synopsis_source text,
    synopsis_post_id text,
    voice_count integer,
    sources text[],
    post_ids text[],
    places jsonb,
    embedding text
);  -- noqa: enable=LT01

-- The id of each event, in order of rank. An event keeps the id of a former one when each is the other's
-- best match, and they share at least half the posts of the smaller. No post is in two of `detected`.
CREATE FUNCTION event_ids(former integer[], detected detected_event[]) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    kept jsonb := '{}';
BEGIN
    IF former <> '{}' THEN
        WITH evidence AS MATERIALIZED (
            SELECT event_id, source, post_id, count(*) OVER (PARTITION BY event_id) AS size
            FROM event_post WHERE event_id = ANY(former)
        ), both_sides AS (
            -- Grouped and not joined: the planner takes either side for a few rows, and would nest the loops.
            SELECT
                min(rank) AS rank, min(size) FILTER (WHERE rank IS NOT NULL) AS size,
                array_agg(event_id) FILTER (WHERE rank IS NULL) AS former_ids,
                array_agg(size) FILTER (WHERE rank IS NULL) AS former_sizes
            FROM (
                SELECT source, post_id, size, event_id, NULL::integer AS rank FROM evidence
                UNION ALL
                SELECT unnest(d.sources), unnest(d.post_ids), cardinality(d.post_ids), NULL, d.rank
                FROM unnest(detected) AS d
            ) AS either
            GROUP BY post_id, source
        ), overlap AS (
            SELECT
                b.rank, f.event_id,
                row_number() OVER (PARTITION BY b.rank ORDER BY count(*) DESC, f.event_id) AS for_new,
                row_number() OVER (PARTITION BY f.event_id ORDER BY count(*) DESC, b.rank) AS for_former
            FROM both_sides AS b, unnest(b.former_ids, b.former_sizes) AS f (event_id, size)
            WHERE b.rank IS NOT NULL
            GROUP BY b.rank, f.event_id
            HAVING 2 * count(*) >= least(min(f.size), min(b.size))
        )
        SELECT jsonb_object_agg(rank, event_id) INTO kept FROM overlap WHERE for_new = 1 AND for_former = 1;
    END IF;
    RETURN ARRAY(
        SELECT coalesce((kept ->> rank::text)::integer, nextval('event_event_id_seq')::integer)
        FROM generate_series(1, cardinality(detected)) AS rank
    );
END
$$;

-- Replaces a window's events with `payload`, an array of `detected_event` in order of rank.
CREATE FUNCTION store_events(of_stream integer, of_method text, of_number bigint, payload jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    detected detected_event[] := ARRAY(
        SELECT d FROM jsonb_populate_recordset(NULL::detected_event, payload) AS d
    );
    former integer[] := ARRAY(
        SELECT event_id FROM event
        WHERE stream_id = of_stream AND method = of_method
            AND first_reported_at >= span.since AND first_reported_at < span.until
        ORDER BY event_id
        FOR UPDATE
    );
    ids integer[] := event_ids(former, detected);
    gone integer[] := ARRAY(SELECT unnest(former) EXCEPT SELECT unnest(ids));
    still integer[] := ARRAY(SELECT unnest(former) INTERSECT SELECT unnest(ids));
BEGIN
    IF former <> '{}' THEN
        -- A reviewed event that is gone stays out of sight with its review, and may be found again.
        UPDATE event SET detected_rank = NULL WHERE event_id = ANY(gone) AND reviewed_at IS NOT NULL;
        PERFORM delete_events(
            ARRAY(SELECT event_id FROM event WHERE event_id = ANY(gone) AND reviewed_at IS NULL)
        );
        DELETE FROM event_post WHERE event_id = ANY(still);
        DELETE FROM event_place WHERE event_id = ANY(still);
    END IF;

    INSERT INTO event AS e (
        event_id, stream_id, method, window_start, window_end, first_reported_at, detected_rank, rank, score,
        story_id, detected_place_id, place_id, place_confidence, geom, terms, keywords, synopsis,
        synopsis_source, synopsis_post_id, post_count, voice_count
    )
    SELECT
        ids[d.rank], of_stream, of_method, span.since, span.until, d.first_reported_at, d.rank, d.rank,
        d.score, CASE WHEN d.embedding IS NOT NULL THEN ids[d.rank] END,
        d.place_id, d.place_id, d.place_confidence,
        (SELECT geom FROM place WHERE place_id = d.place_id), d.terms, d.keywords, d.synopsis,
        d.synopsis_source, d.synopsis_post_id, cardinality(d.post_ids), d.voice_count
    FROM unnest(detected) AS d
    ON CONFLICT (event_id) DO UPDATE SET
        (
            window_start, window_end, first_reported_at, detected_rank,
            score, detected_place_id, place_confidence, terms, keywords,
            synopsis, synopsis_source, synopsis_post_id, post_count, voice_count
        ) = (
            excluded.window_start, excluded.window_end, excluded.first_reported_at, excluded.rank,
            excluded.score, excluded.place_id, excluded.place_confidence, excluded.terms, excluded.keywords,
            excluded.synopsis, excluded.synopsis_source, excluded.synopsis_post_id, excluded.post_count,
            excluded.voice_count
        ),
        place_id = coalesce(e.corrected_place_id, excluded.place_id),
        geom = CASE WHEN e.corrected_place_id IS NULL THEN excluded.geom ELSE e.geom END;

    INSERT INTO event_post (stream_id, post_id, source, event_id)
    SELECT of_stream, unnest(d.post_ids), unnest(d.sources), ids[d.rank] FROM unnest(detected) AS d;

    INSERT INTO event_place (event_id, place_id, role, support)
    SELECT ids[d.rank], (p ->> 0)::integer, p ->> 1, (p ->> 2)::double precision
    FROM unnest(detected) AS d, jsonb_array_elements(d.places) AS p;

    INSERT INTO event_embedding AS e (event_id, embedding)
    SELECT ids[d.rank], d.embedding::vector FROM unnest(detected) AS d WHERE d.embedding IS NOT NULL
    ON CONFLICT (event_id) DO UPDATE SET embedding = excluded.embedding
    WHERE e.embedding <> excluded.embedding;

    IF former <> '{}' THEN
        PERFORM rank_window(of_stream, of_method, span.since, span.until);
    END IF;
    IF of_method = 'stories' THEN
        INSERT INTO task (stream_id, step, number) VALUES (of_stream, 'link', of_number)
        ON CONFLICT DO NOTHING;
    END IF;
    PERFORM pg_notify('burstmap_events', json_build_object(
        'event_id', id, 'stream', s.name, 'method', of_method, 'window_start', span.since
    )::text)
    FROM stream AS s, unnest(ids) AS id
    WHERE s.stream_id = of_stream AND id <> ALL(still);
END
$$;
