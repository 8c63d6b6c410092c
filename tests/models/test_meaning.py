import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.database.vocabulary import TYPES
from burstmap.models.bert.checkpoint import MINILM, MULTILINGUAL, download
from burstmap.models.meaning import DIMENSIONS, Reader

COLLAPSE = {
    "en": "A five-storey building has collapsed in Nairobi, trapping many residents",
    "es": "Se derrumba un edificio de cinco plantas en Nairobi y hay vecinos atrapados",
    "fr": "Un immeuble de cinq étages s'est effondré à Nairobi, des habitants sont ensevelis",
    "pt": "Prédio de cinco andares desaba em Nairóbi e deixa moradores soterrados",
    "de": "In Nairobi ist ein fünfstöckiges Wohnhaus eingestürzt, Bewohner sind verschüttet",
    "it": "Crolla un palazzo di cinque piani a Nairobi, residenti sotto le macerie",
    "ru": "В Найроби обрушился пятиэтажный дом, под завалами остаются жильцы",
    "uk": "У Найробі обвалився п'ятиповерховий будинок, під завалами є мешканці",
    "ar": "انهيار مبنى من خمسة طوابق في نيروبي وسكان عالقون تحت الأنقاض",
    "tr": "Nairobi'de beş katlı bina çöktü, enkaz altında kalanlar var",
    "id": "Gedung lima lantai ambruk di Nairobi, sejumlah penghuni terjebak",
}
KINDS = {
    "Gunmen storm an army post in northern Mali, killing nine soldiers": "attack",
    "Man arrested for stabbing his neighbour to death in Leeds": "crime",
    "Bus plunges into a ravine in Bolivia, 14 dead": "accident",
    "Parliament passes the budget after an all-night sitting": "politics",
    "Thousands of teachers march through Lisbon over pay": "protest",
}
CHATTER = {
    "Praying for everyone affected, stay strong": "en",
    "50% off all trainers this weekend only, order now!": "en",
    "Qué sueño tengo, no quiero ir a clase mañana": "es",
    "Какие же вы все лицемеры, стыдно за вас": "ru",
}


@pytest.fixture(scope="module")
def reader():
    return Reader(threads=1)


def test_english_cosines_are_those_of_the_published_model(reader):
    texts = [*KINDS, COLLAPSE["en"], "Soldiers die in an ambush in Mali"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(download(MINILM))
    bert = transformers.AutoModel.from_pretrained(download(MINILM))
    with torch.no_grad():
        means = [bert(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in texts]
    published = torch.nn.functional.normalize(torch.stack(means)).numpy()
    vectors = reader.read(texts).vectors
    np.testing.assert_allclose(vectors @ vectors.T, published @ published.T, atol=0.03)


def test_one_happening_is_one_in_every_language(reader):
    told, others = reader.read(list(COLLAPSE.values()), list(COLLAPSE)), reader.read(list(KINDS))
    assert (told.vectors @ told.vectors.T).min() > 0.45 > (told.vectors @ others.vectors.T).max()
    assert {TYPES[index] for index in told.types.argmax(axis=1)} == {"accident"}
    assert min(told.p_report.min(), told.p_incident.min()) > 0.5


def test_types_incidents_and_chatter(reader):
    reports = reader.read(list(KINDS))
    assert [TYPES[index] for index in reports.types.argmax(axis=1)] == list(KINDS.values())
    assert list(reports.p_incident > 0.5) == [True, True, True, False, False]
    assert reader.read(list(CHATTER), list(CHATTER.values())).p_report.max() < 0.5 < reports.p_report.min()


@pytest.mark.parametrize("language", ["en", "ar"])
def test_any_text_gives_a_unit_vector_and_probabilities(reader, language):
    found = reader.read(["", " ", "broken \ud83d", "\0", "word " * 100_000], [language] * 5)
    assert (found.vectors.shape, found.vectors.dtype) == ((5, DIMENSIONS), np.float32)
    np.testing.assert_allclose(np.linalg.norm(found.vectors, axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(found.types.sum(axis=1), 1, rtol=1e-5)
    assert [part.shape for part in reader.read([])] == [(0, DIMENSIONS), (0,), (0,), (0, len(TYPES))]


@pytest.fixture(scope="module")
def threaded():
    return Reader(threads=3)


phrases = st.lists(st.sampled_from(["fire", "in", "Peru", "kills", "two", "!"]), max_size=4).map(" ".join)


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(phrases, st.sampled_from(["en", "es"])), min_size=2, max_size=30))
def test_a_result_depends_on_neither_the_batch_nor_the_threads(reader, threaded, posts):
    alone = np.vstack([np.column_stack(reader.read([text], [language])) for text, language in posts])
    texts, languages = zip(*posts, strict=True)
    assert np.array_equal(np.column_stack(reader.read(texts, languages)), alone)
    assert np.array_equal(np.column_stack(threaded.read(texts[::-1], languages[::-1])), alone[::-1])


def test_english_needs_no_multilingual_model(tmp_path, monkeypatch):
    hub = tmp_path / "hub"
    hub.mkdir()
    (hub / download(MINILM).parents[1].name).symlink_to(download(MINILM).parents[1])
    for name, value in {"HF_HUB_CACHE": hub, "BURSTMAP_CACHE": tmp_path, "HF_HUB_OFFLINE": 1}.items():
        monkeypatch.setenv(name, str(value))
    script = """
from burstmap.models.meaning import Reader
from burstmap.models.roles.classifier import Classifier
Classifier().classify([("Fire in Lima", [(8, 12)]), ("Sin nombres", [])], ["en", "es"])
Reader().read(["Fire in Lima", "?"], ["en", None])
print("English done")
Reader().read(["Incendio en Lima"], ["es"])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "English done\n"
    assert f"BurstmapError: The model {MULTILINGUAL.name}" in run.stderr
