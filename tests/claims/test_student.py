"""The student reads all English, and its answer stands only where it sees no harm."""

from pathlib import Path

import numpy as np
import pytest

from burstmap.claims import reader
from burstmap.claims.bert import runtime
from burstmap.claims.reader import Reader, Text

TOLLS = [line.split("|") for line in Path(__file__).with_name("tolls.txt").read_text("utf-8").splitlines()]
DEADLY = [Text(text) for language, killed, _, text in TOLLS if language == "en" and killed]
HARMLESS = [
    Text(text)
    for text in (
        "Central bank leaves its interest rate unchanged for a third month",
        "Parliament approves next year's budget after a night of debate",
        "Carmaker Announces Quarterly Dividend and a New Finance Chief",
        "Young goalkeeper signs a four-year contract with the champions",
        "honestly the minister should just resign, what a joke of a speech",
        "Museum opens an exhibition of medieval maps and globes",
    )
]
READER = Reader(threads=1)


@pytest.fixture
def in_full(monkeypatch):
    def read(texts):
        with monkeypatch.context() as patch:
            patch.setattr(reader, "HARMLESS", 0)
            return READER.read(texts)

    return read


def test_reports_of_deaths_get_the_full_networks_claims(in_full):
    assert len(DEADLY) > 20
    for claim, full in zip(READER.read(DEADLY), in_full(DEADLY), strict=True):
        assert claim[:-1] == full[:-1]
        assert np.array_equal(claim.vector, full.vector)


def test_harmless_posts_get_the_students_claims_which_are_much_the_same(in_full):
    own, full = READER.read(HARMLESS), in_full(HARMLESS)
    assert [claim.stance for claim in own] == [claim.stance for claim in full]
    alike = np.array([claim.vector for claim in own]) @ np.array([claim.vector for claim in full]).T
    assert alike.argmax(axis=1).tolist() == list(range(len(HARMLESS)))
    assert 0.85 < alike.diagonal().min() <= alike.diagonal().max() < 0.9999


def test_the_runtime_of_a_gpu_gives_the_same_student(monkeypatch):
    expected = READER.read(HARMLESS)
    monkeypatch.setattr(runtime, "compiled", lambda _: None)
    for claim, other in zip(Reader().read(HARMLESS), expected, strict=True):
        assert claim.stance == other.stance
        assert claim.vector @ other.vector > 0.99
