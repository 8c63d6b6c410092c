-- Removal: delete notices, `forget` and `prune`. A tombstone keeps a removed post from coming back.

CREATE FUNCTION post_digest(post_id text) RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT sha256(textsend('post ' || post_id)) $$;

CREATE FUNCTION author_key(author text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT lower(ltrim(author, '@')) $$;

CREATE FUNCTION author_digest(author text) RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT sha256(textsend('author ' || author_key(author))) $$;

-- A Bluesky post's id begins with its account's DID, by which notices name the author.
CREATE FUNCTION account_of(post_id text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN starts_with(post_id, 'at://') THEN split_part(post_id, '/', 3) END
$$;

-- A rejected record could not be parsed, so it goes if any of its fields is a removed id or name.
CREATE FUNCTION holds_removed(of_stream integer, record text) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM tombstone) AND EXISTS (
        SELECT
        FROM regexp_split_to_table(record, '[][{}",;|\t\r\n]+') AS part, btrim(part, ' :''') AS field
        JOIN tombstone AS t ON t.digest IN (post_digest(field), author_digest(field))
        WHERE t.stream_id IN (0, of_stream)
    )
$$;

CREATE FUNCTION store_rejects(of_stream integer, of_file text, lines bigint[], reasons text[], records text[])
RETURNS void LANGUAGE sql AS $$
    INSERT INTO reject (stream_id, digest, file, line, reason, record)
    SELECT of_stream, sha256(textsend(ROW(of_file, line, record)::text)), of_file, line, reason, record
    FROM unnest(lines, reasons, records) AS r (line, reason, record)
    WHERE NOT holds_removed(of_stream, record)
    ON CONFLICT DO NOTHING
$$;

CREATE FUNCTION delete_posts(of_stream integer, of_source text, ids text[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM mention WHERE stream_id = of_stream AND post_id = ANY(ids) AND source = of_source;
    DELETE FROM post WHERE stream_id = of_stream AND post_id = ANY(ids) AND source = of_source;
END
$$;

-- An event that lost evidence keeps nothing of it, even before it is detected again, which in a pruned
-- window it never is.
CREATE FUNCTION retract_evidence(of_event integer) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    e event;
    remaining record;
    quoted record;
BEGIN
    SELECT * INTO e FROM event WHERE event_id = of_event;
    SELECT count(*) AS posts, min(p.created_at) AS first,
        string_to_array(string_agg(p.terms, ' '), ' ') AS terms
    INTO remaining
    FROM event_post AS ep JOIN post AS p USING (stream_id, post_id, source)
    WHERE ep.event_id = of_event;
    SELECT p.source, p.post_id, p.text INTO quoted
    FROM event_post AS ep JOIN post AS p USING (stream_id, post_id, source)
    WHERE ep.event_id = of_event
    ORDER BY (p.source, p.post_id) = (e.synopsis_source, e.synopsis_post_id) DESC, p.created_at, p.post_id,
        p.source
    LIMIT 1;

    IF (quoted.source, quoted.post_id) IS DISTINCT FROM (e.synopsis_source, e.synopsis_post_id) THEN
        DELETE FROM event_embedding WHERE event_id = of_event;
    END IF;
    UPDATE event SET
        post_count = remaining.posts,
        first_reported_at = coalesce(remaining.first, window_start),
        voice_count = CASE WHEN voice_count IS NOT NULL THEN least(voice_count, remaining.posts) END,
        (synopsis_source, synopsis_post_id, synopsis) = (quoted.source, quoted.post_id, quoted.text),
        (terms, keywords) = (
            SELECT coalesce(array_agg(term), '{}'), coalesce(array_agg(keyword), '{}')
            FROM unnest(e.terms, e.keywords) AS k (term, keyword)
            WHERE term = ANY(remaining.terms)
        ),
        detected_rank = CASE WHEN remaining.posts > 0 THEN detected_rank END
    WHERE event_id = of_event;
    PERFORM rank_window(e.stream_id, e.method, e.window_start, e.window_end);
END
$$;

-- A pruned window is never counted again, so these posts' terms are taken out of its counts instead.
-- The windows that follow have it as history.
CREATE FUNCTION uncount_frozen(s stream, of_source text, ids text[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    instants timestamptz[];
    term_lists text[];
BEGIN
    SELECT array_agg(created_at), array_agg(terms) INTO instants, term_lists FROM post
    WHERE stream_id = s.stream_id AND post_id = ANY(ids) AND source = of_source
        AND created_at < s.frozen_before;

    WITH lost AS MATERIALIZED (
        SELECT window_number(s.window_length, s.time_zone, instant) AS number, term, count(*) AS occurrences
        FROM unnest(instants, term_lists) AS gone (instant, terms), string_to_table(gone.terms, ' ') AS term
        GROUP BY 1, 2
    )
    UPDATE time_window AS w SET (terms, counts) = (
        SELECT coalesce(array_agg(held.term), '{}'),
            coalesce(array_agg(held.count - coalesce(occurrences, 0)), '{}')
        FROM unnest(w.terms, w.counts) AS held (term, count)
        LEFT JOIN lost ON lost.number = w.number AND lost.term = held.term
        WHERE held.count > coalesce(occurrences, 0)
    )
    WHERE w.stream_id = s.stream_id AND w.number IN (SELECT number FROM lost);
    IF FOUND THEN
        PERFORM reopen_windows(s, ARRAY[s.frozen_before]);
    END IF;
END
$$;

-- Removes the stored posts that have one of these ids, and returns how many there were.
CREATE FUNCTION remove_posts(of_stream integer, of_source text, ids text[]) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    s stream := lock_stream(of_stream);
    instants timestamptz[];
    events integer[];
BEGIN
    SELECT array_agg(created_at) INTO instants FROM post
    WHERE stream_id = of_stream AND post_id = ANY(ids) AND source = of_source;
    SELECT array_agg(DISTINCT event_id) INTO events FROM event_post
    WHERE stream_id = of_stream AND post_id = ANY(ids) AND source = of_source;

    DELETE FROM event_post WHERE stream_id = of_stream AND post_id = ANY(ids) AND source = of_source;
    IF s.frozen_before IS NOT NULL THEN
        PERFORM uncount_frozen(s, of_source, ids);
    END IF;
    PERFORM delete_posts(of_stream, of_source, ids);
    PERFORM retract_evidence(event_id) FROM unnest(events) AS event_id;
    PERFORM reopen_windows(s, instants);
    RETURN coalesce(cardinality(instants), 0);
END
$$;

-- Removes posts now and for the future, and returns how many were stored. Stream 0 stands for all, those yet
-- to be made included, and an empty source for any.
CREATE FUNCTION forget(of_stream integer, of_source text, ids text[], authors text[]) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    streams integer[] := ARRAY(SELECT stream_id FROM stream WHERE of_stream IN (0, stream_id) ORDER BY 1);
    author_keys text[] := ARRAY(SELECT author_key(unnest(authors)));
    ambiguous text;
    held record;
    removed integer := 0;
BEGIN
    PERFORM lock_stream(stream_id) FROM unnest(streams) AS stream_id;
    SELECT post_id INTO ambiguous FROM post
    WHERE stream_id = ANY(streams) AND post_id = ANY(ids) AND of_source IN ('', source)
    GROUP BY post_id
    HAVING min(created_at) <> max(created_at);
    IF FOUND THEN
        RAISE EXCEPTION 'Several posts have the id %. Say which with --stream or --source.', ambiguous;
    END IF;

    -- A short id may be a row number, which in another stream would be another post's.
    INSERT INTO tombstone (digest, stream_id, source)
    SELECT post_digest(id), of_stream, of_source FROM unnest(ids) AS id
    WHERE of_stream <> 0 OR length(id) >= 14
    UNION
    SELECT author_digest(unnest(authors)), of_stream, of_source
    ON CONFLICT DO NOTHING;

    FOR held IN
        SELECT stream_id, source, array_agg(post_id) AS ids
        FROM (
            SELECT stream_id, source, post_id FROM post WHERE stream_id = ANY(streams) AND post_id = ANY(ids)
            UNION
            -- author_key and account_of, spelt out for the shards of a cluster, which lack our functions.
            SELECT stream_id, source, post_id FROM post
            WHERE authors <> '{}' AND stream_id = ANY(streams) AND (
                lower(ltrim(author, '@')) = ANY(author_keys)
                OR starts_with(post_id, 'at://') AND split_part(post_id, '/', 3) = ANY(author_keys)
            )
        ) AS matched
        WHERE of_source IN ('', source)
        GROUP BY stream_id, source
    LOOP
        -- By id too, since another file may hold the same post without its author.
        INSERT INTO tombstone (digest, stream_id, source)
        SELECT post_digest(unnest(held.ids)), held.stream_id, held.source
        ON CONFLICT DO NOTHING;
        removed := removed + remove_posts(held.stream_id, held.source, held.ids);
    END LOOP;
    DELETE FROM reject WHERE stream_id = ANY(streams) AND holds_removed(stream_id, record);
    RETURN removed;
END
$$;

-- Freezes the windows that end by `before`, and deletes those of their posts that are no event's evidence.
-- Their counts stay, as the history of later windows.
CREATE FUNCTION prune(of_stream integer, before timestamptz) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    s stream := lock_stream(of_stream);
    first_open bigint := least(
        window_number(s.window_length, s.time_zone, before),
        (SELECT coalesce(max(number) + 1, 0) FROM time_window WHERE stream_id = of_stream)
    );
    since timestamptz := coalesce(s.frozen_before, '-infinity');
    until timestamptz := window_start(s.window_length, s.time_zone, first_open);
    deleted bigint;
BEGIN
    IF NOT EXISTS (SELECT FROM time_window WHERE stream_id = of_stream AND number < first_open) THEN
        RETURN 0;
    END IF;
    IF NOT EXISTS (SELECT FROM detector WHERE stream_id = of_stream)
        OR EXISTS (SELECT FROM task WHERE stream_id = of_stream AND number < first_open) THEN
        RAISE EXCEPTION 'Some of those windows have not been detected yet. Run `burstmap detect` first.';
    END IF;
    UPDATE stream SET frozen_before = greatest(since, until) WHERE stream_id = of_stream;
    DELETE FROM post AS p
    WHERE p.stream_id = of_stream AND p.created_at >= since AND p.created_at < until AND NOT EXISTS (
        SELECT FROM event_post AS ep
        WHERE (ep.stream_id, ep.post_id, ep.source) = (p.stream_id, p.post_id, p.source)
    );
    GET DIAGNOSTICS deleted = ROW_COUNT;
    DELETE FROM mention AS m
    WHERE m.stream_id = of_stream AND m.created_at >= since AND m.created_at < until AND NOT EXISTS (
        SELECT FROM post AS p WHERE (p.stream_id, p.post_id, p.source) = (m.stream_id, m.post_id, m.source)
    );
    RETURN deleted;
END
$$;
