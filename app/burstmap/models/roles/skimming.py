"""Judges English windows with the role model's skimmer."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from burstmap.models.bert.encoder import Floats
from burstmap.models.roles.contexts import Window
from burstmap.models.roles.exits import Verdicts, softmax, verdict_of
from burstmap.models.skimmer import Passages, in_batches, means, shipped


def skim(windows: Iterable[Window]) -> Verdicts:
    judged: Verdicts = {window: {} for window in windows}
    for batch in in_batches(list(judged)):
        asked = [(window, span) for window in batch for span in window.spans]
        for (window, span), logits in zip(asked, _logits(batch).tolist(), strict=True):
            judged[window][span] = verdict_of(*softmax(logits))
    return judged


def _logits(windows: list[Window]) -> Floats:
    """A row for each span."""
    skimmer, passages = shipped("roles"), Passages([window.tokens for window in windows])
    features = np.fromiter(chain.from_iterable(window.features for window in windows), np.int64)
    states = skimmer.states(passages, skimmer.look_up("features", features))
    owners, first, last = np.array([(at, *span) for at, each in enumerate(windows) for span in each.spans]).T
    own = means(states, passages.starts[owners] + first, last - first)
    return skimmer.head(np.hstack([own, passages.means(states)[owners]]))
