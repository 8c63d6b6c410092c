"""Fits the prefilter, writes its weights, and prints each language's cross-validated AUC.

python -m training.prefilter.fit DATA CACHE
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from burstmap.ingest.prefilter.features import SHAPES
from burstmap.ingest.prefilter.scoring import SHIPPED, UNIT
from burstmap.ingest.text.supported import ENGLISH, LANGUAGES
from training.labels.examples import CHATTER, Example, crisislex, examples, trainable, wikipedia
from training.prefilter.design import Design, Floats
from training.prefilter.sharpening import sharpened, taught

# What an example counts for, by its source, for reports and for incidents.
WORTH = {
    "wikipedia": (0.05, 0.1), "crisislex": (0.2, 0.1), "headlines-train": (0.3, 2.0), "crises": (1.0, 0.5),
    "congress": (1.0, 1.0), "sample": (1.0, 1.0),
}  # fmt: skip
WRITTEN = (1.5, 1.5)
ROUGH = ("wikipedia", "crisislex")  # their labels answer other questions, so they do not calibrate
SOURCE = 2.0  # the deviation of each source's own intercept
# On a new subject the fit is too sure of itself, and takes too many reports for chatter. So the log-odds of
# a report are raised and then shrunk; those of an incident stay.
RAISE, SHRINK = (1.0, 0.0), (0.6, 1.0)
FOLDS = 4
STEPS = 90


def fitted(design: Design, sources: Floats, truth: Floats, worth: Floats) -> Floats:
    """The mean of two fits, one of which gives each source an intercept that is then dropped.

    Without intercepts the model learns to tell headlines from tweets, which nearly tells reports from chatter
    in these examples. With them it forgets that a text written like a headline is most likely a report.
    """
    return (_ridge(design, sources, truth, worth) + _ridge(design, 0 * sources, truth, worth)) / 2


def _ridge(design: Design, sources: Floats, truth: Floats, worth: Floats) -> Floats:
    sparse, dense = design.sparse, np.hstack([design.dense, SOURCE * sources])
    split = sparse.shape[1]

    def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        single = point.astype(np.float32)
        odds = sparse @ single[:split] + dense @ single[split:]
        error = worth * (expit(odds) - truth)
        total = float(worth @ (np.logaddexp(0, odds, dtype=float) - truth * odds)) + point @ point / 2
        return total, np.concatenate([error @ sparse, error @ dense]) + point

    start = np.zeros(split + dense.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    return np.asarray(best[: -sources.shape[1]], np.float32)


def offset(odds: Floats, truth: NDArray[np.bool_]) -> float:
    """What to add so that 0.5 is the boundary where both classes are equally common."""
    return float(
        brentq(lambda add: expit(odds[truth] + add).mean() + expit(odds[~truth] + add).mean() - 1, -20, 20)
    )


def head(design: Design, chosen: list[Example], which: int) -> dict[str, tuple[dict[str, float], Floats]]:
    """Each language's weights for reports (0) or incidents (1)."""
    answers = [(example.label != CHATTER, example.incident)[which] for example in chosen]
    truth, known = np.array(answers, bool), np.array([answer is not None for answer in answers])
    source, language = np.array([(example.source, example.language) for example in chosen]).T
    sources = np.float32(source[:, None] == np.unique(source))
    worth = np.float32([WORTH.get(name, WRITTEN)[which] for name in source]) * known
    fold, odds = np.random.default_rng(0).integers(FOLDS, size=len(chosen)), np.zeros(len(chosen), np.float32)
    for held_out in (fold == number for number in range(FOLDS)):
        own, rest = np.split(
            fitted(design, sources, np.float32(truth), worth * ~held_out), [design.sparse.shape[1]]
        )
        odds[held_out] = (design.sparse @ own + design.dense @ rest)[held_out]
    coefficients = fitted(design, sources, np.float32(truth), worth)
    by_language = {}
    for code in LANGUAGES:
        rows = (language == code) & known & ~np.isin(source, ROUGH)
        weights, shapes = design.weights(code, SHRINK[which] * coefficients)
        added = offset(odds[rows], truth[rows])
        by_language[code] = (
            weights,
            shapes + SHRINK[which] * (added + RAISE[which]) * (np.array(SHAPES) == "any"),
        )
        print(
            ("report", "incident")[which],
            code,
            rows.sum(),
            f"{roc_auc_score(truth[rows], odds[rows]):.3f} {added:+.1f}",
        )
    return by_language


def main(data: Path, cache: Path) -> None:
    found = trainable(data, [*examples(data), *crisislex(data), *wikipedia(data)[::3]])
    chosen = [example for example in found if example.language in LANGUAGES]
    cache.mkdir(parents=True, exist_ok=True)
    design = Design(chosen, data, cache)
    reports, incidents = head(design, chosen, 0), head(design, chosen, 1)
    for code in LANGUAGES:
        (report, report_shapes), (incident, incident_shapes) = reports[code], incidents[code]
        names = sorted(report)
        weights = np.array([(report[name], incident[name]) for name in names])
        both = np.rint(UNIT * np.vstack([weights, np.column_stack([report_shapes, incident_shapes])]))
        if code == ENGLISH:
            both[:, 1] = np.rint(UNIT * sharpened(names, both[:, 1] / UNIT, taught(data), data))
        weights, shapes = np.split(both.astype(np.int32), [len(names)])
        listed = np.frombuffer("\n".join(names).encode(), np.uint8)
        np.savez_compressed(SHIPPED / f"{code}.npz", names=listed, weights=weights, shapes=shapes)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
