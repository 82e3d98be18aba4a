"""What a fit would have missed each row by, had that row been left out."""

from __future__ import annotations

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.fitting import whiten
from genomial.core.evaluation.objective import Objective

_OUTSIZED_WEIGHT = 20  # times the mean


def plain_curvatures(batch: Batch, rows: Objective, evaluator: Evaluator) -> Floats:
    """J'WJ without the loss's own weights, which favour whichever rows a fit passes through."""
    smoothing = np.ones(len(batch.shapes))
    return evaluator.normal_equations(batch, rows.least_squares, smoothing).curvatures


def left_out(
    batch: Batch, curvatures: Floats, rows: Objective, evaluator: Evaluator
) -> tuple[Floats, Floats]:
    """PRESS residuals r / (1 - h), and the leverages h. (programs, rows)"""
    values, leverages = evaluator.variances(batch, rows.columns, whiten(curvatures))
    # A row of outsized weight is one that the user wants met, so it is never left out.
    leverages *= np.where(rows.weights * len(rows) < _OUTSIZED_WEIGHT, rows.charges, 0)
    residuals = np.subtract(rows.target, values, out=values)
    residuals /= np.maximum(1 - leverages, 1e-3)
    return residuals, leverages
