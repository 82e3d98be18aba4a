"""How well a formula does on some rows."""

from __future__ import annotations

from dataclasses import replace
from math import inf, isnan
from typing import NamedTuple

import numpy as np

from genomial.backends import tape_if_ready
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.losses import MAX, SQUARED
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.program import Program
from genomial.models.model import Model


class Score(NamedTuple):
    """If the formula is undefined on any row, its error is infinite and its R² is -inf."""

    error: float
    r2: float


class Scorer:
    """Scores any number of formulas on the same rows."""

    def __init__(self, rows: Objective) -> None:
        self._rows, self._squared = rows, replace(rows, loss=SQUARED)
        self._evaluator = tape_if_ready() or NumpyEvaluator()

    @np.errstate(all="ignore")
    def score(self, program: Program) -> Score:
        predicted = self._evaluator.values(Batch.of([program]), self._rows.columns)[0]
        rows, residuals = self._rows, self._rows.target - predicted
        error = float(abs(residuals).max() if rows.loss == MAX else rows.error(residuals))
        if isnan(error) or error == inf:
            return Score(inf, -inf)
        rmse = error if rows.loss == SQUARED else float(self._squared.error(residuals))
        return Score(error, r_squared(self._squared, rmse))

    def r2_of_fitted(self, model: Model) -> float:
        """For a model whose `error` is on these very rows, which may spare a pass over them."""
        if model.loss == SQUARED.name and model.error is not None:
            return r_squared(self._squared, model.error)
        return self.score(model.program).r2


def r_squared(rows: Objective, error: float) -> float:
    """From an RMSE on rows with the squared loss: 1 is perfect, and 0 is as good as the mean."""
    if not rows.spread:
        return float(error <= rows.exact_error)
    return 1 - (error / rows.spread) * (error / rows.spread)
