"""The NumPy evaluator: the definition of right answers, and the backend that needs no compiler."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator, NormalEquations
from genomial.core.language.definitions import compute, partial_formulas
from genomial.core.language.program import Program
from genomial.core.products import matmul, weighted_sums

if TYPE_CHECKING:
    from genomial.core.evaluation.objective import Objective


def evaluate(
    program: Program,
    inputs: Floats | Sequence[Floats | float],
    scalar: type[np.floating] = np.float64,
) -> Any:
    """The program's value, where `inputs[i]` is input i. It is a scalar if no array went in.

    >>> evaluate(Program("div add $0 $1 2.0", 2), np.array([[4.0, 1.0], [6.0, 2.0]]))
    array([5. , 1.5])
    """
    with np.errstate(all="ignore"):
        return program.fold(inputs.__getitem__, scalar, compute)


def values_of(program: Program, columns: Floats) -> Floats:
    """The program's value on each row, even if it is a constant. `columns`: (inputs, rows)"""
    return np.full(columns.shape[1], evaluate(program, columns), float)


class NumpyEvaluator:
    """An `Evaluator` that takes one program and one node at a time."""

    def values(self, batch: Batch, columns: Floats) -> Floats:
        values = np.empty((len(batch.shapes), columns.shape[1]))
        for row in range(len(values)):
            values[row] = evaluate(batch.program(row, len(columns)), columns)
        return values

    @np.errstate(all="ignore")
    def losses(self, batch: Batch, objective: Objective) -> Floats:
        columns, target = objective.columns, objective.target
        errors = [
            objective.error(target - evaluate(p, columns)) for p in batch.programs(len(columns))
        ]
        return np.asarray(np.power(errors, objective.loss.degree), float)

    def ranges(self, batch: Batch, columns: Floats) -> tuple[Floats, Floats]:
        programs = (batch.program(row, len(columns)) for row in range(len(batch.shapes)))
        ends = [(v.min(), v.max()) for program in programs for v in _forward(program, columns)]
        bounds = np.array(ends).reshape(-1, 2)
        bounds[~np.isfinite(bounds).all(axis=1)] = np.nan
        return bounds[:, 0], bounds[:, 1]

    def trace(self, program: Program, columns: Floats) -> tuple[Floats, Floats]:
        values = _forward(program, columns)
        trace = np.empty((2, len(program), columns.shape[1]))
        for node, adjoint in enumerate(_backward(program, values)):
            trace[0, node], trace[1, node] = values[node], adjoint
        return trace[0], trace[1]

    def variances(self, batch: Batch, columns: Floats, factors: Floats) -> tuple[Floats, Floats]:
        values, variances = np.empty((2, len(batch.shapes), columns.shape[1]))
        for row, factor in enumerate(factors):
            program = batch.program(row, len(columns))
            nodes, adjoints = self.trace(program, columns)
            jacobian = adjoints[program.slots]
            with np.errstate(all="ignore"):
                whitened = matmul(factor[: len(jacobian), : len(jacobian)], jacobian)
                values[row], variances[row] = nodes[0], (whitened * whitened).sum(axis=0)
        return values, variances

    def normal_equations(
        self, batch: Batch, objective: Objective, smoothing: Floats
    ) -> NormalEquations:
        return summed_in_numpy(self, batch, objective, smoothing)


@np.errstate(all="ignore")
def summed_in_numpy(
    evaluator: Evaluator, batch: Batch, objective: Objective, smoothing: Floats
) -> NormalEquations:
    """The normal equations from each program's trace, which serves a loss in Python too."""
    count, width = batch.parameters.shape
    losses = np.full(count, np.inf)
    curvatures, gradients = np.zeros((count, width, width)), np.zeros((count, width))
    for row, program in enumerate(batch.programs(len(objective.columns))):
        values, adjoints = evaluator.trace(program, objective.columns)
        residuals, used = objective.target - values[0], len(program.parameters)
        if np.isfinite(residuals).all() and (error := objective.error(residuals)) < np.inf:
            scale = objective.root_weights(residuals, smoothing[row])
            jacobian = adjoints[program.slots] * scale
            losses[row] = error**objective.loss.degree
            curvatures[row, :used, :used] = matmul(jacobian, jacobian.T)
            gradients[row, :used] = weighted_sums(jacobian, scale * residuals)
    return NormalEquations(losses, curvatures, gradients)


def _forward(program: Program, columns: Floats) -> list[Any]:
    """Each node's value."""
    values: list[Any] = []

    def keep(value: Any) -> Any:
        values.append(value)
        return value

    with np.errstate(all="ignore"):
        program.fold(
            lambda index: keep(columns[index]),
            lambda number: keep(np.float64(number)),
            lambda operator, *arguments: keep(compute(operator, *arguments)),
        )
    return values[::-1]


def _backward(program: Program, values: list[Any]) -> list[Any]:
    """Each node's adjoint by the chain rule."""
    shape, operators = program.shape, program.operators
    adjoints: list[Any] = [1.0] * len(shape)
    with np.errstate(all="ignore"):
        for node, symbol in enumerate(shape):
            if symbol not in operators:
                continue
            children = program.children(node)
            operands = [values[each] for each in (*children, node)]
            for child, partial in zip(children, partial_formulas(operators[symbol])):
                slope = partial.fold(operands.__getitem__, np.float64, compute)
                finite = np.isfinite(adjoint := adjoints[node] * slope)
                adjoints[child] = adjoint if finite.all() else np.where(finite, adjoint, 0)
    return adjoints
