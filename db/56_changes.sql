-- Called in the transaction that changed these stories, once their rows are up to date.

CREATE FUNCTION stories_changed(of_stream integer, ids integer[]) RETURNS void
LANGUAGE sql AS $$
    SELECT pg_notify('burstmap_stories', name) FROM stream WHERE stream_id = of_stream AND ids <> '{}'
$$;
