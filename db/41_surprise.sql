-- What the stories method reads for one window: how surprising its terms and places are, and its posts.

-- How many posts a window and its history hold, without those set aside.
CREATE FUNCTION window_volume(
    of_stream integer, of_number bigint,
    OUT posts double precision, OUT past double precision, OUT numbers bigint[]
) LANGUAGE sql STABLE AS $$
    SELECT
        coalesce(sum(kept) FILTER (WHERE w.number = h.number), 0),
        coalesce(sum(kept) FILTER (WHERE w.number < h.number), 0),
        h.numbers
    FROM window_history AS h
    JOIN time_window AS w ON w.stream_id = h.stream_id AND w.number = ANY(h.numbers || h.number)
    CROSS JOIN LATERAL (
        SELECT w.post_count - coalesce(sum(value::integer), 0) AS kept FROM jsonb_each_text(w.set_aside)
    ) AS k
    WHERE h.stream_id = of_stream AND h.number = of_number
    GROUP BY h.numbers
$$;

-- What was seen `total` times in the history, scaled to this window's volume. Something never seen gets
-- a fraction of an occurrence, the smaller the more history there is.
CREATE FUNCTION expectation(total double precision, posts double precision, past double precision)
RETURNS double precision LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT total * posts / greatest(past, 1) + 0.5 * posts / greatest(3 * posts + past, 1)
$$;

-- `weight` grows as a term is rarer in the window and its history. `routine` is the share of the history's
-- windows that hold it. `surprise` is Poisson's log likelihood ratio. A post is a candidate if it has a
-- `bursty` term.
CREATE FUNCTION term_statistics(of_stream integer, of_number bigint) RETURNS TABLE (
    term text, expected double precision, weight double precision, routine double precision,
    surprise double precision, bursty boolean
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    volume record := window_volume(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT
        t.term, e.expected, ln(1 + (volume.posts + volume.past) / (t.count + t.total)),
        t.windows_present / greatest(t.windows, 1)::double precision,
        s.surprise, t.count > 1 AND s.surprise > 0.5
    FROM term_history AS t
    CROSS JOIN LATERAL (SELECT expectation(t.total, volume.posts, volume.past)) AS e (expected)
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN t.count > e.expected THEN t.count * ln(t.count / e.expected) - t.count + e.expected ELSE 0
        END
    ) AS s (surprise)
    WHERE t.stream_id = of_stream AND t.number = of_number
    ORDER BY t.term;
END
$$;

CREATE FUNCTION place_statistics(of_stream integer, of_number bigint) RETURNS TABLE (
    place_id integer, path integer[], level text, posts integer, expected double precision
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    volume record := window_volume(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT p.place_id, p.path, p.level, c.posts, expectation(c.total, volume.posts, volume.past)
    FROM (
        SELECT
            counted.place_id,
            max(post_count) FILTER (WHERE number = of_number) AS posts,
            coalesce(sum(post_count) FILTER (WHERE number < of_number), 0) AS total
        FROM place_count AS counted
        WHERE stream_id = of_stream AND number = ANY(volume.numbers || of_number)
        GROUP BY counted.place_id
    ) AS c
    JOIN place AS p USING (place_id)
    WHERE c.posts > 0;
END
$$;

CREATE FUNCTION window_posts(of_stream integer, of_number bigint) RETURNS TABLE (
    source text, post_id text, created_at timestamptz, body text, terms text, author text
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT p.source, p.post_id, p.created_at, p.text, p.terms, p.author
    FROM post AS p
    WHERE p.stream_id = of_stream AND p.created_at >= span.since AND p.created_at < span.until
        AND p.excluded IS NULL
    ORDER BY p.created_at, p.post_id, p.source;
END
$$;

CREATE FUNCTION window_mentions(of_stream integer, of_number bigint) RETURNS TABLE (
    source text, post_id text, start_offset integer, end_offset integer, place_id integer, demonym boolean,
    role text, p_main double precision
) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT m.source, m.post_id, m.start_offset, m.end_offset, m.place_id, m.demonym, m.role, m.p_main
    FROM mention AS m
    WHERE m.stream_id = of_stream AND m.created_at >= span.since AND m.created_at < span.until
    ORDER BY m.start_offset;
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
