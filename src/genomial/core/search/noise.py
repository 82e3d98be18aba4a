"""Telling whether noise is even, or grows with the target as in most measurements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.core.products import matmul, weighted_sums
from genomial.core.search.choice import scores
from genomial.core.search.problem import Problem

# A row's deviation levels off at one of these shares of the target's RMS. The first is even noise.
_FLOORS = np.array([1e3, 1, 0.3, 0.1, 1e-2, 1e-3, 1e-4, 1e-6])
_REFIT = Pace(iterations=3, tolerance=1e-3)
_MOST_DOUBT = 30
_UNEVEN = 0.3  # twice the gain in log-likelihood per row


class Noise(NamedTuple):
    """The likeliest account of a target.

    Attributes:
        formula: The place of the predictions that it takes for the truth.
        variances: Each row's, up to a factor.
        floor: The size of target below which they level off.
        is_uneven: Whether it is far likelier than any with even noise.
    """

    formula: int
    variances: Floats
    floor: float
    is_uneven: bool


def likeliest_noise(rows: Objective, predictions: Floats) -> Noise:
    """`predictions` has the shape (formulas, rows), and the last is taken for the target's size."""
    sizes = predictions[-1] ** 2
    typical = float(weighted_sums(sizes, rows.weights)) + 1e-300
    variances = sizes / typical + _FLOORS[:, None] ** 2
    misfits = np.log(matmul((rows.target - predictions) ** 2, (rows.charges / variances).T))
    misfits += weighted_sums(np.log(variances), rows.weights)
    misfits[np.isnan(misfits)] = np.inf
    formula, floor = divmod(int(misfits.argmin()), len(_FLOORS))
    return Noise(
        formula,
        variances[floor],
        float(_FLOORS[floor] * typical**0.5),
        misfits.min() + _UNEVEN < misfits[:, 0].min(),
    )


def doubt_in(rows: Objective, truth: Floats) -> float:
    """How many of these rows tell as much as one with even noise would.

    Noise that grows with the target lies just where a formula can most easily be bent to fit it.
    """
    misses, sizes = rows.charges * (rows.target - truth) ** 2, rows.charges * truth**2
    overlap = len(rows) * weighted_sums(misses / misses.sum(), sizes / sizes.sum())
    return float(np.nan_to_num(overlap).clip(1, _MOST_DOUBT))


def are_bent(programs: Sequence[Program], noise: Noise, rows: Objective, problem: Problem) -> Mask:
    """Which owe their fit to a few noisy rows: with fair weights, a smaller one does better."""
    weights = rows.weights / noise.variances
    reweighted = replace(rows, weights=weights / weights.sum())
    errors = fit_parameters(programs, reweighted, problem.evaluator, _REFIT).errors.tolist()
    fair = scores(programs, errors, replace(problem, objective=rows), doubt=1)
    sizes = np.array(list(map(len, programs)))
    return np.asarray(((sizes < sizes[:, None]) & (fair < fair[:, None])).any(axis=1))
