"""What the stories method makes of one window."""

import random

from tests.detection.stories.news import DERAILMENT, EXPLOSION, FLOOD, QUAKE, chatter, reports
from tests.reading import column

BACKGROUND = chatter(range(6))


def places(events):
    return [event["place_name"] for event in events]


def test_a_quiet_stream_has_no_events(detect):
    assert detect(BACKGROUND) == []


def test_one_place_has_several_events_and_the_better_attested_leads(detect):
    first, second = detect(BACKGROUND + reports(5, FLOOD, "Manila", 8) + reports(5, DERAILMENT, "Manila", 3))
    assert places([first, second]) == ["Manila", "Manila"]
    assert "flood" in first["synopsis"].lower()
    assert "derails" in second["synopsis"]


def test_like_happenings_in_two_countries_are_two_events(detect):
    lisbon = [
        "Factory explosion in Lisbon kills two workers",
        "Two dead in Lisbon after an explosion at a paint factory",
        "Lisbon firefighters tackle the paint factory after an explosion",
    ]
    events = detect(BACKGROUND + reports(5, EXPLOSION, "Manila") + [(5, text) for text in lisbon])
    assert sorted(places(events)) == ["Lisbon", "Manila"]


def test_one_happening_takes_one_slot_and_keeps_who_acted(detect, db):
    texts = [
        "Russian jets bomb a market in Aleppo, killing 30",
        "Air strike on Aleppo market kills 30, Russia blamed",
        "Russian warplanes hit a crowded market in Aleppo",
        "Thirty dead after Russian air strike on Syrian market",
        "Turkey condemns the Russian strike on the Aleppo market",
        "France urges an inquiry into the Aleppo market strike",
        "Rescuers dig through the rubble of the bombed Aleppo market",
    ]
    [event] = detect(BACKGROUND + [(5, text) for text in texts])
    assert (event["place_name"], event["post_count"]) == ("Aleppo", 7)
    assert event["synopsis"] in texts[:4], "a report, not a reaction"
    query = "SELECT name FROM burstmap.event_places JOIN burstmap.places USING (place_id) "
    assert "Russia" in column(db, query + "WHERE event_id = %s AND role = 'secondary'", event["event_id"])


def test_a_storm_in_two_states_keeps_both(detect, db):
    texts = [
        "Tornadoes tear through Ohio and Indiana, killing 5",
        "Five killed as tornadoes flatten homes in Indiana and Ohio",
        "Tornadoes leave thousands of homes without power across Ohio, Indiana",
        "Crews search homes wrecked by tornadoes in Indiana and Ohio",
    ]
    [event] = detect(BACKGROUND + [(5, text) for text in texts])
    query = "SELECT name FROM burstmap.event_places JOIN burstmap.places USING (place_id) "
    sites = column(db, query + "WHERE event_id = %s AND role = 'main'", event["event_id"])
    assert {"Ohio", "Indiana"} <= set(sites)


def test_news_of_a_country_is_kept_when_no_post_says_where_it_happened(detect):
    texts = [
        "Creditors reach a debt deal with Portugal after all-night talks",
        "Lenders agree to a debt deal for Portugal",
        "Portugal debt deal agreed by creditors, terms to follow",
        "Markets rally on the creditors' debt deal for Portugal",
    ]
    [event] = detect(BACKGROUND + [(5, text) for text in texts])
    [sited] = [e for e in detect(reports(5, FLOOD, "Manila")) if e["place_name"] == "Manila"]
    assert event["place_name"] == "Portugal"
    assert event["place_confidence"] < sited["place_confidence"]


def test_one_account_makes_no_event(detect):
    assert detect(BACKGROUND + [(*post, "one") for post in reports(5, FLOOD, "Manila", 8) * 20]) == []


def test_a_pasted_text_makes_no_event(detect):
    text = "Huge explosion destroys the harbour in Manila as the government hides the death toll"
    endings = [f" #{tag}" for tag in ("wakeup", "truth", "share", "now")] + [" https://t.co/a", "!!!", ""]
    assert detect(BACKGROUND + [(5, text + ending) for ending in endings * 30]) == []


def test_remarks_rank_below_what_happened(detect):
    remarks = [
        "Could Norway's pension reform pay off? Analysts say it might",
        "Norway pension reform may disappoint, analysts say",
        "Analysts warn that Norway should rethink its pension reform",
        "Why pension reform in Norway would matter, if it comes",
        "Economist says Norway must hurry with pension reform",
    ]
    events = detect(BACKGROUND + [(5, text) for text in remarks] + reports(5, QUAKE, "Manila", 4))
    assert places(events)[0] == "Manila"


def test_an_event_has_words_for_keywords_and_the_time_of_its_first_report(detect):
    [event] = detect(BACKGROUND + reports(5.5, EXPLOSION, "Manila") + reports(5.25, EXPLOSION, "Manila", 1))
    assert {"explosion", "factory", "Manila"} <= set(event["keywords"])
    assert event["first_reported_at"].startswith("2023-05-06T06:")


def test_the_first_window_has_its_events(detect):
    assert places(detect(chatter([0]) + reports(0, QUAKE, "Manila")))[0] == "Manila"


def test_hourly_windows_and_a_gap(detect):
    hours = [hour / 24 for hour in range(5)] + [40]
    events = detect(chatter(hours) + reports(40, QUAKE, "Manila"), "--window", "1h")
    assert places(event for event in events if event["window_end"] == "2023-06-10T01:00:00Z")[0] == "Manila"


def test_level_caps_the_depth(detect):
    assert places(detect(BACKGROUND + reports(5, FLOOD, "Manila"), "--level", "country")) == ["Philippines"]


def test_a_small_happening_is_seen_beside_one_too_large_for_the_graph(detect):
    dice = random.Random(0)
    words = [a + b for a in ("door", "wall", "roof", "road", "lamp") for b in ("way", "top", "side", "line")]
    crowd = [
        (5, f"Earthquake shakes Manila, the {' '.join(dice.sample(words, 4))} fell") for _ in range(3000)
    ]
    events = detect(BACKGROUND + crowd + reports(5, DERAILMENT, "Lisbon", 8))
    assert places(events) == ["Manila", "Lisbon"]
    assert events[0]["post_count"] > 2900


def test_classifying_every_mention_changes_no_event(detect, cli, db, stream):
    before = detect(BACKGROUND + reports(5, FLOOD, "Manila", 8))
    unjudged = "SELECT count(*) FROM burstmap.mentions WHERE stream = %s AND role IS NULL"
    assert column(db, unjudged, stream) != [0]
    assert cli("roles", "classify", "--stream", stream).exit_code == 0
    assert column(db, unjudged, stream) == [0]
    detect([(5, "Lovely weather")], "--terms", 9)
    [after] = detect([(4, "Lovely weather")], "--terms", 10)
    same = ("event_id", "place_name", "place_confidence", "synopsis", "post_count")
    assert [after[column] for column in same] == [before[0][column] for column in same]
