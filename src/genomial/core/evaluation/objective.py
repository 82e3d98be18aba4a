"""What a formula is fitted to: rows, their weights and a loss."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.losses import Loss
from genomial.core.evaluation.reference import evaluate

_EXACT_SHARE_OF_SPREAD = 1e-11
_ROUNDING = 16 * float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Objective:
    """Rows to fit, as contiguous float64 arrays.

    Attributes:
        columns: The inputs, of shape (inputs, rows).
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

    def error(self, residuals: Floats) -> Any:
        """The loss in the target's units. The last axis of `residuals` runs over the rows."""
        penalties = evaluate(self.loss.formulas[0], [residuals])
        return (penalties @ self.weights) ** (1 / self.loss.degree)

    def root_weights(self, residuals: Floats, smoothing: float) -> Floats:
        """The row factors that turn the loss, near these residuals, into plain least squares."""
        factors: Floats = evaluate(self.loss.formulas[1], [residuals, smoothing])
        return np.sqrt(self.weights * factors)

    @cached_property
    def mean(self) -> float:
        # Summing differences from one row keeps a constant target's value exactly.
        return float(self.target[0] + (self.target - self.target[0]) @ self.weights)

    @cached_property
    def spread(self) -> float:
        """The error of always answering the mean."""
        return float(self.error(self.target - self.mean))

    @cached_property
    def exact_error(self) -> float:
        """Errors below this are rounding, so they all count as equal."""
        return max(_EXACT_SHARE_OF_SPREAD * self.spread, _ROUNDING * abs(self.mean), 1e-150)

    @cached_property
    def effective_rows(self) -> float:
        """How many equally weighted rows would tell as much."""
        return float(1 / (self.weights @ self.weights))
