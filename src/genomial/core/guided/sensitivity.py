"""How a formula's residuals respond to each of its nodes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import PARAMETER
from genomial.core.language.program import Program

_RIDGE = 1e-10
_SMOOTHING = 0.5


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """A formula, linearised. Rows are weighted so that the loss is a plain sum of squares.

    Attributes:
        program: The formula.
        values: Each node's values. (nodes, rows)
        adjoints: The output's derivative by each node. (nodes, rows)
        residuals: The target minus the output. (rows,)
        slots: The nodes that are parameters.
        basis: Orthonormal rows that span what refitting the parameters can do. (parameters, rows)
        unmix: Parameters move by `unmix @ z` when the output moves by `z @ basis`.
    """

    program: Program
    values: Floats
    adjoints: Floats
    residuals: Floats
    slots: list[int]
    basis: Floats
    unmix: Floats


def linearise(program: Program, objective: Objective, evaluator: Evaluator) -> Sensitivity:
    values, adjoints = evaluator.trace(program, objective.columns)
    residuals = objective.target - values[0]
    smoothing = (
        _SMOOTHING * objective.error(residuals) + objective.exact_error
        if objective.loss.reweights
        else 1.0
    )
    scale = objective.root_weights(residuals, smoothing)
    adjoints *= scale
    slots = [node for node, symbol in enumerate(program.shape) if symbol == PARAMETER]
    basis, unmix = orthonormalise(adjoints[slots])
    return Sensitivity(program, values, adjoints, residuals * scale, slots, basis, unmix)


def orthonormalise(vectors: Floats) -> tuple[Floats, Floats]:
    """Orthonormal rows Q with the same span, and the matrix U for which Q = U' vectors."""
    gram = vectors @ vectors.T
    scale = (gram.diagonal() + 1e-300) ** -0.5
    gram *= scale * scale[:, None]
    np.fill_diagonal(gram, 1 + _RIDGE)
    unmix = np.linalg.inv(np.linalg.cholesky(gram)).T * scale[:, None]
    return unmix.T @ vectors, unmix
