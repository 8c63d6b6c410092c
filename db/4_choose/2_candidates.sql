-- What the stories method reads for one window: its terms against their history, and the posts worth reading.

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

-- The terms of a window, with their voices in it, those in the recent windows, and those to be expected.
CREATE FUNCTION term_statistics(of_stream integer, of_number bigint)
RETURNS TABLE (term text, voices bigint, recent bigint, expected double precision)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    total record := window_voices(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT t.term, t.own, t.recent, greatest(
        expectation(t.recent, total.recent, total.recent_windows, total.voices),
        expectation(t.same_hour, total.same_hour, total.same_hour_windows, total.voices)
    )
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
    ORDER BY t.term;
END
$$;

-- Whether a window has over so many posts, and they are a news wire's: nearly all reports, and few hashtags.
CREATE FUNCTION is_busy_wire(of_stream integer, of_number bigint, posts integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN (
        SELECT count(*) > posts AND 4 * count(*) FILTER (WHERE p_report > 0.5) > 3 * count(*)
            AND 10 * count(*) FILTER (WHERE strpos(text, '#') > 0) < count(*)
        FROM utterance WHERE stream_id = of_stream AND created_at >= span.since AND created_at < span.until
    );
END
$$;

-- The posts to read: all that may tell of harm; up to `most` other texts that have a `bursty` term; and, if
-- those are few, enough others to make `fewest`. Copies go together. The likeliest reports go first or, on a
-- `wire`, where all are reports, those that come nearest to harm.
CREATE FUNCTION posts_to_read(
    of_stream integer, of_number bigint, bursty text[], least_incident real, fewest integer, most integer,
    wire boolean
) RETURNS TABLE (
    source text, post_id text, created_at timestamptz, body text, wording text, language text, voice bigint,
    retweet boolean, local_time timestamp, window_posts bigint
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    total record := window_voices(of_stream, of_number);
    zone text := (SELECT time_zone FROM stream WHERE stream_id = of_stream);
    -- An object finds a key by bisection. Overlap with an array would read all of it for each post.
    wanted jsonb := (SELECT coalesce(jsonb_object_agg(term, true), '{}') FROM unnest(bursty) AS term);
BEGIN
    RETURN QUERY
    WITH posted AS MATERIALIZED (
        SELECT * FROM utterance AS u
        WHERE u.stream_id = of_stream AND u.created_at >= span.since AND u.created_at < span.until
    ), judged AS (
        SELECT
            u.*, voice_of(u.wording, min(u.speaker) OVER copies, total.outlet) AS voice,
            max(u.p_incident) OVER copies >= least_incident AS harmful,
            max(CASE WHEN wire THEN u.p_incident ELSE u.p_report END) OVER copies AS likely,
            wanted ?| string_to_array(u.wording, ' ') AS bursts, count(*) OVER () AS posts
        FROM posted AS u
        WINDOW copies AS (PARTITION BY u.wording)
    ), queued AS (
        SELECT j.*, dense_rank() OVER (ORDER BY harmful, bursts DESC, likely DESC, j.wording) AS turn
        FROM judged AS j
    )
    SELECT
        q.source, q.post_id, q.created_at, q.text, q.wording, q.language, q.voice, q.retweet,
        q.created_at AT TIME ZONE zone, q.posts
    FROM queued AS q
    WHERE harmful OR turn <= CASE WHEN bursts THEN most ELSE fewest END
    ORDER BY q.created_at, q.post_id, q.source;
END
$$;

-- The claims that are stored for a window's posts, with each vector in pgvector's binary form.
CREATE FUNCTION stored_claims(of_stream integer, of_number bigint) RETURNS TABLE (
    source text, post_id text, stance text, type text, place_id integer, occurred_on date, killed integer,
    injured integer, corrects boolean, p_incident real, p_comment real, lead text, starts integer[],
    p_mains real[], embedding bytea
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT
        c.source, c.post_id, c.stance, c.type, c.place_id, c.occurred_on, c.killed, c.injured, c.corrects,
        c.p_incident, c.p_comment, c.lead, c.starts, c.p_mains, halfvec_send(c.embedding)
    FROM claim AS c
    WHERE c.stream_id = of_stream AND c.created_at >= span.since AND c.created_at < span.until;
END
$$;

-- Makes room for new claims. A follower reads on a snapshot, so another command may have read them too.
CREATE FUNCTION open_claims(of_stream integer, numbers bigint[], unread integer[], sources text[], ids text[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    given record;
BEGIN
    FOR given IN
        SELECT source, array_agg(id) AS ids FROM unnest(sources, ids) AS fresh (source, id) GROUP BY source
    LOOP
        DELETE FROM claim WHERE stream_id = of_stream AND post_id = ANY(given.ids) AND source = given.source;
    END LOOP;
    UPDATE time_window SET unread_posts = unread[array_position(numbers, number)], all_read = false
    WHERE stream_id = of_stream AND number = ANY(numbers)
        AND (unread_posts <> unread[array_position(numbers, number)] OR all_read);
END
$$;

-- The mentions of some posts of a window. They are not joined to the posts above: the planner takes a fresh
-- stream for empty, and would nest the loops.
CREATE FUNCTION post_mentions(of_stream integer, of_number bigint, ids text[]) RETURNS TABLE (
    source text, post_id text, start_offset integer, end_offset integer, demonym boolean, name text,
    backed boolean, prior real, role text, place_id integer, own_place_id integer
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    wanted jsonb := (SELECT jsonb_object_agg(id, true) FROM unnest(ids) AS id);
BEGIN
    RETURN QUERY
    SELECT
        m.source, m.post_id, m.start_offset, m.end_offset, m.demonym, m.name, m.backed, m.prior, m.role,
        m.place_id, m.own_place_id
    FROM mention AS m
    WHERE m.stream_id = of_stream AND m.created_at >= span.since AND m.created_at < span.until
        AND wanted ? m.post_id
    ORDER BY m.start_offset;
END
$$;

-- For each place, the posts that name it or a place in it, in a window and in the recent ones.
CREATE FUNCTION place_statistics(of_stream integer, of_number bigint)
RETURNS TABLE (place_id integer, posts bigint, recent bigint)
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
    SELECT place_id, sum(post_count * (kind = 'own')::integer), sum(post_count * (kind = 'recent')::integer)
    FROM compared_windows(of_stream, of_number) AS w,
        LATERAL (SELECT * FROM place_count WHERE stream_id = of_stream AND number = w.number OFFSET 0) AS counted
    GROUP BY place_id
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
