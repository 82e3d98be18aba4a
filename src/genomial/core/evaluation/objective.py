"""What a formula is fitted to: rows, their weights and a loss."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.losses import RELATIVE, SQUARED, Loss, formulas
from genomial.core.evaluation.reference import evaluate
from genomial.core.language.program import Program
from genomial.core.products import weighted_sums

_EXACT_SHARE_OF_SPREAD = 1e-12
_OUTLYING = 10  # times the third quartile of the residuals
_LEAST_CAP = 1e3
_CELLS_AT_A_TIME = 1 << 17
_CORNER, _NUDGE = 0.03, 1e-3  # for the slopes of a loss that is a function: shares of a residual
_ROUNDING = 16 * float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Objective:
    """Rows to fit, as float64 arrays.

    Attributes:
        columns: The inputs, of shape (inputs, rows) and with any strides.
        target: Of shape (rows,).
        weights: Of shape (rows,). They sum to 1.
        loss: How residuals are charged.
    """

    columns: Floats
    target: Floats
    weights: Floats
    loss: Loss

    def __len__(self) -> int:
        return len(self.target)

    def take(self, rows: Indices) -> Objective:
        columns, weights = np.ascontiguousarray(self.columns[:, rows]), self.weights[rows]
        return Objective(columns, self.target[rows], weights / weights.sum(), self.loss)

    def error(self, residuals: Floats) -> Any:
        """The root of the mean penalty. The last axis of `residuals` runs over the rows."""
        return weighted_sums(self._penalties(residuals), self.charges) ** (1 / self.loss.degree)

    def root_weights(self, residuals: Floats, smoothing: float) -> Floats:
        """The row factors that turn the loss, near these residuals, into plain least squares."""
        if not self.loss.function:
            factors: Floats = evaluate(formulas(self.loss.degree)[1], [residuals, smoothing])
            return np.sqrt(self.charges * factors)
        least = _CORNER * abs(residuals).mean() + 1e-150
        r = np.copysign(np.maximum(abs(residuals), least), residuals)
        slopes = (self._penalties(r * (1 + _NUDGE)) - self._penalties(r)) / (_NUDGE * r)
        factors = np.where(np.isfinite(slopes), np.fmax(slopes / r, 0), 0)
        return np.sqrt(self.weights * factors)

    @cached_property
    def charges(self) -> Floats:
        """What each row's penalty is multiplied by."""
        return self.weights / self.target**2 if self.loss.is_relative else self.weights

    @cached_property
    def shares(self) -> Floats:
        """The same, with a sum of 1."""
        return self.charges / self.charges.sum() if self.loss.is_relative else self.weights

    @cached_property
    def least_squares(self) -> Objective:
        """The same rows, with the same charges on the squares of their residuals."""
        return replace(self, loss=RELATIVE if self.loss.is_relative else SQUARED)

    def tempered(self, anchor: Program) -> Objective:
        """For a robust loss, the rows with less weight on those that are far off the anchor.

        Such a loss barely lets outliers move a fit, but they still swell its error, until real
        gains look too small to be worth a node.
        """
        if not self.loss.is_robust:
            return self
        misses = abs(self.target - evaluate(anchor, self.columns))
        cap = _OUTLYING * np.quantile(misses, 0.75)
        # If it fits most rows exactly, the rest are outliers; but not if it is flat.
        if anchor.inputs:
            cap = max(cap, _LEAST_CAP * self.exact_error)
        if not self.exact_error < cap < np.inf:
            return self
        weights = self.weights * cap / np.fmax(misses, cap)
        return replace(self, weights=weights / weights.sum())

    @cached_property
    def extremes(self) -> Indices:
        """For each column, the rows where it is least and greatest. (inputs, 2)"""
        step, found = _CELLS_AT_A_TIME // max(1, len(self.columns)) + 1, []
        # NumPy would copy a whole table that is in row order.
        for start in range(0, len(self), step):
            block = np.ascontiguousarray(self.columns[:, start : start + step])
            found += [start + block.argmin(axis=1), start + block.argmax(axis=1)]
        rows = np.column_stack(found)
        values = np.take_along_axis(self.columns, rows, axis=1)
        return np.take_along_axis(
            rows, np.column_stack([values.argmin(axis=1), values.argmax(axis=1)]), axis=1
        )

    @cached_property
    def box(self) -> Floats:
        """Those least and greatest values."""
        return np.take_along_axis(self.columns, self.extremes, axis=1)

    @cached_property
    def mean(self) -> float:
        # Summing differences from one row keeps a constant target's value exactly.
        return float(self.target[0] + weighted_sums(self.target - self.target[0], self.shares))

    @cached_property
    def centre(self) -> float:
        """The constant of least error."""
        if self.loss.degree > 2:
            return float(self.target.min() / 2 + self.target.max() / 2)
        if self.loss.function:
            options = np.append(np.quantile(self.target, np.linspace(0, 1, 21)), self.mean)
            errors = [self.error(self.target - option) for option in options]
            return float(options[np.argsort(errors)[0]])
        if not self.loss.is_robust:
            return self.mean
        return float(np.quantile(self.target, 0.5, weights=self.weights, method="inverted_cdf"))

    @cached_property
    def spread(self) -> float:
        """The error of always answering the centre."""
        return float(self.error(self.target - self.centre))

    @cached_property
    def level(self) -> float:
        """How large the centre is, in the error's units."""
        return 0.0 if self.loss.function else 1.0 if self.loss.is_relative else abs(self.centre)

    @cached_property
    def exact_error(self) -> float:
        """Errors below this are rounding, so they all count as equal."""
        if self.loss.function:
            plain = self.least_squares.exact_error
            return max(
                float(self.error(np.full(len(self), plain))), _ROUNDING**2 * self.spread, 1e-150
            )
        return max(_EXACT_SHARE_OF_SPREAD * self.spread, _ROUNDING * self.level, 1e-150)

    @cached_property
    def effective_rows(self) -> float:
        """How many equally weighted rows would tell as much.

        That is all of them if weights mean precision, and 1 / sum(w**2) if they mean importance.
        Users mean either, so this lies between.
        """
        return float(np.sqrt(len(self) / weighted_sums(self.weights, self.weights)))

    def _penalties(self, residuals: Floats) -> Any:
        if not (function := self.loss.function):
            return evaluate(formulas(self.loss.degree)[0], [residuals])
        predictions = np.reshape(self.target - residuals, (-1, len(self)))
        # It gets a copy of the target, which it may change; rounding may take it below 0.
        penalties = [function(self.target.copy(), each) for each in predictions]
        return abs(np.reshape(penalties, np.shape(residuals)))
