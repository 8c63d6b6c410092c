-- What the stories method reads for one window: its terms against their history, and its likely reports.

-- A window and those that it is compared with: `recent` ones, and those of the `same hour` on earlier days.
CREATE FUNCTION compared_windows(of_stream integer, of_number bigint)
RETURNS TABLE (number bigint, kind text) LANGUAGE sql STABLE AS $$
    SELECT of_number, 'own'
    UNION ALL
    SELECT unnest(numbers), 'recent' FROM window_history WHERE stream_id = of_stream AND number = of_number
    UNION ALL
    SELECT of_number - unnest(same_hour_steps(window_length)), 'same hour' FROM stream WHERE stream_id = of_stream
$$;

CREATE FUNCTION window_voices(
    of_stream integer, of_number bigint,
    OUT voices double precision, OUT recent double precision, OUT recent_windows bigint,
    OUT same_hour double precision, OUT same_hour_windows bigint, OUT outlet bigint
) LANGUAGE sql STABLE AS $$
    WITH compared AS (
        SELECT kind, voice_count, text_count, outlet, outlet_texts
        FROM compared_windows(of_stream, of_number) JOIN time_window USING (number)
        WHERE stream_id = of_stream AND voice_count > 0
    )
    SELECT
        coalesce(sum(voice_count) FILTER (WHERE kind = 'own'), 0),
        coalesce(sum(voice_count) FILTER (WHERE kind = 'recent'), 0), count(*) FILTER (WHERE kind = 'recent'),
        coalesce(sum(voice_count) FILTER (WHERE kind = 'same hour'), 0),
        count(*) FILTER (WHERE kind = 'same hour'),
        (
            SELECT outlet FROM compared WHERE kind <> 'same hour'
            GROUP BY outlet
            HAVING 2 * sum(outlet_texts) > (SELECT sum(text_count) FROM compared WHERE kind <> 'same hour')
        )
    FROM compared
$$;

-- What so many voices of some past windows lead us to expect of this one. It follows the stream's volume, but
-- only up to twice the usual: when everyone speaks at once, as after an earthquake, that is a burst too.
CREATE FUNCTION expectation(used bigint, past double precision, windows bigint, voices double precision)
RETURNS double precision LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT used * least(voices / greatest(past, 1), 2.0 / greatest(windows, 1))
$$;

-- The terms of a window, with their voices in it and in the recent windows. A term is `bursty` if several
-- voices use it, and it is not fading against either history: a happening's later reports are news too.
CREATE FUNCTION term_statistics(of_stream integer, of_number bigint) RETURNS TABLE (
    term text, voices bigint, recent bigint, expected double precision, bursty boolean
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    total record := window_voices(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT t.term, t.own, t.recent, e.expected, t.own > 1 AND t.own > 0.7 * e.expected
    FROM (
        SELECT
            used.term, sum(used.voices) FILTER (WHERE kind = 'own') AS own,
            coalesce(sum(used.voices) FILTER (WHERE kind = 'recent'), 0) AS recent,
            coalesce(sum(used.voices) FILTER (WHERE kind = 'same hour'), 0) AS same_hour
        FROM (
            SELECT kind, unnest(said_terms) COLLATE "C" AS term, unnest(term_voices) AS voices
            FROM compared_windows(of_stream, of_number) JOIN time_window USING (number)
            WHERE stream_id = of_stream
        ) AS used
        WHERE kind = 'own' OR used.term IN (
            SELECT unnest(said_terms) FROM time_window WHERE stream_id = of_stream AND number = of_number
        )
        GROUP BY used.term
    ) AS t
    CROSS JOIN LATERAL (
        SELECT greatest(
            expectation(t.recent, total.recent, total.recent_windows, total.voices),
            expectation(t.same_hour, total.same_hour, total.same_hour_windows, total.voices)
        )
    ) AS e (expected)
    ORDER BY t.term;
END
$$;

-- The likely reports that have a bursty term, and the likely reports of incidents.
CREATE FUNCTION candidate_posts(
    of_stream integer, of_number bigint, bursty text[], least_report real, least_incident real
) RETURNS TABLE (
    source text, post_id text, created_at timestamptz, body text, wording text, language text,
    speaker bigint, retweet boolean, p_report real, p_incident real
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    -- An object finds a key by bisection. Overlap with an array would read all of it for each post.
    wanted jsonb := (SELECT jsonb_object_agg(term, true) FROM unnest(bursty) AS term);
BEGIN
    RETURN QUERY
    SELECT
        u.source, u.post_id, u.created_at, u.text, u.wording, u.language, u.speaker, u.retweet, u.p_report,
        u.p_incident
    FROM utterance AS u
    WHERE u.stream_id = of_stream AND u.created_at >= span.since AND u.created_at < span.until AND (
        (u.p_report >= least_report AND wanted ?| string_to_array(u.wording, ' '))
        OR u.p_incident >= least_incident
    )
    ORDER BY u.created_at, u.post_id, u.source;
END
$$;

-- The mentions of some posts of a window. They are not joined to the posts above: the planner takes a fresh
-- stream for empty, and would nest the loops.
CREATE FUNCTION post_mentions(of_stream integer, of_number bigint, ids text[]) RETURNS TABLE (
    source text, post_id text, start_offset integer, end_offset integer, demonym boolean, name text,
    backed boolean, prior real, role text, p_main double precision, path integer[]
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    wanted jsonb := (SELECT jsonb_object_agg(id, true) FROM unnest(ids) AS id);
BEGIN
    RETURN QUERY
    SELECT
        m.source, m.post_id, m.start_offset, m.end_offset, m.demonym, m.name, m.backed, m.prior, m.role,
        m.p_main, named.path
    FROM mention AS m JOIN hierarchy AS named USING (place_id)
    WHERE m.stream_id = of_stream AND m.created_at >= span.since AND m.created_at < span.until
        AND wanted ? m.post_id
    ORDER BY m.start_offset;
END
$$;

-- Some places, with the posts that name them or a place in them, in a window and in the recent ones.
CREATE FUNCTION place_statistics(of_stream integer, of_number bigint, ids integer[]) RETURNS TABLE (
    place_id integer, level text, path integer[], lon double precision, lat double precision,
    population bigint, posts bigint, recent bigint
) LANGUAGE sql STABLE AS $$
    SELECT p.place_id, level, path, ST_X(geom), ST_Y(geom), coalesce(population, 0), posts, recent
    FROM (
        SELECT place_id, sum(posts) AS posts, sum(recent) AS recent, bool_or(wanted) AS wanted
        FROM (
            SELECT
                place_id, post_count * (kind = 'own')::integer AS posts,
                post_count * (kind = 'recent')::integer AS recent, false AS wanted
            FROM compared_windows(of_stream, of_number) JOIN place_count USING (number)
            WHERE stream_id = of_stream
            UNION ALL
            SELECT unnest(ids), 0, 0, true
        ) AS either
        GROUP BY place_id
    ) AS counted
    CROSS JOIN LATERAL (SELECT * FROM place WHERE place.place_id = counted.place_id LIMIT 1) AS p
    WHERE wanted
$$;

CREATE FUNCTION unjudged_posts(of_stream integer, of_number bigint)
RETURNS TABLE (source text, post_id text, created_at timestamptz, body text, language text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT DISTINCT p.source, p.post_id, p.created_at, p.text, p.language
    FROM mention AS m JOIN post AS p USING (stream_id, post_id, source)
    WHERE m.stream_id = of_stream AND m.created_at >= span.since AND m.created_at < span.until
        AND m.role IS NULL AND m.start_offset >= 0 AND NOT m.set_aside;
END
$$;

CREATE FUNCTION store_roles(
    of_stream integer, sources text[], ids text[], offsets integer[], roles text[], p_mains double precision[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mention AS m SET role = v.role, p_main = v.p_main
    FROM unnest(sources, ids, offsets, roles, p_mains) AS v (source, post_id, start_offset, role, p_main)
    WHERE m.stream_id = of_stream AND m.post_id = ANY(ids)
        AND (m.post_id, m.source, m.start_offset) = (v.post_id, v.source, v.start_offset);
END
$$;
