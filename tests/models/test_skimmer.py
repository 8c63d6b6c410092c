"""The skimmers, against the encoders that taught them and the network that torch trains."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.database.vocabulary import TYPES
from burstmap.models import meaning, skimmer
from burstmap.models.meaning import Reader
from burstmap.models.roles.classifier import skimmed
from tests.models.roles.test_classifier import marked
from training.skim import network

HARMLESS = {
    "Parliament passes the budget after an all-night sitting": "politics",
    "Lawmakers approve next year's budget in a late vote": "politics",
    "Carmaker's quarterly profit beats forecasts as sales rise": "business",
    "Striker scores twice as the champions win the cup final": "sport",
}
HARMFUL = [
    "Bus plunges into a ravine in Bolivia, 14 dead",
    "river burst its banks, our street is under water",
]


@pytest.fixture(scope="module")
def reader():
    return Reader(threads=1)


def test_harmless_texts_are_skimmed_much_as_the_encoder_reads_them(reader):
    rough, close = reader.read([*HARMLESS], skim=True), reader.read([*HARMLESS])
    assert [TYPES[kind] for kind in rough.types.argmax(axis=1)] == list(HARMLESS.values())
    assert all(0.8 < cosine < 0.999 for cosine in (rough.vectors * close.vectors).sum(axis=1))
    np.testing.assert_allclose(rough.vectors @ rough.vectors.T, close.vectors @ close.vectors.T, atol=0.15)


def test_harm_and_other_languages_are_never_skimmed(reader):
    texts, languages = [*HARMFUL, "El Parlamento aprueba el presupuesto"], ["en", "en", "es"]
    rough, close = (np.column_stack(reader.read(texts, languages, skim)) for skim in (True, False))
    assert np.array_equal(rough, close)


def test_any_text_can_be_skimmed(reader):
    found = reader.read(["", " ", "broken \ud83d", "\0", "word " * 100_000], skim=True)
    np.testing.assert_allclose(np.linalg.norm(found.vectors, axis=1), 1, rtol=1e-5)
    answers = skimmed([("", []), ("\0", [(0, 1)]), marked("word " * 5000 + "in [Peru]")])
    assert list(map(len, answers)) == [0, 1, 1]


def test_roles_of_names_that_the_gazetteer_accepts():
    cases = {
        "[Chinese] firm to build a port in [Kenya]": ["secondary", "main"],
        "[Portugal] holds an election": ["main"],
        "[Jordan] scores twice as Bulls win": ["none"],
    }
    answers = skimmed([marked(line) for line in cases])
    assert [[verdict.role for verdict in verdicts] for verdicts in answers] == list(cases.values())


words = st.sampled_from(["shares", "rise", "in", "from", "[Peru]", "[Jordan]", "vote", "Says", "."])


@settings(max_examples=15)
@given(st.lists(st.lists(words, max_size=9).map(" ".join).map(marked), min_size=2, max_size=90))
def test_a_result_does_not_depend_on_the_batch(reader, posts):
    alone = np.vstack([np.column_stack(reader.read([text], skim=True)) for text, _ in posts])
    assert np.array_equal(np.column_stack(reader.read([text for text, _ in posts], skim=True)), alone)
    assert skimmed(posts) == [skimmed([post])[0] for post in posts]


def test_a_saved_network_gives_what_it_gave_in_training(tmp_path, monkeypatch):
    torch.manual_seed(0)
    student = network.Meaning().eval()
    torch.nn.init.normal_(student.weight.weight, std=0.2)
    student.save(tmp_path / "meaning.safetensors")
    monkeypatch.setattr(meaning, "shipped", lambda name: skimmer.Skimmer(tmp_path / f"{name}.safetensors"))
    passages = skimmer.Passages([meaning.ENGLISH.tokens(text) for text in ["", *HARMLESS]])
    with torch.no_grad():
        np.testing.assert_allclose(meaning._skimmed(passages), torch.hstack(student(passages)), atol=0.05)
