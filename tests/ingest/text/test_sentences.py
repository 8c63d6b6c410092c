import pytest

from burstmap.ingest.text.sentences import sentences, tag_runs


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("A dam broke #flood #Kenya 🇰🇪 #news", ["#flood #Kenya 🇰🇪 #news"]),
        ("#a1#b2 A dam broke\n#c3\n#d4", ["#a1#b2", "#c3\n#d4"]),
        ("Blasts heard in #Goma #Congo", ["#Congo"]),
        ("#BREAKING #Kenya's court annuls the vote", ["#BREAKING"]),
        ("Storms hit #Lyon, #Nice and #Pau", []),
        ("It&#39;s #over", []),
    ],
)
def test_a_run_is_the_hashtags_that_no_sentence_needs(text, runs):
    assert [text[start:end] for start, end in tag_runs(text)] == runs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "RT @ann: @bob @cy Fire &amp; smoke in #New_York https://a.example #fire #nyc",
            "Fire & smoke in New York",
        ),
        ("Minister @ann resigns.\nMore soon", "Minister @ann resigns. More soon"),
        ("R&D on C# stops", "R&D on C# stops"),
        ("#a1 #b2", ""),
    ],
)
def test_sentences_are_what_a_reader_would_quote(text, expected):
    assert sentences(text) == expected
