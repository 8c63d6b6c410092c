-- What is particular to each type of happening, and to each stance of a post.

CREATE VIEW burstmap.event_types AS
SELECT type, has_toll, covers, family, reach_km, lasts, site_share::float8, prominence::float8
FROM (
    VALUES
    (
        'attack', true, 'violence', 30, false, 0.1, 1.0,
        'armed attack, battle, air strike, bombing, mass shooting, capture of a town'
    ),
    ('protest', true, 'protest', 50, false, 0.1, 1.0, 'demonstration, riot, strike'),
    (
        'accident', true, 'accident', 50, false, 0.1, 1.0,
        'transport or industrial accident, collapse, stampede, drowning'
    ),
    ('fire', true, 'accident', 80, true, 0.1, 1.0, 'fire, wildfire'),
    ('earthquake', true, 'earthquake', 600, true, 0.1, 1.0, 'earthquake, tsunami'),
    ('flood', true, 'weather', 400, true, 0.1, 1.0, 'flood'),
    ('storm', true, 'weather', 1500, true, 0.1, 1.0, 'storm, cyclone, tornado'),
    (
        'hazard', true, 'weather', 150, true, 0.1, 1.0,
        'landslide, avalanche, volcano, heat, drought, lightning'
    ),
    ('disease', true, 'disease', 1500, true, 0.1, 1.0, 'outbreak'),
    ('crime', true, 'violence', 30, false, 0.1, 0.8, 'murder, local shooting, arrest, trial, execution'),
    ('politics', false, 'politics', null, false, 0.5, 0.8, 'government, diplomacy, election, sanction, aid'),
    ('business', false, 'business', null, false, 0.5, 0.3, 'companies, markets, the economy'),
    ('sport', false, 'sport', null, false, 0.3, 0.5, 'sport'),
    ('other', false, 'other', null, false, 0.3, 0.5, 'anything else')
) AS traits (type, has_toll, family, reach_km, lasts, site_share, prominence, covers);
COMMENT ON VIEW burstmap.event_types IS 'The types of events and stories.';
COMMENT ON COLUMN burstmap.event_types.type IS 'Its name.';
COMMENT ON COLUMN burstmap.event_types.has_toll IS 'Whether a toll is read from its posts.';
COMMENT ON COLUMN burstmap.event_types.covers IS 'What belongs to it.';
COMMENT ON COLUMN burstmap.event_types.family IS
'Shared by the types that reports of one happening may have.';
COMMENT ON COLUMN burstmap.event_types.reach_km IS 'How far apart the sites of one incident may lie.';
COMMENT ON COLUMN burstmap.event_types.lasts IS 'Whether one incident can go on for days.';
COMMENT ON COLUMN burstmap.event_types.site_share IS
'The share of the reports on a country or a region that must name a place in it, for that to be the site.';
COMMENT ON COLUMN burstmap.event_types.prominence IS 'The factor by which it counts in an event''s score.';

-- A story's facts come from those of its events that have the lowest tier. `news` is a report of a happening
-- that is no incident. An event of an earlier release has no stance, and is taken for a report.
CREATE FUNCTION tier(stance text) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE coalesce(stance, 'report')
        WHEN 'report' THEN 1 WHEN 'update' THEN 1 WHEN 'aftermath' THEN 2 WHEN 'comment' THEN 4
        WHEN 'denial' THEN 5 ELSE 3
    END
$$;
