-- Tolls. The app reads a figure from each post; here the claims are weighed, in order of time.

CREATE VIEW burstmap.event_types AS
SELECT type, has_toll, covers
FROM (
    VALUES
    ('attack', true, 'armed attack, battle, air strike, bombing, shooting, capture of a town'),
    ('protest', true, 'demonstration, riot, strike'),
    ('accident', true, 'transport or industrial accident, collapse, stampede, drowning'),
    ('fire', true, 'fire, wildfire'),
    ('earthquake', true, 'earthquake, tsunami'),
    ('flood', true, 'flood'),
    ('storm', true, 'storm, cyclone, tornado'),
    ('hazard', true, 'landslide, avalanche, volcano, heat, drought, lightning'),
    ('disease', true, 'outbreak'),
    ('crime', true, 'murder, arrest, trial, execution'),
    ('politics', false, 'government, diplomacy, election, sanction, aid'),
    ('business', false, 'companies, markets, the economy'),
    ('sport', false, 'sport'),
    ('other', false, 'anything else')
) AS known (type, has_toll, covers);
COMMENT ON VIEW burstmap.event_types IS 'The types of events and stories.';
COMMENT ON COLUMN burstmap.event_types.type IS 'Its name.';
COMMENT ON COLUMN burstmap.event_types.has_toll IS 'Whether a toll is read from its posts.';
COMMENT ON COLUMN burstmap.event_types.covers IS 'What belongs to it.';

-- Follows a series of claims, and gives the figure that stands after each. NULL claims nothing. One voice
-- alone weighs most in a `trusted` stream, one with --voices 1, and least in a crowd.
CREATE FUNCTION standing_figures(
    figures integer[], voices bigint[], corrects boolean[], trusted boolean, crowd boolean
) RETURNS integer[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    standing integer[] := '{}';
    figure bigint;
    backers integer;  -- how many claimed the standing figure
    near integer := 0;  -- how many claimed a half to twice as much
    passed bigint[] := '{}';  -- figures that stood before, which stale posts go on repeating
    rivals bigint[] := '{}';  -- what the last eight voices claimed instead
    rival_voices bigint[] := '{}';
    claimed bigint;
    agreed integer;
    seconded boolean;
    slot integer;
BEGIN
    FOR i IN 1 .. coalesce(cardinality(figures), 0) LOOP
        claimed := figures[i];
        standing[i] := figure;
        CONTINUE WHEN claimed IS NULL;
        -- A voice does not second itself, and a repeated figure sets back those who would lower it.
        seconded := false;
        FOR r IN 1 .. cardinality(rivals) LOOP
            IF rival_voices[r] = voices[i] OR claimed = figure AND rivals[r] < figure THEN
                rivals[r] := NULL;
            ELSIF rivals[r] > coalesce(figure, -1) AND 1.5 * rivals[r] >= claimed THEN
                seconded := true;
            END IF;
        END LOOP;
        agreed := 1 + cardinality(array_positions(rivals, claimed));

        IF (CASE
            WHEN figure IS NULL THEN trusted OR NOT crowd OR seconded
            WHEN claimed = figure THEN false
            WHEN claimed > figure THEN
                seconded
                OR trusted AND (near < 3 OR claimed <= 10 * figure + 10)
                OR backers = 1 AND claimed <= CASE WHEN near = 1 THEN 3 * figure + 10 ELSE 1.5 * figure END
            WHEN corrects[i] THEN trusted OR agreed > 1 OR backers = 1
            -- Far lower is more often a detail of the aftermath than a correction.
            WHEN 2 * claimed < figure THEN agreed >= greatest(2, least(near, 8) * (1 + 2 * trusted::integer))
            WHEN claimed = ANY(passed) THEN agreed > least(backers, 5)
            ELSE agreed > 1
        END) THEN
            near := greatest(agreed, 1 + seconded::integer)
                + CASE WHEN claimed BETWEEN figure / 2.0 AND 2 * figure THEN near ELSE 0 END;
            passed := array_remove(passed, figure) || figure;
            figure := claimed;
            standing[i] := figure;
            backers := agreed;
            rivals := '{}';
            rival_voices := '{}';
        ELSE
            backers := backers + (claimed = figure)::integer;
            near := near + ((claimed BETWEEN figure / 2.0 AND 2 * figure) IS TRUE)::integer;
            slot := greatest(1, cardinality(rivals) - 6);
            rivals := rivals[slot:] || nullif(claimed, figure);
            rival_voices := rival_voices[slot:] || voices[i];
        END IF;
    END LOOP;
    RETURN standing;
END
$$;

-- The claims by which the toll of these events, taken together, changed. `quoted` marks the one that gives
-- the last figure for the dead, or else for the injured.
CREATE FUNCTION toll_steps(events integer[], trusted boolean, voice_count integer)
RETURNS TABLE (
    event_id integer, post_id text, source text, killed integer, injured integer, quoted boolean, last boolean
) LANGUAGE sql STABLE AS $$
    WITH claim AS (
        -- A voice that repeats itself adds nothing.
        SELECT
            event_id, post_id, source, voice, corrects,
            CASE WHEN row_number() OVER same_killed = 1 THEN killed END AS killed,
            CASE WHEN row_number() OVER same_injured = 1 THEN injured END AS injured
        FROM toll_claim
        WHERE event_id = ANY(events)
        WINDOW
            same_killed AS (PARTITION BY voice, killed, corrects ORDER BY created_at, post_id, source),
            same_injured AS (PARTITION BY voice, injured, corrects ORDER BY created_at, post_id, source)
        ORDER BY created_at, post_id, source
    ), series AS (
        SELECT
            array_agg(event_id) AS events, array_agg(post_id) AS post_ids, array_agg(source) AS sources,
            array_agg(killed) AS killed, array_agg(injured) AS injured, array_agg(voice) AS voices,
            array_agg(corrects) AS corrects, coalesce(voice_count > 10, false) AS crowd
        FROM claim
    ), standing AS (
        SELECT
            c.*, c.killed IS DISTINCT FROM lag(c.killed) OVER (ORDER BY c.at) AS sets_killed,
            c.injured IS DISTINCT FROM lag(c.injured) OVER (ORDER BY c.at) AS sets_injured
        FROM series AS s, unnest(
            s.events, s.post_ids, s.sources,
            standing_figures(s.killed, s.voices, s.corrects, trusted, s.crowd),
            standing_figures(s.injured, s.voices, s.corrects, trusted, s.crowd)
        ) WITH ORDINALITY AS c (event_id, post_id, source, killed, injured, at)
    )
    SELECT
        event_id, post_id, source, killed, injured,
        row_number() OVER (ORDER BY sets_killed DESC, at DESC) = 1, row_number() OVER (ORDER BY at DESC) = 1
    FROM standing
    WHERE sets_killed OR sets_injured
$$;

CREATE FUNCTION is_trusted(of_stream integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM detector WHERE stream_id = of_stream AND method = 'stories' AND voices = 1)
$$;

CREATE FUNCTION settle_event_tolls(events integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE event AS e SET (detected_killed, killed, injured, toll_source, toll_post_id) = (
        SELECT
            min(t.killed) FILTER (WHERE last),
            coalesce(e.corrected_killed, min(t.killed) FILTER (WHERE last AND has_toll)),
            min(t.injured) FILTER (WHERE last AND has_toll),
            min(t.source) FILTER (WHERE quoted AND has_toll AND e.corrected_killed IS NULL),
            min(t.post_id) FILTER (WHERE quoted AND has_toll AND e.corrected_killed IS NULL)
        FROM toll_steps(ARRAY[e.event_id], is_trusted(e.stream_id), e.voice_count) AS t, burstmap.event_types
        WHERE type = coalesce(e.corrected_type, e.detected_type)
    )
    WHERE e.event_id = ANY(events) AND (
        coalesce(e.killed, e.injured, e.detected_killed, e.corrected_killed) IS NOT NULL
        OR EXISTS (SELECT FROM toll_claim AS c WHERE c.event_id = e.event_id OFFSET 0)
    );
END
$$;
