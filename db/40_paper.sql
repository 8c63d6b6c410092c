-- What the paper's method reads for one window.

CREATE FUNCTION bursty_terms(of_stream integer, of_number bigint) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(SELECT term FROM term_burst WHERE stream_id = of_stream AND number = of_number);
END
$$;

-- The posts that have a predominant place, by time and then by id.
CREATE FUNCTION placed_posts(of_stream integer, of_number bigint, of_level text)
RETURNS TABLE (place_id integer, source text, post_id text, terms text) LANGUAGE plpgsql STABLE AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
BEGIN
    RETURN QUERY
    SELECT placed.place_id, p.source, p.post_id, p.terms
    FROM predominant_place AS placed
    JOIN post AS p USING (stream_id, post_id, source)
    WHERE placed.stream_id = of_stream AND placed.level = of_level
        AND placed.created_at >= span.since AND placed.created_at < span.until
    ORDER BY p.created_at, p.post_id, p.source;
END
$$;

-- How many of a stream's windows have a full history, and what the stream offers if none has.
CREATE FUNCTION history_coverage(of_stream integer)
RETURNS TABLE (windows integer, longest_history integer, wanted integer, span interval) LANGUAGE sql STABLE AS $$
    SELECT count(*)::integer, max(cardinality(h.numbers)), max(h.wanted), (
        SELECT percentile_disc(0.99) WITHIN GROUP (ORDER BY window_end) - percentile_disc(0.01) WITHIN GROUP (ORDER BY window_start)
        FROM time_window WHERE stream_id = of_stream
    )
    FROM window_history AS h
    WHERE h.stream_id = of_stream
$$;
