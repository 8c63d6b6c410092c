"""Linear models over named features."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def stacked(tables):
    """One table of named columns from several."""
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _fit(features, names, loss, penalty, signs):
    """`loss` takes each row's score, and gives itself and its gradient. `signs` bounds some weights."""
    columns = np.column_stack([features[name] for name in names] + [np.ones(len(features[names[0]]))])
    scale = np.append(columns[:, :-1].std(axis=0) + 1e-6, 1)
    columns, penalties = columns / scale, np.append(np.full(len(names), penalty), 1e-6)

    def objective(weights):
        value, gradient = loss(columns @ weights)
        return value + penalties @ weights**2, columns.T @ gradient + 2 * penalties * weights

    bounds = [{1: (0, None), -1: (None, 0)}.get(signs.get(name), (None, None)) for name in [*names, "bias"]]
    best = minimize(objective, np.zeros(len(scale)), jac=True, method="L-BFGS-B", bounds=bounds).x / scale
    return {
        name: weight for name, weight in zip([*names, "bias"], best.round(2).tolist(), strict=True) if weight
    }


def logistic(features, signs, truth, weight, penalty=2.0):
    """`signs` names the features, each with the sign that its weight must have, or 0. `truth` is a share."""

    def loss(scores):
        return weight @ (np.logaddexp(0, scores) - truth * scores), weight * (expit(scores) - truth)

    return _fit(features, list(signs), loss, penalty, signs)


def choice(features, signs, groups, worth, offset, penalty=2.0):
    """A softmax within each group should choose its worthy rows. `offset` is added to each row's score."""
    total = np.bincount(groups, worth)[groups]

    def loss(scores):
        odds = np.exp(scores + offset - (scores + offset).max())
        chances = odds / np.bincount(groups, odds)[groups]
        return -worth @ np.log(chances), chances * total - worth

    weights = _fit(features, list(signs), loss, penalty, signs)
    weights.pop("bias", None)
    return weights
