"""Formulas as the user gets them: over the table's own columns, and scored on all its rows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.last_stages import residuals_of
from genomial.core.evaluation.losses import MAX
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import MAX_LITERAL
from genomial.core.language.program import Program
from genomial.core.search.problem import Problem

_UNDEFINED = 1e300  # JSON has no infinity
_ROUNDING_ROWS = 2048
_ROUNDING_MAY_COST, _ROUNDING_MAY_SHIFT = 1e-3, 0.05  # as shares of the error


class Finished(NamedTuple):
    """A formula over the table's own columns.

    Attributes:
        program: The formula.
        rounded: The same, with the fewest digits that keep the fit.
        size: Its nodes, or their costs.
        error: On all the training rows.
        max_error: The largest residual on any of them, or with a tolerance on a validation row.
    """

    program: Program
    rounded: Program
    size: int
    error: float
    max_error: float


@np.errstate(all="ignore")
def error_on(rows: Objective, program: Program, evaluator: Evaluator) -> float:
    return float(rows.error(residuals_of(program, rows, evaluator)))


@np.errstate(all="ignore")
def measure(
    programs: Sequence[Program], problem: Problem, validation: Objective | None = None
) -> list[Finished]:
    """The programs as they stand, on all the training rows. The best one comes last."""
    objective = problem.objective

    def on_all_rows(program: Program, rounded: Program) -> Finished:
        program, rounded = problem.over_table(program), problem.over_table(rounded)
        residuals = residuals_of(program, objective, problem.evaluator)
        worst = float(abs(residuals).max())
        error = worst if objective.loss == MAX else float(objective.error(residuals))
        if validation and problem.demands.tolerance:
            missed = abs(residuals_of(program, validation, problem.evaluator)).max()
            worst = max(worst, float(np.fmin(missed, _UNDEFINED)))
        size = len(program) + problem.demands.surcharge(program)
        return Finished(program, rounded, size, error, worst)

    results = []
    for program, rounded in zip(programs, _shortest(programs, programs[-1], problem)):
        result = on_all_rows(program, rounded)
        if result.error <= objective.exact_error:  # 0.5 may be truer than 0.49999999999999994
            result = min(on_all_rows(rounded, rounded), result, key=lambda each: each.error)
        results.append(result)
    return results


def with_wholes(formula: Finished) -> Finished:
    """A parameter that is exactly a whole number is shown as one."""
    shown = formula.rounded
    for node, value in zip(formula.program.slots, formula.program.parameters):
        if value.is_integer() and abs(value) <= MAX_LITERAL:
            shown = shown.replace(node, int(value))
    return formula._replace(rounded=shown)


def _shortest(programs: Sequence[Program], anchor: Program, problem: Problem) -> list[Program]:
    """Each program with its parameters rounded to the fewest digits that keep its fit."""
    sample, tolerance = problem.sample(_ROUNDING_ROWS).tempered(anchor), problem.demands.tolerance

    def values_of(candidates: Sequence[Program]) -> Floats:
        return problem.evaluator.values(Batch.of(candidates), sample.columns)

    values = values_of(programs)
    errors, worst = sample.error(sample.target - values), abs(sample.target - values).max(axis=1)
    most_error = np.maximum(errors * (1 + _ROUNDING_MAY_COST), sample.exact_error)
    # Unfitted constants may fit better once rounded, but that would be another formula.
    most_shift = np.maximum(errors * _ROUNDING_MAY_SHIFT, 2 * sample.exact_error)
    most_miss = np.where(worst <= (tolerance or -1), tolerance or 0, np.inf)
    shortest, waiting = list(programs), np.arange(len(programs))
    for digits in range(1, 17):
        trials = [programs[place].rounded(digits) for place in waiting.tolist()]
        rounded = values_of(trials)
        is_close = sample.error(sample.target - rounded) <= most_error[waiting]
        is_close &= sample.error(values[waiting] - rounded) <= most_shift[waiting]
        if tolerance:
            is_close &= abs(sample.target - rounded).max(axis=1) <= most_miss[waiting]
        for place, trial in compress(zip(waiting, trials), is_close):
            shortest[place] = trial
        if not len(waiting := waiting[~is_close]):
            break
    return shortest
