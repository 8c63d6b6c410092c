"""Fits the weights and thresholds of the stories method, starting from the shipped ones.

With --check it writes nothing. It fits on every other day of the two labelled tweet streams, and prints
the scores of the days left out.
"""

import argparse
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from burstmap.detection.stories import method, parameters
from training.stories import thresholds, truth, weights
from training.stories.ablations import ablations
from training.stories.material import Material
from training.stories.scores import events_of, scored

STREAMS = ["ukraine", "events2012", "sample", "crises", weights.NEWS]
CHECKED = ["ukraine", "events2012"]


def fit(material, windows, clustering):
    labels = {stream: truth.happenings(material.data, stream) for stream in windows}
    confirms = truth.confirmations(material.data, weights.NEWS)
    fitted = thresholds.clustering(material, windows, parameters.FITTED) if clustering else parameters.FITTED
    fitted, grouped = weights.fit(material, windows, labels, confirms, fitted)
    return thresholds.choosing(material, windows, grouped, fitted), grouped


def check(material, windows):
    events = {stream: [None] * len(windows[stream]) for stream in CHECKED}
    for fold in 0, 1:
        fitted, _ = fit(material, windows | {s: windows[s][1 - fold :: 2] for s in CHECKED}, clustering=False)
        for stream in CHECKED:
            held_out = windows[stream][fold::2]
            grouped = [
                method.regrouped(w.corpus, material.read, fitted, lone_reports=False) for w in held_out
            ]
            found = zip(held_out, thresholds.finished(grouped, fitted), strict=True)
            events[stream][fold::2] = [events_of(material, window, each, fitted) for window, each in found]
    for stream in CHECKED:
        print(stream, scored(material.data, "happenings", stream, windows[stream], events[stream]))


def main():
    parser = argparse.ArgumentParser("python -m training.stories", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--ablations", action="store_true", help="score the method without each part")
    parser.add_argument("--clustering", action="store_true", help="choose its thresholds too, which is slow")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the windows and readings, to spare the next run"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        material = Material(args.data, args.keep or Path(folder))
        windows = {stream: material.windows(stream) for stream in STREAMS}
        if args.ablations:
            ablations(material, windows)
        elif args.check:
            check(material, windows)
        else:
            fitted, grouped = fit(material, windows, args.clustering)
            fitted = thresholds.placing(material, windows, grouped, fitted)
            parameters.FILE.write_text(json.dumps(asdict(fitted), indent=2) + "\n")
        material.save()


main()
