import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstmap.ingest.text.terms import Tokenizer


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Floods flooded the FLOODING town", "flood flood flood town"),
        ("@nasa see https://example.org/fire-alarm and www.example.org", "see"),
        ("#Earthquake!!! (rescue)", "earthquak rescu"),
        ("Kenya's and Kenya’s", "kenya kenya"),
        ("São Paulo, Sao Paulo", "sao paulo sao paulo"),
        ("ＦＩＲＥ 🔥 fire", "fire fire"),
        ("They don't evacuate", "evacu"),
        ("U.S. troops", "us troop"),
        ("1,200 homes, magnitude 7.8", "1200 home magnitud 7.8"),
        ("air-strike", "air strike"),
        ("", ""),
    ],
)
def test_terms_are_the_stems_of_words_that_are_no_links_handles_or_stop_words(text, terms):
    assert Tokenizer().terms(text) == terms


def test_a_streams_own_stop_word_goes_in_every_form():
    assert Tokenizer(["#Refugees"]).terms("refugee #REFUGEES boat Refugees'") == "boat"


@given(st.lists(st.text(), max_size=4))
def test_terms_split_alike_in_python_and_sql_whatever_was_read_before(texts):
    used = Tokenizer()
    for text in texts:
        terms = used.terms(text)
        assert terms == Tokenizer().terms(text) == " ".join(terms.split())
