"""Fits the weights by which events are linked into stories, and writes them to db/48_weights.sql.

    python -m training.linking DATA

What a thread looks like depends on the links before it, so each round links with the last round's weights,
and fits on the choices that this put before the linker.
"""

import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from psycopg.rows import dict_row

import burstmap
from tools.benchmarks.scoring import scorer
from tools.benchmarks.setting import data_folder, database
from training.stories.linear import logistic
from training.stories.truth import happenings

WEIGHTS = Path(__file__).parents[1] / "db/48_weights.sql"
HEADLINES = "headlines-train"
# The days to fit on. The rest of events2012 is left for scoring.
DAYS = {
    HEADLINES: ("2015-05-01", "2015-08-11"),
    "crises": ("2012", "2014"),
    "events2012": ("2012", "2012-10-23"),
}
HEADLINES_FROM = "2015-04-23"  # a week of history
ROUNDS = 2
CAUTION = 0.5  # off the log odds: a wrong link hides an incident, and draws further wrong links after it
FOR = "meaning terms same_site spreading same_toll size"
AGAINST = "abroad other_site gap age late_toll lower_toll other_toll voices attack sport"
SIGNS = dict.fromkeys(FOR.split(), 1) | dict.fromkeys(AGAINST.split(), -1)

EVENTS = """
    SELECT
        event_id, thread_id, window_start::date::text AS day, rank, voice_count, detected_killed,
        ARRAY(SELECT post_id FROM event_post AS p WHERE p.event_id = e.event_id) AS posts
    FROM event AS e WHERE stream_id = (stream_named(%s)).stream_id AND rank IS NOT NULL
    ORDER BY window_start, rank
"""
CHOICES = """
    SELECT n.event_id, f.*
    FROM stream AS s JOIN time_window AS w USING (stream_id)
    CROSS JOIN link_neighbours(s, w.window_start, w.window_end) AS n
    CROSS JOIN link_features(n.event_id, n.neighbours, w.window_start - link_horizon(s)) AS f
    WHERE s.name = %s AND n.event_id = ANY(%s)
"""


def detect(data):
    with burstmap.connect() as db, tempfile.NamedTemporaryFile("w", suffix=".jsonl") as headlines:
        for post in scorer(data).records(data / f"streams/{HEADLINES}.jsonl.gz"):
            if HEADLINES_FROM <= post["created_at"] < DAYS[HEADLINES][1]:
                print(json.dumps(post), file=headlines, flush=True)
        for name in DAYS:
            stream = db.stream(name)
            stream.load(headlines.name if name == HEADLINES else data / f"streams/{name}.jsonl.gz")
            stream.detect(voices=1 if name == HEADLINES else 2)


def label_of(event, labels):
    told = Counter(labels[post] for post in sorted(event["posts"]) if post in labels)
    label, count = max(told.items(), key=lambda item: item[1], default=(None, 0))
    return label if 3 * count >= len(event["posts"]) else None


def weight_of(event, stream):
    """Each stream has about an equal say, and its leading events most."""
    if stream == "events2012":
        return min(2, event["voice_count"] / 10)
    return 1 if stream == HEADLINES or event["rank"] <= 5 else 0.3


def examples(conn, stream, labels):
    """Each choice's features, the share of the thread that is the event's happening, and its weight."""
    cursor, (since, until) = conn.cursor(row_factory=dict_row), DAYS[stream]
    events = cursor.execute(EVENTS, [stream]).fetchall()
    wanted = [
        event["event_id"]
        for event in events
        if since <= event["day"] < until and (label_of(event, labels) or event["detected_killed"])
    ]
    choices = defaultdict(list)
    for choice in cursor.execute(CHOICES, [stream, wanted]):
        choices[choice["event_id"]].append(choice)
    held, deadly = defaultdict(Counter), set()
    for event in events:
        label = label_of(event, labels)
        for choice in choices[event["event_id"]]:
            known = held[choice["thread_id"]]
            # A thread of headlines with no label and no toll may still be an incident's aftermath.
            if known or (label and (stream != HEADLINES or choice["thread_id"] in deadly)):
                yield choice, known[label] / max(known.total(), 1), weight_of(event, stream)
        if label:
            held[event["thread_id"]][label] += 1
        if event["detected_killed"]:
            deadly.add(event["thread_id"])


def as_sql(weights):
    terms = [f"{'-+'[w > 0]} {abs(w)} * f.{name}" for name, w in weights.items() if name != "bias"]
    return (
        "-- Written by training/linking.py. An event continues a thread if this is above 0.\n\n"
        "CREATE FUNCTION link_odds(f link_feature) RETURNS float8\nLANGUAGE sql IMMUTABLE AS $$\n"
        + "\n        ".join([f"    SELECT {weights['bias'] - CAUTION:.2f}", *terms])
        + "\n$$;\n"
    )


def fit(conn, data):
    """The streams are detected and linked already."""
    labels, seen = {stream: happenings(data, stream) for stream in DAYS}, []
    for done in range(1, ROUNDS + 1):
        for stream in DAYS:
            if done > 1:
                conn.execute("SELECT queue_all_windows(stream_id, 'link') FROM stream_named(%s)", [stream])
                conn.execute("SELECT link_stories(stream_id) FROM stream_named(%s)", [stream])
            seen += examples(conn, stream, labels[stream])
        choices, truth, weight = zip(*seen, strict=True)
        features = {name: np.array([choice[name] for choice in choices]) for name in SIGNS}
        function = as_sql(logistic(features, SIGNS, np.array(truth), np.array(weight) / done, penalty=1.0))
        conn.execute(function.replace("CREATE", "CREATE OR REPLACE"))
    WEIGHTS.write_text(function)


def main():
    data = data_folder(__doc__)
    with database() as conn:
        detect(data)
        fit(conn, data)


if __name__ == "__main__":
    main()
