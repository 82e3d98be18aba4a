"""Judging fitted formulas: whether they are safe, and what error to expect on new rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Fit, Pace, fit_parameters
from genomial.core.evaluation.leverage import left_out, plain_curvatures
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.archive import Elite
from genomial.core.guided.luck import behaviour_luck, markup, shape_luck
from genomial.core.language.program import Program
from genomial.core.language.simplify import simplify
from genomial.core.search.guard import probe, well_behaved
from genomial.core.search.problem import Problem

_REFIT = Pace(iterations=4, tolerance=3e-4)
_ONE_ROW_LEVERAGE, _ONE_ROW_PENALTY = 0.9, 1.2
_MOST_CANCELLATION = 1e3  # how many times the target's size a parameter's effect may be
_MOST_PARAMETERS_PER_ROW = 2 / 3  # with one for nearly every row, anything fits exactly


def judge(
    programs: Sequence[Program], fit: Fit, sample: Objective, problem: Problem
) -> list[Elite]:
    """Elites for the programs that are safe. `fit` holds the same formulas, in any form."""
    batch, floor = Batch.of(programs), problem.objective.exact_error
    probed = probe(batch, problem.probes, problem)
    is_exact = fit.errors <= floor
    if sample.loss.degree != 2:
        fit = fit._replace(curvatures=plain_curvatures(fit.batch, sample, problem.evaluator))

    luck = shape_luck(batch, problem.n_inputs)
    errors = _leave_one_out(fit, sample, problem)
    errors *= markup(luck + behaviour_luck(probed, problem), sample)
    errors = np.where(is_exact, floor, np.maximum(errors, floor))

    is_safe = well_behaved(probed, fit.errors, problem) & np.isfinite(errors)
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
    residuals, leverages = left_out(fit.batch, fit.curvatures, sample, problem.evaluator)
    # A term that serves one row fits it perfectly, and 0 / 0 would hide that.
    serves_one_row = leverages.max(axis=1) > _ONE_ROW_LEVERAGE
    errors: Floats = sample.error(residuals) * np.where(serves_one_row, _ONE_ROW_PENALTY, 1)
    return errors


def _cancels(fit: Fit, sample: Objective) -> Mask:
    """Whether huge terms cancel, which leaves a formula at the mercy of its last digits."""
    effects = np.sqrt(np.einsum("bii->bi", fit.curvatures)) * abs(fit.batch.parameters)
    limit = _MOST_CANCELLATION * (sample.least_squares.spread + sample.least_squares.level)
    return np.asarray(effects.max(axis=1, initial=0) > limit)
