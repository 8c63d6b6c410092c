-- Stories: each event continues the earlier event that it is most like, or opens a story.

CREATE FUNCTION link_stories(of_stream integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_stream(of_stream);
    DELETE FROM task WHERE stream_id = of_stream AND step = 'link';
END
$$;
