import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from burstmap.ingest.text.supported import LANGUAGES
from burstmap.ingest.text.terms import LINK, Tokenizer, Tokenizers, has_more_links, words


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
        ("Porto dailywren.example.com/news/world/2... bit.ly/x1 wren.social/2024/flo…", "porto"),
        ("Roads closed.Trains/buses, 120 km/h, U.S./China", "road close train buse 120 km us china"),
        ("", ""),
    ],
)
def test_terms_are_the_stems_of_words_that_are_no_links_handles_or_stop_words(text, terms):
    assert Tokenizer().terms(text) == terms


def test_a_streams_own_stop_word_goes_in_every_form():
    assert Tokenizer(["#Refugees"]).terms("refugee #REFUGEES boat Refugees'") == "boat"


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("es", "inundación inundacion INUNDACIONES"),
        ("fr", "l'explosion d’explosions explosion"),
        ("pt", "explosão explosões explosao"),
        ("de", "Brände Brand Brandes"),
        ("it", "dell'alluvione alluvioni"),
        ("ru", "взрыв взрывы взрыва"),
        ("uk", "вибух вибухи вибухів вибуху"),
        ("uk", "пожежа пожежі пожежу"),
        ("ar", "انفجار الانفجار اِنْفِجَار"),
        ("tr", "YANGIN yangın yangında"),
        ("tr", "İzmir'de İZMİR izmir"),
        ("id", "banjir kebanjiran"),
    ],
)
def test_the_forms_of_a_word_share_a_term(language, forms):
    terms = Tokenizers()[language].terms(forms).split()
    assert terms == [terms[0]] * len(forms.split())


@pytest.mark.parametrize(
    ("language", "news", "stops"),
    [
        ("en", "fire state dead", "the of"),
        ("es", "fuego estado muertos fuerza", "el más mas"),
        ("fr", "feu état morts mine", "le qu'il été"),
        ("pt", "fogo estado mortos", "não nao uma"),
        ("de", "Feuer Staat tot", "der für wurde"),
        ("it", "fuoco stato morti", "della è"),
        ("ru", "пожар государство погибли", "это её"),
        ("uk", "пожежа держава загиблі", "що її"),
        ("ar", "حريق دولة قتلى وقف", "في إلى"),
        ("tr", "yangın devlet ölü", "ve şu NASIL"),
        ("id", "kebakaran negara tewas", "yang untuk"),
    ],
)
def test_stop_words_go_and_news_stays(language, news, stops):
    tokenizer = Tokenizers()[language]
    assert tokenizer.terms(stops) == ""
    assert len(tokenizer.terms(news).split()) == len(news.split())


def test_a_streams_own_stop_word_is_stemmed_in_each_language():
    assert Tokenizers(["réfugié"])["fr"].terms("Les réfugiés, un bateau") == "bateau"


@given(st.lists(st.text(), max_size=4), st.sampled_from([*LANGUAGES, "ja", None]))
def test_terms_split_alike_in_python_and_sql_whatever_was_read_before(texts, language):
    used = Tokenizers()[language]
    for text in texts:
        terms = used.terms(text)
        assert terms == Tokenizers()[language].terms(text) == " ".join(terms.split())


@given(st.text("aw1.,:'#@-/(_", max_size=7), st.sampled_from(["en", "fr", "tr"]))
@example("www.", "en")
def test_the_short_cuts_give_the_terms_of_a_tokens_words(token, language):
    tokenizer = Tokenizers()[language]
    assert tokenizer.terms(token).split() == list(filter(None, map(tokenizer.term, words(token))))


@given(
    st.lists(st.sampled_from(["https://", "HTTP://", "t.co/", "WWW.", "a", " ", " "])).map("".join),
    st.integers(0, 2),
)
def test_the_short_cut_counts_the_same_links(text, than):
    assert has_more_links(text, than) == (len(LINK.findall(text)) > than)
