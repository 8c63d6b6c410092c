-- Bursty terms (section 4.1 of Wei and Singh): a window's counts against those of its history.

-- Each term of a window with its count there, and the sums that its mean and deviation come from.
CREATE VIEW term_history AS
SELECT
    h.stream_id, h.number, h.window_start, h.wanted, t.term, t.count, t.total, t.squares, t.windows_present,
    cardinality(h.numbers) AS windows
FROM window_history AS h
CROSS JOIN LATERAL (
    SELECT
        used.term,
        max(used.count) FILTER (WHERE used.current) AS count,
        coalesce(sum(used.count) FILTER (WHERE NOT used.current), 0) AS total,
        coalesce(sum(used.count::bigint * used.count) FILTER (WHERE NOT used.current), 0) AS squares,
        count(*) - 1 AS windows_present
    FROM (
        SELECT w.number = h.number AS current, unnest(w.terms) COLLATE "C" AS term, unnest(w.counts) AS count
        FROM time_window AS w
        WHERE w.stream_id = h.stream_id AND w.number = any(h.numbers || h.number)
    ) AS used
    GROUP BY used.term
    HAVING bool_or(used.current)
) AS t;

-- Equation 1, count > mean + deviation, multiplied out so that it is decided in whole numbers.
CREATE VIEW term_burst AS
SELECT
    stream_id, number, window_start, term, count,
    total::double precision / windows AS mean,
    sqrt((windows * squares - total::numeric * total)::double precision) / windows AS stddev
FROM term_history
WHERE
    windows = wanted
    AND windows::bigint * count > total
    AND (windows::numeric * count - total) * (windows::numeric * count - total)
    > windows * squares - total::numeric * total;
