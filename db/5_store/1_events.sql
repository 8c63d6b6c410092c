-- Storing a window's events, whichever method found them.

CREATE FUNCTION delete_events(ids integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF ids <> '{}' THEN
        DELETE FROM event_post WHERE event_id = ANY(ids);
        DELETE FROM event WHERE event_id = ANY(ids);
    END IF;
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

-- An event as the app hands it over. `places` holds [place_id, role, support] triples, `voices` and `stances`
-- one for each post, and `claims` rows of toll_claim. If it has no place_id, its site is agreed by the votes.
CREATE TYPE detected_event AS (  -- noqa: disable=LT01
    rank integer,
    score double precision,
    place_id integer,
    place_confidence double precision,
    first_reported_at timestamptz,
    last_reported_at timestamptz,
    type text,
    language text,
    terms text[],
    keywords text[],
    synopsis text,
    synopsis_source text,
    synopsis_post_id text,
    sources text[],
    post_ids text[],
    voices bigint[],
    places jsonb,
    claims jsonb,
    embedding text,
    words text,
    stance text,
    stances text[],
    occurred_on date,
    is_article boolean,
    voted_places integer[],
    votes float8[]
);

-- A former event and a detected one that share posts.
CREATE TYPE event_match AS (
    rank integer,
    event_id integer,
    same boolean,  -- they are one event, which keeps its id and review
    parent boolean,  -- no former event gave the detected one more posts
    successor boolean  -- no detected event took more of the former one's posts
);  -- noqa: enable=LT01

-- Two events are the same when each is the other's best match, and they share half the posts of the smaller.
-- A dismissal covers what the reviewer saw: an event of up to three times that size, or of the same meaning.
-- No post is in two of `detected`.
CREATE FUNCTION event_matches(former integer[], detected detected_event[]) RETURNS SETOF event_match
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    WITH evidence AS MATERIALIZED (
        SELECT event_id, source, post_id FROM event_post WHERE event_id = ANY(former)
    ), both_sides AS (
        -- Grouped and not joined: the planner takes either side for a few rows, and would nest the loops.
        SELECT min(rank) AS rank, array_agg(event_id) FILTER (WHERE rank IS NULL) AS former_ids
        FROM (
            SELECT source, post_id, event_id, NULL::integer AS rank FROM evidence
            UNION ALL
            SELECT unnest(d.sources), unnest(d.post_ids), NULL, d.rank FROM unnest(detected) AS d
        ) AS either
        GROUP BY post_id, source
    ), overlap AS MATERIALIZED (
        SELECT rank, event_id, count(*) AS shared FROM both_sides, unnest(former_ids) AS event_id
        WHERE rank IS NOT NULL
        GROUP BY rank, event_id
    ), judged AS (
        SELECT
            o.*, e.offcut, (e.reviewed_at IS NOT NULL OR e.pin IS NOT NULL) AND NOT e.dismissed AS corrected,
            2 * o.shared >= least(e.post_count, d.size) AND (
                NOT e.dismissed
                OR 3 * sum(least(e.dismissed_posts, e.post_count)) FILTER (WHERE e.dismissed)
                    OVER (PARTITION BY o.rank) >= d.size
                OR EXISTS (
                    SELECT FROM event_embedding AS v
                    WHERE v.event_id = o.event_id AND v.dismissed_embedding <#> d.embedding::vector < -0.9
                )
            ) AS fits
        FROM overlap AS o
        CROSS JOIN LATERAL (SELECT * FROM event WHERE event.event_id = o.event_id LIMIT 1) AS e
        CROSS JOIN LATERAL (
            SELECT cardinality((detected[o.rank]).post_ids), (detected[o.rank]).embedding
        ) AS d (size, embedding)
    )
    SELECT
        rank, event_id,
        fits
        AND row_number() OVER (
            PARTITION BY rank ORDER BY fits DESC, corrected DESC, offcut, shared DESC, event_id
        ) = 1
        AND row_number() OVER (PARTITION BY event_id ORDER BY fits DESC, shared DESC, rank) = 1,
        row_number() OVER (PARTITION BY rank ORDER BY shared DESC, event_id) = 1,
        row_number() OVER (PARTITION BY event_id ORDER BY shared DESC, rank) = 1
    FROM judged;
END
$$;

-- Deletes those of these events that are no longer found. A reviewed one stays out of sight with its review,
-- and may be found again. So does a pinned one, while the windows are cut otherwise than when it was pinned.
CREATE FUNCTION delete_lost_events(ids integer[]) RETURNS void
LANGUAGE sql AS $$
    SELECT delete_events(ARRAY(
        SELECT event_id FROM event
        WHERE event_id = ANY(ids) AND detected_rank IS NULL AND (
            offcut OR reviewed_at IS NULL
            AND (pin IS NULL OR (window_start, window_end) = (reviewed_since, reviewed_until))
        )
    ))
$$;

-- The event with its site. The places that its posts name beside that are secondary.
CREATE FUNCTION with_site(d detected_event) RETURNS detected_event
LANGUAGE plpgsql STABLE AS $$
DECLARE
    agreed record;
    sites integer[];
BEGIN
    IF d.place_id IS NOT NULL OR coalesce(d.votes, '{}') = '{}' THEN
        RETURN d;
    END IF;
    agreed := agreed_site(
        d.voted_places, d.votes, (SELECT site_share FROM burstmap.event_types WHERE type = d.type)
    );
    sites := agreed.site || agreed.rivals;
    d.place_id := agreed.site;
    d.place_confidence := round((d.place_confidence * agreed.agreement)::numeric, 3);
    d.places := (
        SELECT jsonb_agg(told)
        FROM (
            SELECT jsonb_build_array(site, 'main', round(
                sum(v.weight::numeric * (site = ANY(p.path))::integer) / sum(v.weight::numeric), 3
            ))
            FROM unnest(sites) AS site, unnest(d.voted_places, d.votes) AS v (place_id, weight),
                LATERAL (SELECT path FROM place WHERE place_id = v.place_id LIMIT 1) AS p
            GROUP BY site
            UNION ALL
            SELECT named FROM jsonb_array_elements(d.places) AS named
            WHERE NOT sites && (SELECT path FROM place WHERE place_id = (named ->> 0)::integer)
                AND (named ->> 0)::integer NOT IN (SELECT unnest(path) FROM place WHERE place_id = d.place_id)
        ) AS either (told)
    );
    RETURN d;
END
$$;

-- Replaces a window's events with `payload`, an array of `detected_event` in order of rank. Those that are
-- `settled` stay, and are ranked among the others by their scores.
CREATE FUNCTION store_events(
    of_stream integer, of_method text, of_number bigint, payload jsonb, settled integer[] DEFAULT '{}'
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    detected detected_event[] := ARRAY(
        SELECT with_site(d) FROM jsonb_populate_recordset(NULL::detected_event, payload) AS d
    );
    former integer[] := ARRAY(
        SELECT event_id FROM event
        WHERE stream_id = of_stream AND method = of_method
            AND first_reported_at >= span.since AND first_reported_at < span.until AND event_id <> ALL(settled)
        ORDER BY event_id
        FOR NO KEY UPDATE
    );
    kin event_match[];
    kept jsonb;
    ids integer[];
    still integer[];
    gone integer[];
    trusted boolean;
BEGIN
    IF of_method = 'stories' THEN
        INSERT INTO task (stream_id, step, number) VALUES (of_stream, 'link', of_number)
        ON CONFLICT (stream_id, step, number) DO UPDATE SET threaded = false;
    END IF;
    IF cardinality(detected) + cardinality(former) = 0 THEN
        RETURN;
    END IF;
    kin := CASE WHEN former <> '{}' THEN ARRAY(SELECT event_matches(former, detected)) END;
    kept := (SELECT jsonb_object_agg(rank, event_id) FROM unnest(kin) WHERE same);
    ids := ARRAY(
        SELECT coalesce((kept ->> rank::text)::integer, nextval('event_event_id_seq')::integer)
        FROM generate_series(1, cardinality(detected)) AS rank
    );
    still := ARRAY(SELECT event_id FROM unnest(kin) WHERE same);
    gone := ARRAY(SELECT unnest(former) EXCEPT SELECT unnest(still));
    trusted := is_trusted(of_stream);
    IF former <> '{}' THEN
        UPDATE event SET detected_rank = NULL, rank = NULL WHERE event_id = ANY(gone);
        DELETE FROM event_post WHERE event_id = ANY(still);
        DELETE FROM event_place WHERE event_id = ANY(still);
        DELETE FROM toll_claim WHERE event_id = ANY(still);
    END IF;

    INSERT INTO event AS e (
        event_id, stream_id, method, window_start, window_end, first_reported_at, last_reported_at,
        detected_rank, rank, score, detected_type, detected_place_id, place_id, place_confidence, geom, terms,
        keywords, synopsis, synopsis_source, synopsis_post_id, post_count, voice_count, language, stance,
        status, detected_date, is_article
    )
    SELECT
        ids[d.rank], of_stream, of_method, span.since, span.until, d.first_reported_at,
        greatest(d.first_reported_at, d.last_reported_at), d.rank, d.rank, d.score, d.type, d.place_id,
        d.place_id, d.place_confidence, (SELECT geom FROM place WHERE place_id = d.place_id), d.terms,
        d.keywords, d.synopsis, d.synopsis_source, d.synopsis_post_id, cardinality(d.post_ids), t.voice_count,
        d.language, d.stance, t.status, d.occurred_on, d.is_article
    FROM unnest(detected) AS d LEFT JOIN tally_voices(d.voices, d.stances, trusted) AS t ON true
    ON CONFLICT (event_id) DO UPDATE SET
        (
            window_start, window_end, first_reported_at, last_reported_at, detected_rank, score,
            detected_type, detected_place_id, place_confidence, terms, keywords, synopsis, synopsis_source,
            synopsis_post_id, post_count, voice_count, language, stance, status, detected_date,
            is_article, offcut
        ) = (
            excluded.window_start, excluded.window_end, excluded.first_reported_at, excluded.last_reported_at,
            excluded.rank, excluded.score, excluded.detected_type, excluded.place_id,
            excluded.place_confidence, excluded.terms, excluded.keywords, excluded.synopsis,
            excluded.synopsis_source, excluded.synopsis_post_id, excluded.post_count, excluded.voice_count,
            excluded.language, excluded.stance, excluded.status, excluded.detected_date,
            excluded.is_article, false
        ),
        place_id = coalesce(e.corrected_place_id, excluded.place_id),
        geom = CASE WHEN e.corrected_place_id IS NULL THEN excluded.geom ELSE e.geom END;

    INSERT INTO event_post (stream_id, post_id, source, voice, stance, event_id)
    SELECT of_stream, unnest(d.post_ids), unnest(d.sources), unnest(d.voices), unnest(d.stances), ids[d.rank]
    FROM unnest(detected) AS d;

    INSERT INTO event_place (event_id, place_id, role, support)
    SELECT ids[d.rank], (p ->> 0)::integer, p ->> 1, (p ->> 2)::double precision
    FROM unnest(detected) AS d, jsonb_array_elements(d.places) AS p;

    INSERT INTO event_embedding AS e (event_id, embedding, words)
    SELECT ids[d.rank], d.embedding::vector, d.words::sparsevec FROM unnest(detected) AS d
    WHERE d.embedding IS NOT NULL
    ON CONFLICT (event_id) DO UPDATE SET embedding = excluded.embedding, words = excluded.words
    WHERE (e.embedding, e.words) IS DISTINCT FROM (excluded.embedding, excluded.words);

    IF settled <> '{}' THEN
        UPDATE event AS e SET detected_rank = ranked.rank
        FROM (
            SELECT event_id, row_number() OVER (ORDER BY score DESC, event_id) AS rank FROM event
            WHERE event_id = ANY(ids || settled) AND detected_rank IS NOT NULL
        ) AS ranked
        WHERE e.event_id = ranked.event_id AND e.detected_rank <> ranked.rank;
    END IF;
    IF former || settled <> '{}' THEN
        PERFORM rank_window(of_stream, of_method, span.since, span.until);
    END IF;
    IF of_method = 'stories' THEN
        INSERT INTO toll_claim (
            event_id, post_id, source, created_at, voice, killed, injured, corrects, stance, late
        )
        SELECT ids[d.rank], post_id, source, created_at, voice, killed, injured, corrects, c.stance, late
        FROM unnest(detected) AS d, jsonb_populate_recordset(NULL::toll_claim, d.claims) AS c;
        PERFORM settle_event_tolls(ids);
        PERFORM hand_down_stories(kin, ids);
    ELSE
        -- Linking does this for `stories`, once the stories have done without them.
        PERFORM delete_lost_events(gone);
    END IF;
    PERFORM pg_notify('burstmap_events', json_build_object(
        'event_id', id, 'stream', s.name, 'method', of_method, 'window_start', span.since
    )::text)
    FROM stream AS s, unnest(ids) AS id
    WHERE s.stream_id = of_stream AND id <> ALL(still);
END
$$;
