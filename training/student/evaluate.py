"""How far the reader with its student agrees with the English network alone, on texts that neither learnt.

python -m training.student.evaluate DATA
"""

from unittest import mock

import numpy as np

from burstmap.claims import reader
from burstmap.claims.bert.checkpoint import is_english
from burstmap.gazetteer.finder import Finder
from burstmap.ingest.text.languages import language_of
from tools.benchmarks.setting import data_folder
from training.labels.examples import records

POSTS = 8000  # the last of each stream


def main():
    data, finder, network = data_folder(__doc__), Finder(), reader.Reader()
    print(
        "| Stream | Student's | Stance | Type | Roles | Cosine | Incidents passed on |\n" + "|---" * 7 + "|"
    )
    for name in "headlines", "articles", "ukraine", "canada":
        said = dict.fromkeys(post["text"] for post in records(data, f"streams/{name}")[-POSTS:])
        english = (text for text in said if is_english(language_of(text)))
        texts = [reader.Text(text, mentions=[found[:2] for found in finder.find(text)]) for text in english]
        with mock.patch.object(reader, "HARMLESS", 0):
            full = network.read(texts)
        pairs = zip(network.read(texts), full, strict=True)
        own = [(one, other) for one, other in pairs if not np.array_equal(one.vector, other.vector)]
        shares = (
            len(own) / len(texts),
            np.mean([one.stance == other.stance for one, other in own]),
            np.mean([one.type == other.type for one, other in own]),
            np.mean([one.roles[at].role == other.roles[at].role for one, other in own for at in one.roles]),
            np.mean([one.vector @ other.vector for one, other in own]),
            1 - sum(other.p_incident >= 0.5 for _, other in own) / sum(c.p_incident >= 0.5 for c in full),
        )
        print(f"| `{name}` |", *(f"{share:.3f} |" for share in shares), flush=True)


if __name__ == "__main__":
    main()
