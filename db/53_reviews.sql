-- Reviews: the one thing that people write. They are kept on the event's row, which detection preserves.

CREATE VIEW burstmap.reviews AS
SELECT
    e.event_id, e.dismissed, e.corrected_place_id, e.note, e.reviewed_by, e.reviewed_at,
    s.name AS stream, e.method, e.window_start, e.synopsis, e.detected_place_id,
    e.detected_rank IS NOT NULL AS detected,
    e.window_start AT TIME ZONE 'UTC' AS window_start_utc,
    e.window_end AT TIME ZONE 'UTC' AS window_end_utc,
    e.geom
FROM event AS e
INNER JOIN stream AS s ON e.stream_id = s.stream_id
WHERE e.detected_rank IS NOT NULL OR e.reviewed_at IS NOT NULL;
COMMENT ON VIEW burstmap.reviews IS
'Every event, dismissed ones too. UPDATE dismissed, corrected_place_id or note; DELETE clears a review.';
COMMENT ON COLUMN burstmap.reviews.event_id IS 'The event.';
COMMENT ON COLUMN burstmap.reviews.dismissed IS 'True takes the event out of every other view.';
COMMENT ON COLUMN burstmap.reviews.corrected_place_id IS 'The place where it really happened, from places.';
COMMENT ON COLUMN burstmap.reviews.note IS 'Free text, shown in events.';
COMMENT ON COLUMN burstmap.reviews.reviewed_by IS 'The login that last changed the review.';
COMMENT ON COLUMN burstmap.reviews.reviewed_at IS 'When it did. NULL if there is no review.';
COMMENT ON COLUMN burstmap.reviews.stream IS 'The event''s stream.';
COMMENT ON COLUMN burstmap.reviews.method IS 'The event''s method.';
COMMENT ON COLUMN burstmap.reviews.window_start IS 'The event''s window.';
COMMENT ON COLUMN burstmap.reviews.synopsis IS 'The event''s synopsis.';
COMMENT ON COLUMN burstmap.reviews.detected_place_id IS 'The place that detection chose.';
COMMENT ON COLUMN burstmap.reviews.detected IS 'False if detection no longer finds the event.';
COMMENT ON COLUMN burstmap.reviews.window_start_utc IS 'window_start in UTC without a zone.';
COMMENT ON COLUMN burstmap.reviews.window_end_utc IS 'The window''s end in UTC without a zone.';
COMMENT ON COLUMN burstmap.reviews.geom IS 'A point inside the event''s place, as corrected.';

CREATE FUNCTION write_review() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = burstmap_data, pg_temp AS $$
DECLARE
    e event;
BEGIN
    SELECT * INTO e FROM event WHERE event_id = coalesce(OLD.event_id, NEW.event_id);
    IF NOT FOUND THEN
        RAISE EXCEPTION 'There is no event %.', NEW.event_id;
    END IF;
    -- Detection locks a window's events in this order too.
    PERFORM FROM event
    WHERE stream_id = e.stream_id AND method = e.method
        AND first_reported_at >= e.window_start AND first_reported_at < e.window_end
    ORDER BY event_id
    FOR UPDATE;
    SELECT * INTO STRICT e FROM event WHERE event_id = e.event_id;

    -- Only what the statement changes is written, so that two reviewers do not undo each other.
    IF TG_OP = 'DELETE' OR NEW.dismissed IS DISTINCT FROM OLD.dismissed THEN
        e.dismissed := coalesce(NEW.dismissed, false);
    END IF;
    IF NEW.corrected_place_id IS DISTINCT FROM OLD.corrected_place_id THEN
        e.corrected_place_id := NEW.corrected_place_id;
    END IF;
    IF NEW.note IS DISTINCT FROM OLD.note THEN
        e.note := nullif(NEW.note, '');
    END IF;
    SELECT place_id, geom INTO e.place_id, e.geom
    FROM place WHERE place_id = coalesce(e.corrected_place_id, e.detected_place_id);
    IF NOT FOUND THEN
        RAISE EXCEPTION 'There is no place %. Look it up in burstmap.places.', e.corrected_place_id;
    END IF;
    IF e.dismissed OR e.corrected_place_id IS NOT NULL OR e.note IS NOT NULL THEN
        e.reviewed_by := session_user;
        e.reviewed_at := now();
    ELSE
        e.reviewed_by := NULL;
        e.reviewed_at := NULL;
    END IF;

    UPDATE event
    SET (dismissed, corrected_place_id, note, reviewed_by, reviewed_at, place_id, geom)
        = (e.dismissed, e.corrected_place_id, e.note, e.reviewed_by, e.reviewed_at, e.place_id, e.geom)
    WHERE event_id = e.event_id;
    PERFORM rank_window(e.stream_id, e.method, e.window_start, e.window_end);
    RETURN coalesce(NEW, OLD);
END
$$;
REVOKE EXECUTE ON FUNCTION write_review FROM public;

CREATE TRIGGER write_review INSTEAD OF INSERT OR UPDATE OR DELETE ON burstmap.reviews
FOR EACH ROW EXECUTE FUNCTION write_review();
