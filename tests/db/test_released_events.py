"""Events, stories and reviews that revision 0001 stored."""

from alembic import command

from burstmap.database import exclusive, places, upgrade
from burstmap.database.connection import connect
from tests.reading import column

# A pruned stream. Story 1 has lost its first event to a dismissal, and event 4 is the paper's.
RELEASED = """
    INSERT INTO place (place_id, level, kind, name, path, geom)
    VALUES (7, 'city', 'town', 'Here', '{7}', 'POINT(1 1)'),
        (8, 'city', 'town', 'There', '{8}', 'POINT(2 2)');
    INSERT INTO stream (
        name, window_length, time_zone, history, filters, stopwords, focus, text_version, gazetteer_version,
        frozen_before
    ) VALUES ('old', '1 day', 'UTC', 7, '{}', '{}', '{}', '', '', '2023-06-01');
    INSERT INTO event (
        stream_id, method, window_start, window_end, first_reported_at, detected_rank, rank, score, story_id,
        detected_place_id, place_id, geom, terms, keywords, synopsis, post_count, voice_count, dismissed,
        corrected_place_id, note, reviewed_by, reviewed_at
    )
    SELECT
        1, method, day, day + interval '1 day', day, 1, rank, n, story, 7, coalesce(moved, 7), 'POINT(1 1)',
        '{}', '{}', 'Report ' || n, 1, 1, rank IS NULL, moved, note, who, CASE WHEN who > '' THEN day END
    FROM (VALUES
        (1, 'stories', NULL, 1, NULL, NULL, 'ana'), (2, 'stories', 1, 1, NULL, NULL, NULL),
        (3, 'stories', 1, 1, 8, 'Moved', 'ben'), (4, 'paper', 1, NULL, NULL, NULL, NULL)
    ) AS e (n, method, rank, story, moved, note, who), LATERAL (
        SELECT timestamptz '2023-05-01' + n * interval '1 day'
    ) AS d (day);
    INSERT INTO post (stream_id, post_id, source, created_at, text, retweet, terms)
    SELECT 1, event_id, 'plain', window_start + interval '5 hours', synopsis, false, '' FROM event;
    INSERT INTO event_post (stream_id, post_id, source, event_id)
    SELECT 1, event_id, 'plain', event_id FROM event;
    INSERT INTO event_place SELECT event_id, 7, 'main', 1 FROM event;
    INSERT INTO event_embedding SELECT event_id, array_fill(0.05, '{384}')::vector FROM event;
"""


def test_they_open_whole(databases, monkeypatch):
    monkeypatch.setattr(places, "install", lambda conn: None)
    with databases.empty() as url:
        with exclusive.transaction(url) as (conn, alchemy):
            upgrade.lay_foundations(conn)
            command.upgrade(upgrade._alembic_config(alchemy), "0001")
            conn.execute(RELEASED)
        monkeypatch.setenv("BURSTMAP_DATABASE_URL", url)
        with connect() as conn:
            events = (
                "SELECT event_id, story_id, opens_story, place_name, note FROM burstmap.events ORDER BY 1"
            )
            assert conn.execute(events).fetchall() == [
                (2, 1, True, "Here", None),
                (3, 1, False, "There", "Moved"),
                (4, None, None, "Here", None),
            ]
            stories = """
                SELECT story_id, event_count, place_name, synopsis, to_char(last_reported_at, 'DD HH24')
                FROM burstmap.stories
            """
            assert conn.execute(stories).fetchall() == [(1, 2, "There", "Report 3", "04 05")]
            log = "SELECT event_id, reviewed_by, dismissed, note FROM burstmap.review_log ORDER BY change_id"
            assert conn.execute(log).fetchall() == [(1, "ana", True, None), (3, "ben", False, "Moved")]
            assert column(conn, "SELECT count(*) FROM burstmap.event_embeddings") == [0]

            conn.execute("SELECT burstmap.undo_review(1)")
            assert column(conn, "SELECT first_event_id FROM burstmap.stories WHERE event_count = 3") == [1]
