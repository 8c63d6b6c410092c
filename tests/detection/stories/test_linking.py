"""How events of several windows become stories."""

from tests.detection.stories.news import DERAILMENT, FLOOD, QUAKE, chatter, reports

BACKGROUND = chatter(range(7))
AFTERMATH = [
    "Manila flood death toll rises to 40 as the river recedes",
    "Flood toll in Manila reaches 40, evacuees return to muddy homes",
    "Forty dead in the Manila flood; clean-up begins as water recedes",
]


def stories(events):
    return [(event["place_name"], event["story_id"] == event["event_id"]) for event in events]


def test_a_flood_that_goes_on_is_one_story(detect):
    first, second = detect(BACKGROUND + reports(4, FLOOD, "Manila") + [(6, text) for text in AFTERMATH])
    assert first["story_id"] == second["story_id"] == first["event_id"]


def test_the_same_kind_elsewhere_and_another_kind_here_open_stories(detect):
    lisbon = [text.replace("Manila", "Lisbon") for text in AFTERMATH]
    later = [(5, text) for text in lisbon] + reports(6, DERAILMENT, "Manila")
    events = detect(BACKGROUND + reports(4, FLOOD, "Manila") + later)
    assert stories(events) == [("Manila", True), ("Lisbon", True), ("Manila", True)]


def test_months_later_is_another_story(detect):
    posts = BACKGROUND + chatter(range(90, 93)) + reports(5, QUAKE, "Manila") + reports(92, QUAKE, "Manila")
    assert stories(detect(posts)) == [("Manila", True), ("Manila", True)]


def test_an_earlier_event_that_arrives_late_opens_the_story_and_ids_stay(detect):
    [before] = detect(BACKGROUND + [(6, text) for text in AFTERMATH])
    first, second = detect(reports(4, FLOOD, "Manila"))
    assert second["event_id"] == before["event_id"]
    assert second["story_id"] == first["event_id"]


def test_a_flood_is_followed_across_a_border(detect):
    linz = [text.replace("Manila", "Linz") for text in AFTERMATH]
    events = detect(BACKGROUND + reports(5, FLOOD, "Passau") + [(6, text) for text in linz])
    assert stories(events) == [("Passau", True), ("Linz", False)]


def test_the_same_words_on_another_continent_are_another_story(detect):
    events = detect(BACKGROUND + reports(4, DERAILMENT, "Lisbon") + reports(6, DERAILMENT, "Toronto"))
    assert stories(events) == [("Lisbon", True), ("Toronto", True)]
