-- Location (section 4.2 of Wei and Singh): mentions rolled up to their parents, and a post's place.

-- What queries on mentions need of `place`. On a cluster it is the copy that lies beside the shards.
DO $$
BEGIN
    EXECUTE format(
        'CREATE VIEW hierarchy AS SELECT place_id, level, country_id, region_id, path FROM %s',
        coalesce(to_regclass('hierarchy_copy'), 'place')
    );
END
$$;

-- Each mention as a mention of its country, its region and its city, where it has them.
CREATE VIEW mention_by_level AS
WITH named AS NOT MATERIALIZED (
    SELECT m.stream_id, m.created_at, m.post_id, m.source, p.country_id, p.region_id, p.path
    FROM mention AS m
    INNER JOIN hierarchy AS p ON m.place_id = p.place_id
    WHERE NOT m.set_aside AND NOT m.demonym AND m.start_offset >= 0
)

SELECT stream_id, created_at, post_id, source, 'country' AS level, country_id AS place_id
FROM named
WHERE country_id IS NOT NULL
UNION ALL
SELECT stream_id, created_at, post_id, source, 'region' AS level, region_id AS place_id
FROM named
WHERE region_id IS NOT NULL
UNION ALL
SELECT named.stream_id, named.created_at, named.post_id, named.source, 'city' AS level, city.place_id
FROM named
INNER JOIN hierarchy AS city ON city.place_id = any(named.path) AND city.level = 'city';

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
