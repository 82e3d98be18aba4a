"""Fitting one program's parameters to full precision, from a start that may be far off."""

from __future__ import annotations

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.last_stages import last_stage, residuals_of, typical_deviation
from genomial.core.evaluation.losses import HUBER
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program

_THOROUGH = Pace(iterations=3000, tolerance=1e-15, damping=1e-2, ease=1 / 3, stiffen=2, memory=0.9)
_NEARBY, _ROUGH_ROWS = Pace(iterations=100, tolerance=1e-15), 16_384
_ROUNDS = 20
_TRACED_VALUES = 1 << 22  # at a time, which bounds the memory
_SMOOTHING = 1e-3
_UNTOLD = 1e-13  # of the strongest direction
_OF_HUBER, _OF_MEDIANS = 1.026, 1.253  # their standard errors over a mean's, on normal noise


@np.errstate(all="ignore")
def fit_precisely(program: Program, objective: Objective, evaluator: Evaluator) -> Program:
    """Levenberg-Marquardt, then Gauss-Newton steps by QR.

    J'J squares the Jacobian's condition number, and so cannot tell a timestamp from a constant.
    """
    starts, pace = [program], _THOROUGH
    if len(objective) > 2 * _ROUGH_ROWS:  # the long way is gone on a share of the rows
        some = objective.take(np.arange(0, len(objective), len(objective) // _ROUGH_ROWS))
        starts += fit_parameters(starts, some, evaluator, pace).batch.programs(program.n_inputs)
        losses = np.nan_to_num(evaluator.losses(Batch.of(starts), objective), nan=np.inf)
        starts, pace = [starts[losses.argmin()]], _NEARBY if losses.argmin() else pace
    fit = fit_parameters(starts, objective, evaluator, pace)
    program, error = fit.batch.program(0, program.n_inputs), float(fit.errors[0])
    for _ in range(_ROUNDS if np.isfinite(error) else 0):
        trial = _gauss_newton(program, error, objective, evaluator)
        trial_error = objective.error(residuals_of(trial, objective, evaluator))
        if not trial_error < error * (1 - 1e-9):
            break
        program, error = trial, float(trial_error)
    return last_stage(program, objective, evaluator)


@np.errstate(all="ignore")
def standard_errors(
    program: Program, objective: Objective, evaluator: Evaluator
) -> tuple[float, ...] | None:
    """Of its fitted parameters: the roots of the diagonal of s**2 (J'WJ)**-1.

    One that the rows cannot tell, as in a*b*x, has an infinite one. None for a loss that tells
    nothing of the noise.
    """
    if not objective.loss.has_statistics:
        return None
    residuals = residuals_of(program, objective, evaluator)
    noise = float(objective.error(residuals))
    if objective.loss.is_robust:
        inefficiency = _OF_HUBER if objective.loss == HUBER else _OF_MEDIANS
        noise = inefficiency * typical_deviation(
            residuals, objective.weights, len(program.parameters)
        )
    triangle = _triangle(program, residuals, np.sqrt(objective.charges), objective, evaluator)[
        :, :-1
    ]
    sizes = abs(triangle).max(axis=0, initial=0) + 1e-300
    padded = np.vstack([triangle / sizes, np.zeros((len(sizes), len(sizes)))])
    _, strengths, directions = np.linalg.svd(padded, full_matrices=False)
    is_told = strengths > _UNTOLD * strengths.max(initial=0)
    variances = ((directions[is_told] / strengths[is_told, None]) ** 2).sum(axis=0)
    errors = noise * np.sqrt(variances / (len(objective) - is_told.sum())) / sizes
    errors[np.isnan(errors) | (abs(directions[~is_told]) > 1e-6).any(axis=0)] = np.inf
    return tuple(errors.tolist())


def _gauss_newton(
    program: Program, error: float, objective: Objective, evaluator: Evaluator
) -> Program:
    residuals = residuals_of(program, objective, evaluator)
    scale = objective.root_weights(residuals, _SMOOTHING * error + objective.exact_error)
    triangle = _triangle(program, residuals, scale, objective, evaluator)
    if not np.isfinite(triangle).all():
        return program
    sizes = abs(triangle[:, :-1]).max(axis=0) + 1e-300
    steps = np.linalg.lstsq(triangle[:, :-1] / sizes, triangle[:, -1], rcond=1e-13)[0] / sizes
    return program.with_parameters(steps + program.parameters)


def _triangle(
    program: Program, residuals: Floats, scale: Floats, objective: Objective, evaluator: Evaluator
) -> Floats:
    """R of the QR factors of [J r], with rows times `scale`."""
    slots = program.slots
    triangle = np.empty((0, len(slots) + 1))
    block = _TRACED_VALUES // len(program)
    for rows in (slice(start, start + block) for start in range(0, len(objective), block)):
        jacobian = evaluator.trace(program, objective.columns[:, rows])[1][slots]
        weighted = np.vstack([jacobian, residuals[rows]]) * scale[rows]
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, weighted.T]), mode="r"))
    return triangle
