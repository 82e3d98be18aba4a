"""Fitting one program's parameters to full precision, from a start that may be far off."""

from __future__ import annotations

import numpy as np

from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.core.language.program import Program

_THOROUGH = Pace(iterations=3000, tolerance=1e-15, damping=1e-2, ease=1 / 3, stiffen=2, memory=0.9)
_ROUNDS = 20
_TRACED_VALUES = 1 << 22  # at a time, which bounds the memory
_SMOOTHING = 1e-3


@np.errstate(all="ignore")
def fit_precisely(program: Program, objective: Objective, evaluator: Evaluator) -> Program:
    """Levenberg-Marquardt, then Gauss-Newton steps by QR.

    J'J squares the Jacobian's condition number, and so cannot tell a timestamp from a constant.
    """
    fit = fit_parameters([program], objective, evaluator, _THOROUGH)
    program, error = fit.batch.program(0, program.n_inputs), float(fit.errors[0])
    for _ in range(_ROUNDS if np.isfinite(error) else 0):
        trial = _gauss_newton(program, error, objective, evaluator)
        trial_error = objective.error(objective.target - values_of(trial, objective.columns))
        if not trial_error < error * (1 - 1e-9):
            break
        program, error = trial, float(trial_error)
    return program


def _gauss_newton(
    program: Program, error: float, objective: Objective, evaluator: Evaluator
) -> Program:
    slots = program.slots
    residuals = objective.target - values_of(program, objective.columns)
    scale = objective.root_weights(residuals, _SMOOTHING * error + objective.exact_error)
    triangle = np.empty((0, len(slots) + 1))
    block = _TRACED_VALUES // len(program)
    for rows in (slice(start, start + block) for start in range(0, len(objective), block)):
        jacobian = evaluator.trace(program, objective.columns[:, rows])[1][slots]
        weighted = np.vstack([jacobian, residuals[rows]]) * scale[rows]
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, weighted.T]), mode="r"))
    if not np.isfinite(triangle).all():
        return program
    sizes = abs(triangle[:, :-1]).max(axis=0) + 1e-300
    steps = np.linalg.lstsq(triangle[:, :-1] / sizes, triangle[:, -1], rcond=1e-13)[0] / sizes
    return program.with_parameters(steps + program.parameters)
