"""Benchmark tables, their splits, and the way a front of formulas is scored on them."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sympy

SIZE_LIMITS = (16, 32, 64)
WORST_SCORE = 2.0


class Scored(NamedTuple):
    """One formula: the nodes of its SymPy form, and its MSE over the target's variance."""

    size: int
    train: float
    test: float


@dataclass(frozen=True)
class Split:
    table: str
    seed: int
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray

    def score(self, expression, predict):
        size = sum(1 for _ in sympy.preorder_traversal(expression))
        train = relative_error(predict(self.X), self.y)
        return Scored(size, train, relative_error(predict(self.X_test), self.y_test))


def splits(folder, seeds, rows=None):
    """Every table of the folder, shuffled by each seed, cut to `rows` and split 75/25."""
    for path in sorted(Path(folder).glob("*.csv")):
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        for seed in seeds:
            shuffled = np.random.default_rng(seed).permutation(table)[:rows]
            train, test = np.split(shuffled, [len(shuffled) * 3 // 4])
            yield Split(path.stem, seed, train[:, :-1], train[:, -1], test[:, :-1], test[:, -1])


def quiet_predictor(model):
    """`model.predict` without its warning, since a NaN is scored as an infinite error."""

    def predict(X):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            return model.predict(X)

    return predict


def relative_error(predicted, y):
    with np.errstate(all="ignore"):
        error = float(np.mean((predicted - y) ** 2) / y.var())
    return error if np.isfinite(error) else np.inf


def best_within_limits(front):
    """For each size limit, the capped test error of the formula with the best training error."""
    errors = []
    for limit in SIZE_LIMITS:
        allowed = [formula for formula in front if formula.size <= limit]
        test = min(allowed, key=lambda formula: formula.train).test if allowed else np.inf
        errors.append(min(test, WORST_SCORE))
    return errors


def geometric_mean(values, axis=None):
    return np.exp(np.mean(np.log(values), axis=axis))
