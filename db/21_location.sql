-- Location (section 4.2 of Wei and Singh): mentions rolled up to their parents, and a post's place.

-- Each mention as a mention of its country, its region and its city, where it has them.
CREATE VIEW mention_by_level AS
SELECT m.stream_id, m.created_at, m.post_id, m.source, up.level, up.place_id
FROM mention AS m
INNER JOIN place AS p ON m.place_id = p.place_id
CROSS JOIN LATERAL (
    SELECT 'country' AS level, p.country_id AS place_id
    UNION ALL
    SELECT 'region' AS level, p.region_id AS place_id
    UNION ALL
    SELECT 'city' AS level, city.place_id
    FROM place AS city
    WHERE city.place_id = ANY(p.path) AND city.level = 'city'
) AS up
WHERE NOT m.demonym AND m.start_offset >= 0 AND up.place_id IS NOT NULL;

-- The place that a post names most often at a level. A tie gives none.
CREATE VIEW predominant_place AS
WITH named AS (
    SELECT
        stream_id, created_at, post_id, source, level, place_id,
        rank() OVER (
            PARTITION BY stream_id, created_at, post_id, source, level ORDER BY count(*) DESC
        ) AS standing
    FROM mention_by_level
    GROUP BY stream_id, created_at, post_id, source, level, place_id
)

SELECT stream_id, created_at, post_id, source, level, min(place_id) AS place_id
FROM named
WHERE standing = 1
GROUP BY stream_id, created_at, post_id, source, level
HAVING count(*) = 1;
