import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.models.bert.checkpoint import MINILM, download
from burstmap.models.embedding import DIMENSIONS, Embedder


@pytest.fixture(scope="module")
def embedder():
    return Embedder(threads=1)


@pytest.fixture(scope="module")
def threaded():
    return Embedder(threads=3)


def test_vectors_are_those_of_the_published_model(embedder):
    texts = ["A strong earthquake shook central Italy overnight", "Shares fall", "¿Qué pasó en São Paulo? 🌊"]
    folder = download(MINILM)
    tokenizer, bert = (
        kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    for text, vector in zip(texts, embedder.embed(texts), strict=True):
        with torch.no_grad():
            mean = bert(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0)
        assert vector @ (mean / mean.norm()).numpy() > 0.99


def test_rows_are_units_whatever_the_text(embedder):
    vectors = embedder.embed(["", " ", "broken \ud83d", "word " * 600])
    assert (vectors.shape, vectors.dtype) == ((4, DIMENSIONS), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)
    assert embedder.embed([]).shape == (0, DIMENSIONS)


def test_the_end_of_a_long_text_counts(embedder):
    start = "The meeting went on. " * 110
    flood, match, query = embedder.embed(
        [start + "Rivers flooded the town. " * 20, start + "They won the match. " * 20, "flood"]
    )
    assert flood @ query > match @ query + 0.05


phrases = st.lists(st.sampled_from(["fire", "in", "Peru", "kills", "two", "!"]), max_size=4).map(" ".join)


@settings(max_examples=20)
@given(st.lists(phrases, min_size=2, max_size=30))
def test_a_vector_depends_on_neither_the_batch_nor_the_threads(embedder, threaded, texts):
    alone = np.concatenate([embedder.embed([text]) for text in texts])
    assert np.array_equal(embedder.embed(texts), alone)
    assert np.array_equal(threaded.embed(texts[::-1]), alone[::-1])
