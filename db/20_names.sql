-- Names that several places share: what the other posts of a window say about them.

-- Mentions that had evidence in their own post vote, and those that had none follow the vote.
CREATE FUNCTION settle_names(of_stream integer, since timestamptz, until timestamptz) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    winners jsonb;
BEGIN
    SELECT coalesce(jsonb_object_agg(name, own_place_id), '{}') INTO winners
    FROM (
        SELECT DISTINCT ON (name) name, own_place_id
        FROM (
            SELECT name, own_place_id, count(*) FILTER (WHERE backed) AS votes, max(prior) AS prior
            FROM mention
            WHERE stream_id = of_stream AND created_at >= since AND created_at < until AND prior < 1
            GROUP BY name, own_place_id
        ) AS bearer
        ORDER BY name, (1 + votes) ^ 2 * sqrt(prior) DESC, own_place_id
    ) AS winner;

    UPDATE mention SET place_id = coalesce((winners ->> name)::integer, own_place_id)
    WHERE stream_id = of_stream AND created_at >= since AND created_at < until AND prior < 1 AND NOT backed
        AND place_id <> coalesce((winners ->> name)::integer, own_place_id);
END
$$;
