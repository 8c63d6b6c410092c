-- What the paper's method reads for one window.

CREATE FUNCTION bursty_terms(of_stream integer, of_number bigint) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(SELECT term FROM term_burst WHERE stream_id = of_stream AND number = of_number);
END
$$;

-- The posts that have a predominant place, by time and then by id.
CREATE FUNCTION placed_posts(of_stream integer, of_number bigint, of_level text)
RETURNS TABLE (place_id integer, source text, post_id text, created_at timestamptz, body text, terms text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT placed.place_id, p.source, p.post_id, p.created_at, p.text, p.terms
    FROM predominant_place AS placed
    JOIN post AS p USING (stream_id, post_id, source)
    WHERE placed.stream_id = of_stream AND placed.level = of_level
        AND placed.created_at >= span.since AND placed.created_at < span.until
    ORDER BY p.created_at, p.post_id, p.source;
END
$$;

CREATE FUNCTION history_coverage(of_stream integer) RETURNS TABLE (windows bigint, longest_history integer)
LANGUAGE sql STABLE AS $$
    SELECT count(*), max(cardinality(numbers)) FROM window_history WHERE stream_id = of_stream
$$;

-- Whether any window would have a full history if the stream's windows had this length.
CREATE FUNCTION has_full_history(of_stream integer, length interval) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s stream := (SELECT stream FROM stream WHERE stream_id = of_stream);
    numbers bigint[] := held_windows(of_stream, length, s.time_zone);
BEGIN
    RETURN EXISTS (
        SELECT FROM generate_series(s.history + 1, cardinality(numbers)) AS i
        WHERE numbers[i] - numbers[i - s.history] <= 3 * s.history
    );
END
$$;
