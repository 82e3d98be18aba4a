"""Fitting the parameters of many programs at once, by Levenberg-Marquardt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices, Mask
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program

_LEAST_DAMPING = 1e-14  # keeps the equations of redundant parameters solvable
_RIDGE = 1e-10
_NEGLIGIBLE = 1e-280  # a parameter with less curvature than this stays where it is
_OPTIMISM = 2.0  # a racer is credited with this many times the gain of its next step
# A loss's corner is smoothed over a share of the error, which shrinks with every step.
_FIRST_SMOOTHING, _SHARPEN, _LEAST_SMOOTHING = 0.1, 0.6, 1e-9


class Pace(NamedTuple):
    """How a fit trades speed for care. The defaults suit parameters that are nearly right.

    Attributes:
        iterations: The most steps.
        tolerance: A fit is done when its next step promises less than this share of its loss.
        damping: On the first step.
        ease: What a good step does to the damping.
        stiffen: What a bad step does to it.
        memory: How much of a parameter's earlier curvature still damps it. Without any, one whose
            effect fades can run away to infinity.
    """

    iterations: int
    tolerance: float
    damping: float = 1e-5
    ease: float = 1 / 8
    stiffen: float = 16
    memory: float = 0


class Fit(NamedTuple):
    """Fitted programs.

    Attributes:
        batch: The programs.
        errors: In the target's units, and infinite where a program is undefined.
        curvatures: J'WJ at the fitted parameters.
    """

    batch: Batch
    errors: Floats
    curvatures: Floats

    def take(self, rows: Indices) -> Fit:
        return Fit(self.batch.take(rows), self.errors[rows], self.curvatures[rows])


@np.errstate(all="ignore")
def fit_parameters(
    programs: Sequence[Program],
    objective: Objective,
    evaluator: Evaluator,
    pace: Pace,
    bars: Floats | None = None,
    is_free: Mask | bool = True,
) -> Fit:
    """Lower each program's error from where its parameters stand. No error ever rises.

    With `bars` the fit is a race, which a program leaves once it cannot hope to get below its bar.
    `is_free` tells, by place, which parameters may move.
    """
    batch, degree = Batch.of(programs), objective.loss.degree
    if degree > 2:
        batch = _nearer_start(programs, objective, evaluator, pace, bars, is_free)
    smoothing = np.full(len(programs), objective.spread + objective.exact_error)
    losses, curvatures, gradients = evaluator.normal_equations(batch, objective, smoothing)
    steepest = np.einsum("bii->bi", curvatures).copy()
    goals = np.full(len(programs), np.inf) if bars is None else bars**degree
    damping = np.full(len(programs), pace.damping)

    def try_out(rows: Indices, steps: Floats | None) -> Mask:
        """Take each step if it lowers the loss. With no steps, just weigh the rows anew."""
        trial = batch.take(rows)
        if steps is not None:
            trial.parameters[:] += steps
        outcome = evaluator.normal_equations(trial, objective, smoothing[rows])
        is_taken = (outcome.losses < losses[rows]) | (steps is None)
        is_taken &= np.isfinite(outcome.curvatures.sum(axis=(1, 2)))
        moved = rows[is_taken]
        batch.parameters[moved] = trial.parameters[is_taken]
        losses[moved], curvatures[moved], gradients[moved] = (part[is_taken] for part in outcome)
        return is_taken

    running = stuck = np.flatnonzero(np.isfinite(losses + curvatures.sum(axis=(1, 2))))
    for iteration in range(pace.iterations):
        if objective.loss.is_robust:
            share = max(_FIRST_SMOOTHING * _SHARPEN**iteration, _LEAST_SMOOTHING)
            smoothing = share * losses ** (1 / degree) + objective.exact_error
            try_out(stuck, None)
        steepest = np.maximum(pace.memory * steepest, np.einsum("bii->bi", curvatures))
        steps = damped_steps(
            curvatures[running], gradients[running], steepest[running] * is_free, damping[running]
        )
        gains, current = np.einsum("ij,ij->i", steps, gradients[running]), losses[running]
        # Newton's step, for a penalty that curves this much more than its weights say.
        if degree > 2:
            steps /= degree - 1
            gains *= _OPTIMISM
        hopeful = (gains > pace.tolerance * current) & (
            current - _OPTIMISM * gains < goals[running]
        )
        running = running[hopeful]
        if not len(running):
            break
        is_taken = try_out(running, steps[hopeful])
        stuck = running[~is_taken]
        changed = damping[running] * np.where(is_taken, pace.ease, pace.stiffen)
        damping[running] = np.maximum(changed, _LEAST_DAMPING)
    return Fit(batch, losses ** (1 / degree), curvatures)


def _nearer_start(
    programs: Sequence[Program],
    objective: Objective,
    evaluator: Evaluator,
    pace: Pace,
    bars: Floats | None,
    is_free: Mask | bool,
) -> Batch:
    """Steps on a high power are short, so least squares goes first wherever that gains."""
    batch = Batch.of(programs)
    plain = fit_parameters(programs, objective.least_squares, evaluator, pace, bars, is_free).batch
    has_gained = ~(evaluator.losses(batch, objective) < evaluator.losses(plain, objective))
    batch.parameters[has_gained] = plain.parameters[has_gained]
    return batch


def whiten(gram: Floats) -> Floats:
    """The lower triangular L for which L gram L' is the identity, on one matrix or a stack."""
    system, scale = _rescaled(gram, np.einsum("...ii->...i", gram), _RIDGE)
    try:
        inverse: Floats = np.linalg.inv(np.linalg.cholesky(system))
    except np.linalg.LinAlgError:  # overflow or underflow has ruined a matrix
        return np.array([whiten(each) for each in gram]) if gram.ndim > 2 else np.zeros_like(gram)
    return inverse * scale[..., None, :]


def damped_steps(
    curvatures: Floats, gradients: Floats, steepest: Floats, damping: Floats
) -> Floats:
    """Solve (H + damping * diag(steepest)) step = g."""
    system, scale = _rescaled(curvatures, steepest, damping[:, None])
    try:
        steps: Floats = np.linalg.solve(system, (gradients * scale)[:, :, None])[:, :, 0] * scale
    except np.linalg.LinAlgError:  # rounding has cancelled a slight damping exactly
        return damped_steps(curvatures, gradients, steepest, damping * 1e3 + _RIDGE)
    return steps


def _rescaled(gram: Floats, diagonal: Floats, ridge: Floats | float) -> tuple[Floats, Floats]:
    """Scale rows and columns by `diagonal`, so that units do not matter, and add a ridge."""
    scale = (diagonal > _NEGLIGIBLE) / np.sqrt(np.maximum(diagonal, _NEGLIGIBLE))
    system = gram * scale[..., :, None] * scale[..., None, :]
    np.einsum("...ii->...i", system)[:] += ridge
    return system, scale
