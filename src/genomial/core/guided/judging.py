"""Judging fitted formulas: whether they are safe, and what error to expect on new rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Fit, Pace, fit_parameters, whiten
from genomial.core.evaluation.losses import LOSSES
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.archive import Elite
from genomial.core.guided.luck import behaviour_luck, markup, shape_luck
from genomial.core.language.program import Program
from genomial.core.language.simplify import simplify
from genomial.core.search.guard import well_behaved
from genomial.core.search.problem import Problem

_REFIT = Pace(iterations=4, tolerance=3e-4)
_ONE_ROW_LEVERAGE, _ONE_ROW_PENALTY = 0.9, 1.2
_OUTSIZED_WEIGHT = 20  # times the mean
_MOST_CANCELLATION = 1e3  # how many times the target's size a parameter's effect may be
_MOST_PARAMETERS_PER_ROW = 2 / 3  # with one for nearly every row, anything fits exactly


def judge(
    programs: Sequence[Program], fit: Fit, sample: Objective, problem: Problem
) -> list[Elite]:
    """Elites for the programs that are safe. `fit` holds the same formulas, in any form."""
    batch, floor = Batch.of(programs), problem.objective.exact_error
    ranges = problem.evaluator.ranges(batch, problem.probes)
    is_exact = fit.errors <= floor
    if sample.loss.reweights:  # its weights favour whichever rows a fit passes through
        plain = replace(sample, loss=LOSSES["squared"])
        sums = problem.evaluator.normal_equations(fit.batch, plain, fit.errors)
        fit = fit._replace(curvatures=sums.curvatures)

    luck = shape_luck(batch, problem.n_inputs)
    errors = _leave_one_out(fit, sample, problem)
    errors *= markup(luck + behaviour_luck(batch, ranges, problem), sample)
    errors = np.where(is_exact, floor, np.maximum(errors, floor))

    is_safe = well_behaved(batch, ranges, fit.errors, problem) & np.isfinite(errors)
    is_safe &= is_exact | ~_cancels(fit, sample)
    most_parameters = max(2, _MOST_PARAMETERS_PER_ROW * len(sample))
    scores = zip(errors.tolist(), np.maximum(fit.errors, floor).tolist(), luck.tolist())
    return [
        Elite(program, problem.size(program), problem.complexity(program), *score)
        for program, score, safe in zip(programs, scores, is_safe)
        if safe and len(program.parameters) <= most_parameters
    ]


def rejudge(programs: Sequence[Program], sample: Objective, problem: Problem) -> list[Elite]:
    """Formulas from elsewhere, refitted and judged on this sample."""
    fit = fit_parameters(programs, sample, problem.evaluator, _REFIT)
    fit = fit.take(np.flatnonzero(np.isfinite(fit.errors)))
    fitted = fit.batch.programs(problem.n_inputs)
    return judge([simplify(each, problem.operators) for each in fitted], fit, sample, problem)


def _leave_one_out(fit: Fit, sample: Objective, problem: Problem) -> Floats:
    """PRESS: a row left out of the fit would have the residual r / (1 - h), for leverage h."""
    values, leverages = problem.evaluator.variances(
        fit.batch, sample.columns, whiten(fit.curvatures)
    )
    # A row of outsized weight is one that the user wants met, so it is never left out.
    leverages *= np.where(sample.weights * len(sample) < _OUTSIZED_WEIGHT, sample.weights, 0)
    residuals = np.subtract(sample.target, values, out=values)
    residuals /= np.maximum(1 - leverages, 1e-3)
    # A term that serves one row fits it perfectly, and 0 / 0 would hide that.
    serves_one_row = leverages.max(axis=1) > _ONE_ROW_LEVERAGE
    errors: Floats = sample.error(residuals) * np.where(serves_one_row, _ONE_ROW_PENALTY, 1)
    return errors


def _cancels(fit: Fit, sample: Objective) -> Mask:
    """Whether huge terms cancel, which leaves a formula at the mercy of its last digits."""
    effects = np.sqrt(np.einsum("bii->bi", fit.curvatures)) * abs(fit.batch.parameters)
    limit = _MOST_CANCELLATION * (sample.spread + abs(sample.centre))
    return np.asarray(effects.max(axis=1, initial=0) > limit)
