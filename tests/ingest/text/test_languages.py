import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.errors import BurstmapError
from burstmap.ingest.text.languages import language_of
from burstmap.ingest.text.supported import language_codes


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ouagadougou hotel siege", "en"),
        ("RIP Giorgio Bellandi", "en"),
        ("Wildfire near Los Angeles", "en"),
        ("temblor!!", "es"),
        ("Fuerte #sismo en #Iquique", "es"),
        ("Incendie à Marseille", "fr"),
        ("Enchente em Porto Alegre", "pt"),
        ("Hochwasser in Passau", "de"),
        ("Forte scossa a Modena", "it"),
        ("Наводнение", "ru"),
        ("Вибухи у Києві", "uk"),
        ("انفجار في بيروت", "ar"),
        ("İzmir'de deprem oldu", "tr"),
        ("Banjir di Bekasi", "id"),
        ("De brug is vanmorgen ingestort na zware regen", "nl"),
        ("Powódź zalała kilka miejscowości na południu", "pl"),
        ("زلزله شدیدی تهران را لرزاند", "fa"),
        ("मुंबई में भारी बारिश से बाढ़", "hi"),
        ("東京で地震がありました", "ja"),
        ("🔥 https://example.org/fuego @la_prensa", None),
    ],
)
def test_short_texts_are_told_apart(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("A bridge has collapsed in Porto", "de", "en"),
        ("Eine Brücke ist in Porto eingestürzt", "en", "de"),
        ("Porto", "pt", "pt"),
        ("Jakarta", "in", "id"),
        ("Nairobi", "und", "en"),
        ("🔥", "fr", "fr"),
    ],
)
def test_the_sources_mark_only_breaks_ties(text, declared, language):
    assert language_of(text, declared) == language


@settings(max_examples=500)
@given(st.text(), st.sampled_from([None, "fr", "ja"]))
def test_any_text_is_judged(text, declared):
    language = language_of(text, declared)
    assert language is None or (language.isalpha() and len(language) <= 3)


def test_codes_are_read_as_people_type_them():
    assert language_codes(["FR, en", "pt-BR", "French"]) == ["en", "fr", "pt"]
    assert language_codes(["all"]) == []
    with pytest.raises(BurstmapError, match=r'"ua" is not a supported language.*uk \(Ukrainian\)'):
        language_codes(["en,ua"])
