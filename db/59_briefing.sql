-- What a briefing says of a story in a period, and the outlines for its map.

-- The toll that a story's posts had reported by the end of these events.
CREATE FUNCTION toll_after(events integer[]) RETURNS burstmap.toll_history
LANGUAGE sql STABLE AS $$
    SELECT * FROM burstmap.toll_history WHERE event_id = ANY(events)
    ORDER BY reported_at DESC, post_id DESC, source DESC
    LIMIT 1
$$;

-- The best posts of these events, one for each voice: the quoted one, the one that gives the toll, and then
-- the likeliest reports that have an address.
CREATE FUNCTION best_sources(events integer[], lead event, toll burstmap.toll_history) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    cited integer[] := events || toll.event_id;
    quoted_source text := lead.synopsis_source;
    quoted_id text := lead.synopsis_post_id;
    toll_source text := toll.source;
    toll_id text := toll.post_id;
    best jsonb;
BEGIN
    WITH evidence AS MATERIALIZED (
        SELECT
            event_id, voice, source, post_id, created_at, author, url, text, p_report, retweet,
            (source = quoted_source AND post_id = quoted_id) IS TRUE AS quoted,
            (source = toll_source AND post_id = toll_id) IS TRUE AS gives_toll
        FROM event_post JOIN post USING (stream_id, post_id, source)
        WHERE event_id = ANY(cited)
    ), ranked AS (
        SELECT *, row_number() OVER (
            ORDER BY quoted DESC, gives_toll DESC, retweet, p_report DESC NULLS LAST,
                created_at, post_id, source
        ) AS standing
        FROM evidence
        WHERE quoted OR gives_toll OR url IS NOT NULL AND event_id = ANY(events)
    )
    SELECT to_jsonb(ARRAY(
        SELECT jsonb_build_object(
            'time', created_at, 'author', author, 'url', url, 'text', text, 'gives_toll', gives_toll
        )
        FROM (
            SELECT *, min(standing) OVER (PARTITION BY coalesce(voice, standing)) AS first_of_voice
            FROM ranked
        ) AS voiced
        WHERE gives_toll OR standing = first_of_voice
        ORDER BY standing
        LIMIT 3
    )) INTO best;
    RETURN best;
END
$$;

CREATE FUNCTION burstmap.story_in_period(id integer, since timestamptz, until timestamptz) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT SECURITY DEFINER SET search_path = burstmap_data, pg_temp AS $$
DECLARE
    t story := (SELECT story FROM story WHERE story_id = id);
    events event[] := ARRAY(
        SELECT e FROM event AS e WHERE story_id = id AND rank IS NOT NULL ORDER BY window_start, rank
    );
    earlier integer[] := ARRAY(SELECT event_id FROM unnest(events) WHERE window_end <= since);
    during integer[] := ARRAY(
        SELECT event_id FROM unnest(events) WHERE window_end > since AND window_start < until
    );
    corrected integer[] := ARRAY(SELECT event_id FROM unnest(events) WHERE corrected_killed IS NOT NULL);
    before burstmap.toll_history := toll_after(earlier);
    toll burstmap.toll_history := toll_after(earlier || during);
    lead event;
BEGIN
    SELECT * INTO lead FROM event WHERE event_id = ANY(during)
    ORDER BY score DESC, window_start, rank
    LIMIT 1;
    IF NOT FOUND THEN
        RETURN NULL;
    ELSIF corrected <> '{}' THEN
        toll := jsonb_populate_record(toll, jsonb_build_object('killed', t.killed, 'post_id', NULL));
        before.killed := CASE WHEN corrected && earlier THEN t.killed ELSE before.killed END;
    END IF;
    RETURN jsonb_build_object(
        'story_id', id, 'is_new', earlier = '{}', 'type', t.type, 'confirmed', t.confirmed,
        'place', nullif(place_label(t.place_id), ''), 'first_seen', t.first_seen,
        'score', lead.score, 'synopsis', lead.synopsis,
        'opening', CASE WHEN earlier <> '{}' THEN (events[1]).synopsis END,
        'killed', toll.killed, 'injured', toll.injured, 'toll_is_reviewers', corrected <> '{}',
        'killed_before', before.killed, 'injured_before', before.injured,
        'killed_now', t.killed, 'injured_now', t.injured,
        'posts', (SELECT sum(post_count) FROM unnest(events) WHERE event_id = ANY(during)),
        'posts_before', (SELECT sum(post_count) FROM unnest(events) WHERE event_id = ANY(earlier)),
        'new_places', ARRAY(
            SELECT p.name FROM unnest(events) AS e JOIN place AS p USING (place_id)
            WHERE e.event_id = ANY(during) AND earlier <> '{}' AND p.place_id NOT IN (
                SELECT unnest(path) FROM unnest(events) JOIN place USING (place_id)
                WHERE event_id = ANY(earlier)
            )
            GROUP BY p.name
            ORDER BY min(e.first_reported_at), p.name
        ),
        'notes', ARRAY(SELECT note FROM unnest(events) WHERE note <> '' AND window_start < until),
        'sources', best_sources(during, lead, toll)
    );
END
$$;
COMMENT ON FUNCTION burstmap.story_in_period IS
'What a briefing says of a story, as JSON: its toll before and at the end of a period, its posts and new '
'places in it, and its best sources. NULL if it has no event in the period.';

CREATE FUNCTION burstmap.country_outlines(west float8, south float8, east float8, north float8, detail float8)
RETURNS TABLE (place_id integer, name text, outline geometry)
LANGUAGE sql STABLE STRICT SECURITY DEFINER SET search_path = burstmap_data, pg_temp
BEGIN ATOMIC
    SELECT p.place_id, p.name, ST_Collect(part.geom) AS outline
    FROM place AS p
    CROSS JOIN unnest(ARRAY[-360, 0, 360]) AS turn (degrees)
    CROSS JOIN ST_MakeEnvelope(west - turn.degrees, south, east - turn.degrees, north, 4326) AS frame (box)
    CROSS JOIN ST_ClipByBox2D(ST_Simplify(p.area, detail), frame.box) AS cut (area)
    CROSS JOIN ST_Dump(ST_Translate(cut.area, turn.degrees, 0)) AS part
    WHERE p.level = 'country' AND p.area && frame.box AND ST_Dimension(part.geom) = 2
    GROUP BY p.place_id;
END;
COMMENT ON FUNCTION burstmap.country_outlines IS
'The countries in a box, cut to it and simplified to so many degrees. The box may reach past the date line.';
