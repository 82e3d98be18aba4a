"""Prediction intervals, from how far a formula misses rows that it was not fitted to."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp, floor

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.leverage import left_out, plain_curvatures
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.core.search.noise import likeliest_noise
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED

_KNOTS = 64
# Leaving a row out does not undo the search for a shape, which saw it. Each node is charged so
# many rows for that.
_LUCK_PER_NODE, _MOST_LUCK = 1.0, 0.7


@dataclass(frozen=True)
class Calibration:
    """A row's interval is its prediction p, give or take `width * hypot(p, floor)`.

    Attributes:
        floor: Far above every prediction where the noise is even, and low where it grows with them.
        coverages: Rising shares of new rows.
        widths: That cover them.
    """

    floor: float
    coverages: tuple[float, ...]
    widths: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.coverages) == len(self.widths) > 0:
            raise ValueError("it should have a width for each coverage.")

    def margins(self, predictions: Floats, coverage: float) -> Floats:
        if coverage > self.coverages[-1] + 1e-12:
            most = floor(1e5 * self.coverages[-1]) / 1e5
            raise ValueError(
                f"coverage={coverage} needs {floor(1 / (1 - coverage) - 1e-9):,} rows or more to "
                f"calibrate on. These can vouch for {most}. Ask for less, or add rows."
            )
        width = np.interp(coverage, self.coverages, self.widths)
        return np.asarray(width * np.hypot(predictions, self.floor))


@np.errstate(all="ignore")
def calibrate(program: Program, problem: Problem, validation: Objective | None) -> Calibration:
    """Conformal: the kth smallest of n misses is beaten by k / (n + 1) of new rows."""
    batch, evaluator, rows = Batch.of([program]), problem.evaluator, problem.sample(MOST_SAMPLED)
    predictions = evaluator.values(batch, rows.columns)
    noise = likeliest_noise(rows.least_squares if rows.loss.function else rows, predictions)
    if validation:
        rows, predictions = validation, evaluator.values(batch, validation.columns)
        misses = abs(rows.target - predictions[0])
    else:
        misses = abs(
            left_out(batch, plain_curvatures(batch, rows, evaluator), rows, evaluator)[0][0]
        )
        misses *= exp(min(_LUCK_PER_NODE * len(program) / len(problem.objective), _MOST_LUCK))
    level = 1e-150 if rows.loss.is_relative else noise.floor + 1e-150
    widths = np.nan_to_num(misses / np.hypot(predictions[0], level), nan=np.inf).clip(0, 1e300)
    order, count = np.argsort(widths), len(rows)
    # Weights may mean how common a row is, or how precise. The intervals hold for both.
    ranks = np.minimum(np.cumsum(rows.weights[order]) * count, np.arange(1, count + 1))
    coverages = ranks / (count + 1)
    # The knots crowd towards the largest misses, where users' questions are.
    spread = np.concatenate([np.geomspace(1, count, _KNOTS), np.linspace(1, count, _KNOTS // 2)])
    knots = np.unique(count - spread.round().astype(int))
    return Calibration(
        level, tuple(coverages[knots].tolist()), tuple(widths[order[knots]].tolist())
    )
