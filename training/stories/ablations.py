"""The stories method with one part taken out, on the windows that it is fitted on."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np

from burstmap.detection.stories import method
from burstmap.detection.stories.parameters import FITTED
from burstmap.detection.stories.placing import Judgement
from training.stories.scores import events_of, scored
from training.stories.thresholds import finished
from training.stories.weights import NEWS


def _all_main(_window, posts, _skim):
    return {post: dict.fromkeys(range(-1, len(post.text)), Judgement("main", 1)) for post in posts}


def ablations(material, windows):
    parts = {
        "All parts": (FITTED, []),
        "Terms alone, no meaning": (
            replace(FITTED, meaning_share=0, same_meaning=0.13, same_happening=np.inf),
            [],
        ),
        "No merging": (replace(FITTED, same_happening=np.inf), []),
        "Chatter stays": (replace(FITTED, least_evidence=-np.inf, least_report=-np.inf), []),
        "Every mention main, no role model": (FITTED, [patch.object(material, "judge", _all_main)]),
    }
    for title, (fitted, patches) in parts.items():
        for each in patches:
            each.start()
        print(title)
        for stream, measure, voices in ("ukraine", "happenings", 2), (NEWS, "incidents", 1):
            grouped = [
                method.regrouped(w.corpus, material.read, fitted, voices == 1) for w in windows[stream]
            ]
            found = zip(windows[stream], finished(grouped, fitted), strict=True)
            events = [events_of(material, window, each, fitted, voices) for window, each in found]
            print(" ", stream, scored(material.data, measure, stream, windows[stream], events), flush=True)
        patch.stopall()
