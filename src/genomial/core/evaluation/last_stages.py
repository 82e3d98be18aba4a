"""The last fit under the two losses that a search only comes near.

A search for the least worst error lowers the residuals' eighth powers, and one under Huber's loss
lowers their sizes. Both are far cheaper than the real thing, and rank formulas much as it does.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.losses import HUBER, MAX, SQUARED
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.core.products import matmul

_HUBER_CORNER, _HUBER_ROUNDS = 1.345, 8  # in deviations; on normal noise it is 95% efficient
_HUBER_STEP = Pace(iterations=2, tolerance=1e-9, damping=1e-7)
_SPREAD_ROWS, _WORST_ROWS = 384, 128
_LINEARISATIONS, _LAWSON_STEPS, _HASTE = 8, 30, 1.5
_SHARES = (1, 0.5, 0.2, 0.05)  # of a step, since the linear model may not reach so far
_SETTLED = 0.998


def last_stage(program: Program, objective: Objective, evaluator: Evaluator) -> Program:
    if objective.loss == MAX:
        return minimax(program, objective, evaluator)
    return _huber(program, objective, evaluator) if objective.loss == HUBER else program


@np.errstate(all="ignore")
def minimax(program: Program, objective: Objective, evaluator: Evaluator) -> Program:
    """Lower the worst error on any row. It is worked on a few rows, which the worst ones join."""
    misses = abs(residuals := residuals_of(program, objective, evaluator))
    rows = np.arange(0, len(objective), len(objective) // _SPREAD_ROWS + 1)
    for _ in range(_LINEARISATIONS if program.parameters else 0):
        if not objective.exact_error < (worst := misses.max()) < np.inf:
            break
        rows = np.union1d(
            rows, np.argpartition(-misses, min(_WORST_ROWS, len(misses)) - 1)[:_WORST_ROWS]
        )
        jacobian = evaluator.trace(program, objective.columns[:, rows])[1][program.slots]
        step = _lawson(jacobian, residuals[rows] / worst) * worst
        for share in _SHARES:
            trial = program.with_parameters(share * step + program.parameters)
            if abs(left := residuals_of(trial, objective, evaluator)).max() < worst:
                program, residuals, misses = trial, left, abs(left)
                break
        if not misses.max() < _SETTLED * worst:
            break
    return program


def residuals_of(program: Program, rows: Objective, evaluator: Evaluator) -> Floats:
    values = evaluator.values(Batch.of([program]), rows.columns)[0]
    return np.asarray(np.subtract(rows.target, values, out=values))


def typical_deviation(residuals: Floats, weights: Floats, fitted: int) -> float:
    """The deviation of normal noise, told from the median so that outliers do not count.

    A robust fit passes through a row for each parameter that was `fitted`, so those do not count.
    """
    level = min(1, (1 + fitted / len(residuals)) / 2)
    median = np.quantile(abs(residuals), level, weights=weights, method="inverted_cdf")
    return 1.4826 * float(median)


def _lawson(jacobian: Floats, residuals: Floats) -> Floats:
    """The step of least max |r - step @ J|: weights are multiplied by the misses, in turn."""
    sizes = abs(jacobian).max(axis=1) + 1e-300
    basis, strengths, turn = np.linalg.svd(jacobian.T / sizes, full_matrices=False)
    is_real = strengths > 1e-12 * strengths[0]
    basis, ridge = basis.T[is_real], 1e-14 * np.eye(is_real.sum())
    weights, best, least = residuals**2 + 1e-2, np.zeros(len(basis)), 1.0
    for _ in range(_LAWSON_STEPS):
        weighted = basis * (weights := weights / weights.max())
        move = np.linalg.solve(matmul(weighted, basis.T) + ridge, weighted @ residuals)
        misses = abs(residuals - move @ basis)
        if misses.max() < least:
            best, least = move, misses.max()
        weights *= (misses + 1e-30) ** _HASTE
    return np.asarray((best / strengths[is_real]) @ turn[is_real] / sizes)


@np.errstate(all="ignore")
def _huber(program: Program, objective: Objective, evaluator: Evaluator) -> Program:
    """Least squares, in which a row beyond the corner weighs the less the further off it is."""
    for _ in range(_HUBER_ROUNDS):
        residuals = residuals_of(program, objective, evaluator)
        corner = _HUBER_CORNER * typical_deviation(
            residuals, objective.weights, len(program.parameters)
        )
        if not objective.exact_error < corner < np.inf:
            break
        weights = objective.weights * corner / np.maximum(abs(residuals), corner)
        rows = replace(objective, weights=weights / weights.sum(), loss=SQUARED)
        fit = fit_parameters([program], rows, evaluator, _HUBER_STEP)
        program = fit.batch.program(0, program.n_inputs)
    return program
