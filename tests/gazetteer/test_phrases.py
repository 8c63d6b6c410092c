"""English phrases that change what a name means."""

import pytest

from burstmap.gazetteer.finder import Finder
from burstmap.gazetteer.index import shipped_lines

CASES = [
    ("Blast hits the Turkish capital. Dozens hurt", ["Ankara city"]),
    ("Blast Rocks Afghan Capital Killing Five", ["Kabul city"]),
    ("Gunmen attack a mall in Kenya's capital", ["Nairobi city"]),
    ("Fire in the capital of the Philippines", ["Manila city"]),
    ("Jobs in the tech capital of India", ["India country"]),
    ("Fire in the capital of China's Sichuan province", ["China country", "Sichuan region"]),
    ("Shares of China Capital Group fell", ["China country"]),
    ("Shelling in Kharkov region", ["Kharkiv region"]),
    ("Explosion in West, Texas", ["West city", "Texas region"]),
    ("West TX explosion", ["West city", "Texas region"]),
    ("Thinking of #westtx", ["West city", "Texas region"]),
    ("Thinking of #MooreOK", ["Moore city", "Oklahoma region"]),
    ("West Texas plant explodes near Waco", ["West city", "Waco city"]),
    ("Dust storms cross West Texas", ["Texas region"]),
    ("Sanctions by the West", []),
    ("Comet breaks up - The Times of India", []),
    ("Comet breaks up | New York Post https://example.org/a #space", []),
    ("Comet breaks up via Jakarta Globe", []),
    ("Comet breaks up - ABC News (Australia)", []),
    ("Comet breaks up - France 24", []),
    ("Comet breaks up - The Australian", []),
    ("Comet breaks up - India.com", []),
    ("Voice of America: Comet breaks up near the sun", []),
    ("Landslide in Medellin - The Japan Times", ["Medellín city"]),
    ("Quake - Japan on alert", ["Japan country"]),
    ("Quake - Japan On Alert", ["Japan country"]),
    ("Strike - Japan Post Halts All Deliveries", ["Japan country"]),
    ("Strong quake - Japan", ["Japan country"]),
    ("Refugees flee via Turkey", ["Turkey country"]),
]


@pytest.fixture(scope="module")
def finder():
    return Finder()


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_a_phrase_gives_its_place(finder, text, expected):
    rows = [shipped_lines("places").fields(str(mention.place_id)) for mention in finder.find(text)]
    assert [f"{row[4]} {row[2]}" for row in rows] == expected


@pytest.mark.parametrize(
    "spellings",
    ["Kyiv Kiev", "Kharkiv Kharkov", "Mykolaiv Nikolaev", "Zaporizhzhia Zaporozhye", "Bakhmut Artemovsk"],
)
def test_the_spellings_of_a_town_resolve_alike(finder, spellings):
    [one], [other] = (finder.find(f"Shelling in {name}") for name in spellings.split())
    assert one.place_id == other.place_id


def test_a_country_whose_name_looks_like_a_plural_is_no_demonym(finder):
    assert [mention.demonym for mention in finder.find("Philippine troops land in the Philippines")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_focus_passes_over_names_without_a_place(language):
    assert Finder(["GB"]).find("Prince William visits Congress during El Nino", None, language) == []
