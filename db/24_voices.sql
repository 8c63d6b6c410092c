-- Voices: independent sources. An author counts once, and so does a text, however often it is pasted.

-- The posts that `stories` reads. A retweet speaks for the author of its original, and has its wording.
CREATE VIEW utterance AS
SELECT
    stream_id, created_at, source, post_id, text, language, retweet, p_report, p_incident,
    left(terms, said_length) AS wording,
    hashtextextended(
        lower(CASE WHEN retweet THEN substring(text FROM '^RT @(\S+?):? ') ELSE author END), hashtext(source)
    ) AS speaker
FROM post
WHERE (excluded IS NULL OR excluded = 'retweets') AND said_length > 0;

-- Counts a window's distinct texts, its voices, and the voices that use each term. The texts of an author
-- who wrote most of them, an outlet, count singly.
CREATE FUNCTION count_voices(of_stream integer, of_number bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    span record := window_bounds(of_stream, of_number);
    tally record;
BEGIN
    WITH said AS MATERIALIZED (
        SELECT wording, min(speaker) AS speaker FROM utterance
        WHERE stream_id = of_stream AND created_at >= span.since AND created_at < span.until
        GROUP BY wording
    ), busiest AS MATERIALIZED (
        SELECT speaker, count(*) AS texts FROM said WHERE speaker IS NOT NULL
        GROUP BY speaker
        HAVING 2 * count(*) > (SELECT count(*) FROM said)
    ), voiced AS NOT MATERIALIZED (
        SELECT wording, nullif(speaker, (SELECT speaker FROM busiest)) AS speaker FROM said
    ), used AS (
        SELECT term, count(*)::integer AS voices
        FROM (
            SELECT speaker, unnest(string_to_array(wording, ' ')) AS term FROM voiced WHERE speaker IS NULL
            UNION ALL
            (SELECT DISTINCT speaker, unnest(string_to_array(wording, ' ')) FROM voiced WHERE speaker IS NOT NULL)
        ) AS once_a_voice
        GROUP BY term
    )
    SELECT
        (SELECT count(*) FROM said) AS texts,
        (SELECT count(DISTINCT speaker) + count(*) FILTER (WHERE speaker IS NULL) FROM voiced) AS voices,
        (SELECT speaker FROM busiest) AS outlet, coalesce((SELECT texts FROM busiest), 0) AS outlet_texts,
        coalesce(array_agg(term), '{}') AS terms, coalesce(array_agg(voices), '{}') AS term_voices
    INTO tally FROM used;

    UPDATE time_window
    SET (text_count, voice_count, outlet, outlet_texts, said_terms, term_voices)
        = (tally.texts, tally.voices, tally.outlet, tally.outlet_texts, tally.terms, tally.term_voices)
    WHERE stream_id = of_stream AND number = of_number;
END
$$;

-- Whether a stream is plainly a news feed, by its latest posts, and is still detected as if it were not.
CREATE FUNCTION misses_lone_reports(of_stream integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM detector WHERE stream_id = of_stream AND voices > 1) THEN
        RETURN false;
    END IF;
    RETURN (
        SELECT count(*) >= 20 AND avg((p_report > 0.5 AND NOT retweet AND text !~ '[@#]')::integer) > 0.7
        FROM (
            SELECT p_report, retweet, text FROM utterance WHERE stream_id = of_stream
            ORDER BY created_at DESC
            LIMIT 1000
        ) AS latest
    );
END
$$;
