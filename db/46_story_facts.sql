-- What a story says, summed up from its events that are in sight. A reviewer's correction of any of them
-- holds for the whole story.

-- The most exact place that the events support. An event supports its place and those that hold it. From the
-- top down, the best-supported place is taken as long as it has a tenth of the support of the one above.
CREATE FUNCTION story_site(events event[]) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
    site integer;
BEGIN
    WITH RECURSIVE vote AS (
        SELECT
            (SELECT path FROM place WHERE place_id = e.place_id) AS path, e.first_reported_at,
            sqrt(coalesce(e.voice_count, 1)) AS weight
        FROM unnest(events) AS e
    ), descent (depth, place_id, weight) AS (
        SELECT 0, NULL::integer, sum(weight) FROM vote
        UNION ALL
        SELECT d.depth + 1, below.place_id, below.weight
        FROM descent AS d, LATERAL (
            SELECT v.path[d.depth + 1] AS place_id, sum(v.weight) AS weight FROM vote AS v
            WHERE cardinality(v.path) > d.depth AND (d.depth = 0 OR v.path[d.depth] = d.place_id)
            GROUP BY 1
            ORDER BY round(sum(v.weight)::numeric, 6) DESC, min(v.first_reported_at), 1
            LIMIT 1
        ) AS below
        WHERE 10 * below.weight >= d.weight
    )
    SELECT place_id INTO site FROM descent ORDER BY depth DESC LIMIT 1;
    RETURN site;
END
$$;

-- The aftermath of an attack is crime and politics, so events with a toll count most, then the first.
CREATE FUNCTION story_type(events event[]) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT detected_type FROM unnest(events) WITH ORDINALITY AS e
    WHERE detected_type IS NOT NULL
    GROUP BY detected_type
    ORDER BY
        round(sum(
            sqrt(coalesce(voice_count, 1) / ordinality::float8) * CASE WHEN killed > 0 THEN 3 ELSE 1 END
        )::numeric, 6) DESC,
        min(ordinality)
    LIMIT 1
$$;

-- The event that speaks for a story: the strongest of those that agree with its site and its type.
CREATE FUNCTION story_lead(events event[], site integer, of_type text) RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT e.event_id FROM unnest(events) WITH ORDINALITY AS e
    ORDER BY
        (e.place_id IS NULL OR e.place_id IN (SELECT unnest(path) FROM place WHERE place_id = site)) DESC,
        coalesce(e.corrected_type, e.detected_type) IS NOT DISTINCT FROM of_type DESC, e.score DESC, e.ordinality
    LIMIT 1
$$;

CREATE FUNCTION settle_story(id integer, voices integer, trusted boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    events event[] := ARRAY(
        SELECT e FROM event AS e WHERE story_id = id AND rank IS NOT NULL ORDER BY window_start, rank
    );
    ids integer[];
    t story;
    corrected_killed integer;
    step record;
BEGIN
    SELECT
        array_agg(e.event_id ORDER BY e.ordinality), min(e.first_reported_at), max(e.last_reported_at),
        min(e.window_start), max(e.window_end), count(*), coalesce(sum(e.post_count), 0),
        coalesce(bool_or(e.confirmed), false), coalesce(greatest(voices, max(e.voice_count)), 0),
        max(e.score),
        (array_agg(e.corrected_place_id ORDER BY e.corrected_place_id IS NULL, e.reviewed_at DESC))[1],
        (array_agg(e.corrected_type ORDER BY e.corrected_type IS NULL, e.reviewed_at DESC))[1],
        (array_agg(e.corrected_killed ORDER BY e.corrected_killed IS NULL, e.reviewed_at DESC))[1]
    INTO
        ids, t.first_seen, t.last_reported_at, t.window_start, t.last_seen, t.event_count, t.post_count,
        t.confirmed, t.voice_count, t.score, t.place_id, t.type, corrected_killed
    FROM unnest(events) WITH ORDINALITY AS e;
    IF t.event_count = 1 THEN
        t.lead_event_id := ids[1];
        t.place_id := (events[1]).place_id;
        t.type := coalesce(t.type, (events[1]).detected_type);
    ELSE
        t.place_id := coalesce(t.place_id, story_site(events));
        t.type := coalesce(t.type, story_type(events));
        t.lead_event_id := story_lead(events, t.place_id, t.type);
    END IF;

    UPDATE toll_claim SET story_killed = NULL, story_injured = NULL
    WHERE event_id = ANY(ids) AND coalesce(story_killed, story_injured) IS NOT NULL;
    IF t.type IN (SELECT type FROM burstmap.event_types WHERE has_toll)
        AND EXISTS (SELECT FROM toll_claim WHERE event_id = ANY(ids)) THEN
        FOR step IN SELECT * FROM toll_steps(ids, trusted, t.voice_count) LOOP
            UPDATE toll_claim SET story_killed = step.killed, story_injured = step.injured
            WHERE (event_id, post_id, source) = (step.event_id, step.post_id, step.source);
            IF step.last THEN
                t.killed := step.killed;
                t.injured := step.injured;
            END IF;
            IF step.quoted AND corrected_killed IS NULL THEN
                t.toll_source := step.source;
                t.toll_post_id := step.post_id;
            END IF;
        END LOOP;
    END IF;

    UPDATE story SET
        lead_event_id = coalesce(t.lead_event_id, lead_event_id),
        killed = coalesce(corrected_killed, t.killed),
        (
            first_event_id, first_seen, last_seen, window_start, last_reported_at, event_count, post_count,
            voice_count, score, place_id, type, injured, toll_source, toll_post_id, confirmed
        ) = (
            ids[1], t.first_seen, t.last_seen, t.window_start, t.last_reported_at, t.event_count, t.post_count,
            t.voice_count, t.score, t.place_id, t.type, t.injured, t.toll_source, t.toll_post_id, t.confirmed
        )
    WHERE story_id = id;
END
$$;

-- Whatever changes a story's events ends by calling this.
CREATE FUNCTION settle_stories(of_stream integer, ids integer[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    trusted boolean := is_trusted(of_stream);
    events integer[];
    counted record;
BEGIN
    PERFORM FROM story WHERE story_id = ANY(ids) ORDER BY story_id FOR NO KEY UPDATE;
    events := ARRAY(SELECT event_id FROM event WHERE story_id = ANY(ids) AND rank IS NOT NULL);
    -- An event that was stored without its voices adds its own count.
    FOR counted IN
        WITH heard AS MATERIALIZED (
            SELECT event_id, array_agg(DISTINCT voice) AS voices FROM event_post
            WHERE event_id = ANY(events)
            GROUP BY event_id
        )
        SELECT story_id, count(DISTINCT voice) + coalesce(sum(voice_count) FILTER (WHERE voice IS NULL), 0) AS n
        FROM (
            SELECT e.story_id, e.voice_count, unnest(heard.voices) AS voice
            FROM heard, LATERAL (SELECT * FROM event WHERE event.event_id = heard.event_id LIMIT 1) AS e
            UNION ALL
            SELECT unnest(ids), NULL, NULL
        ) AS each_voice
        GROUP BY story_id
    LOOP
        PERFORM settle_story(counted.story_id, counted.n::integer, trusted);
    END LOOP;
    PERFORM stories_changed(of_stream, ids);
END
$$;
