"""How far the skimmers agree with BERT on the scored streams and the wire, and their CPU time.

python -m tools.benchmarks.skimmers DATA
"""

import random
import time
from itertools import chain
from unittest import mock

import numpy as np
from threadpoolctl import threadpool_limits

from burstmap.gazetteer.finder import Finder
from burstmap.ingest.text.languages import language_of
from burstmap.ingest.text.sentences import said
from burstmap.models import meaning
from burstmap.models.roles.classifier import Classifier, skimmed
from burstmap.models.roles.examples import read_examples
from burstmap.models.roles.scoring import score
from tools.benchmarks.setting import data_folder
from training.labels.examples import records

STREAMS = ("headlines", "wire", "events2012", "ukraine")
SAMPLE = 1000


def timed(read, texts):
    read(texts[:5])  # opens the model
    start = time.process_time()
    return read(texts), time.process_time() - start


def meanings(texts):
    reader = meaning.Reader(1)
    close, slow = timed(reader.read, texts)
    with mock.patch.object(meaning, "LEAST_HARM", np.inf):
        rough, quick = timed(lambda some: reader.read(some, skim=True), texts)
    cosine = (rough.vectors * close.vectors).sum(axis=1).mean()
    return cosine, np.mean(rough.types.argmax(axis=1) == close.types.argmax(axis=1)), quick / slow


def roles(texts):
    finder = Finder()
    marked = [(text, spans) for text in texts if (spans := [mention[:2] for mention in finder.find(text)])]
    (close, slow), (rough, quick) = timed(Classifier(threads=1).classify, marked), timed(skimmed, marked)
    pairs = zip(chain(*rough), chain(*close), strict=True)
    return np.mean([one.role == other.role for one, other in pairs]), quick / slow


def main():
    data = data_folder(__doc__)
    threadpool_limits(1)
    print("| Stream | Cosine | Same type | Time | Same role | Time |\n" + "|---" * 6 + "|")
    for name in STREAMS:
        posts = random.Random(0).sample(records(data, f"streams/{name}"), SAMPLE)
        texts = [post["text"] for post in posts if language_of(post["text"]) == "en"]
        figures = *meanings([said(text) for text in texts]), *roles(texts)
        print(f"| `{name}` | " + " | ".join(f"{figure:.2f}" for figure in figures) + " |")
    examples = read_examples(data / "roles/dev.jsonl.gz")
    verdicts = chain(*skimmed([(example.text, example.spans) for example in examples]))
    labels = (label.role for example in examples for label in example.labels)
    print("roles/dev:", score(list(zip(labels, verdicts, strict=True))))


if __name__ == "__main__":
    main()
