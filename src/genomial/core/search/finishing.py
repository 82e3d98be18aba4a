"""From a search's front to the user's. This is a view of a state, and never feeds back."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import inf
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import MAX_LITERAL
from genomial.core.language.program import Program, as_program
from genomial.core.search.choice import choose, choose_most_accurate
from genomial.core.search.guard import well_behaved
from genomial.core.search.noise import are_bent, doubt_in, likeliest_noise
from genomial.core.search.pareto import pareto_front
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.core.search.strategy import HALL_OF_FAME, Found, Manner, State
from genomial.core.snapping.contenders import snap_contenders

REFIT = Pace(iterations=3, tolerance=1e-6)
_ROUNDING_ROWS, _NOISE_ROWS = 2048, 4096
_ROUNDING_MAY_COST, _ROUNDING_MAY_SHIFT = 1e-3, 0.05  # as shares of the error


class Finished(NamedTuple):
    """A formula over the table's own columns.

    Attributes:
        program: The formula.
        rounded: The same, with the fewest digits that keep the fit.
        size: Its nodes.
        error: On all the training rows, in the target's units.
        max_error: The largest residual on any of them.
    """

    program: Program
    rounded: Program
    size: int
    error: float
    max_error: float


class Outcome(NamedTuple):
    """The front by training error, the formula chosen from it, and the most accurate ones."""

    front: tuple[Finished, ...]
    chosen: Finished
    hall_of_fame: tuple[Finished, ...]


@np.errstate(all="ignore")
def finish(
    state: State, problem: Problem, manner: Manner, validation: Objective | None = None
) -> Outcome:
    found = [*(f for f in state.runners_up if f.size <= problem.max_size), *state.front]
    programs = [formula.program for formula in found]
    sample = problem.sample(MOST_SAMPLED).tempered(programs[-1])
    overfits, doubt = [1.0] * len(found), 1.0
    if manner.polishes or not manner.takes_the_best:  # nothing else reads them
        overfits, doubt = _distrust(found, min(1, state.rows / len(sample)), problem)
    if manner.polishes:
        programs = snap_contenders(
            *refit(programs, sample, problem), overfits, sample, problem, doubt
        )
    # A constant is defined everywhere, so something always remains.
    results = map(_with_wholes, measure([as_program(problem.objective.centre), *programs], problem))
    defined = [pair for pair in zip(results, [1.0, *overfits]) if pair[0].error < inf]
    measured = [formula for formula, _ in defined]
    floor = problem.objective.exact_error
    ranked = sorted(dict.fromkeys(measured), key=lambda each: (max(each.error, floor), each.size))
    if validation:
        written = [formula.program for formula in measured]
        missed = [error_on(validation, program, problem.evaluator) for program in written]
        chosen = measured[choose_most_accurate(written, missed, validation)]
    elif manner.takes_the_best:
        chosen = ranked[0]
    else:
        chosen = _most_promising(defined, problem.over_table(found[-1].program), problem, doubt)
    # What is no larger and fits the training rows better, yet was not chosen, is overfitted.
    others = [f for f in measured if f.size > chosen.size or f.error > chosen.error]
    return Outcome(pareto_front([chosen, *others]), chosen, tuple(ranked[:HALL_OF_FAME]))


def _distrust(found: Sequence[Found], seen: float, problem: Problem) -> tuple[list[float], float]:
    """The factor by which new rows would raise each one's error, and the doubt in the rows.

    The search has `seen` a share of the rows, and the others thin out its luck.
    """
    programs = [formula.program for formula in found]
    rows = problem.sample(_NOISE_ROWS).tempered(programs[-1])
    predictions = problem.evaluator.values(Batch.of(programs), rows.columns)
    noise = likeliest_noise(rows, predictions)
    bent = np.zeros(len(found), bool)
    if noise.is_uneven and found[-1].error > problem.objective.exact_error:
        bent = are_bent(programs, noise, rows, problem.evaluator)
    overfits = [
        inf if is_bent else (formula.error / formula.fitted_error) ** seen
        for formula, is_bent in zip(found, bent)
    ]
    return overfits, doubt_in(rows, predictions[noise.formula])


def _most_promising(
    with_overfits: Sequence[tuple[Finished, float]], best: Program, problem: Problem, doubt: float
) -> Finished:
    rows = problem.objective.tempered(best)
    is_tempered = rows is not problem.objective
    expected = [
        overfit * (error_on(rows, f.program, problem.evaluator) if is_tempered else f.error)
        for f, overfit in with_overfits
    ]
    programs = [formula.program for formula, _ in with_overfits]
    return with_overfits[choose(programs, expected, problem.objective, doubt)][0]


@np.errstate(all="ignore")
def error_on(rows: Objective, program: Program, evaluator: Evaluator) -> float:
    values = evaluator.values(Batch.of([program]), rows.columns)[0]
    return float(rows.error(rows.target - values))


@np.errstate(all="ignore")
def measure(programs: Sequence[Program], problem: Problem) -> list[Finished]:
    """The programs as they stand, on all the training rows. The best one comes last."""
    objective = problem.objective

    def on_all_rows(program: Program, rounded: Program) -> Finished:
        program, rounded = problem.over_table(program), problem.over_table(rounded)
        values = problem.evaluator.values(Batch.of([program]), objective.columns)[0]
        residuals = objective.target - values
        error, worst = float(objective.error(residuals)), float(abs(residuals).max())
        return Finished(program, rounded, len(program), error, worst)

    results = []
    for program, rounded in zip(programs, _shortest(programs, programs[-1], problem)):
        result = on_all_rows(program, rounded)
        if result.error <= objective.exact_error:  # 0.5 may be truer than 0.49999999999999994
            result = min(on_all_rows(rounded, rounded), result, key=lambda each: each.error)
        results.append(result)
    return results


def refit(
    programs: Sequence[Program], sample: Objective, problem: Problem
) -> tuple[list[Program], list[float]]:
    """Each program refitted and its error, or as it was if that would lead it into a pole."""
    fit = fit_parameters(programs, sample, problem.evaluator, REFIT)
    refitted = fit.batch.programs(problem.n_inputs)
    is_safe = well_behaved(
        fit.batch, problem.evaluator.ranges(fit.batch, problem.probes), fit.errors, problem
    )
    kept = [new if safe else old for old, new, safe in zip(programs, refitted, is_safe)]
    return kept, np.where(is_safe, fit.errors, inf).tolist()


def _shortest(programs: Sequence[Program], anchor: Program, problem: Problem) -> list[Program]:
    """Each program with its parameters rounded to the fewest digits that keep its fit."""
    sample = problem.sample(_ROUNDING_ROWS).tempered(anchor)

    def values_of(candidates: Sequence[Program]) -> Floats:
        return problem.evaluator.values(Batch.of(candidates), sample.columns)

    values = values_of(programs)
    errors = sample.error(sample.target - values)
    most_error = np.maximum(errors * (1 + _ROUNDING_MAY_COST), sample.exact_error)
    # Unfitted constants may fit better once rounded, but that would be another formula.
    most_shift = np.maximum(errors * _ROUNDING_MAY_SHIFT, 2 * sample.exact_error)
    shortest, waiting = list(programs), np.arange(len(programs))
    for digits in range(1, 17):
        trials = [programs[place].rounded(digits) for place in waiting.tolist()]
        rounded = values_of(trials)
        is_close = sample.error(sample.target - rounded) <= most_error[waiting]
        is_close &= sample.error(values[waiting] - rounded) <= most_shift[waiting]
        for place, trial in compress(zip(waiting, trials), is_close):
            shortest[place] = trial
        if not len(waiting := waiting[~is_close]):
            break
    return shortest


def _with_wholes(formula: Finished) -> Finished:
    """A parameter that is exactly a whole number is shown as one."""
    shown = formula.rounded
    for node, value in zip(formula.program.slots, formula.program.parameters):
        if value.is_integer() and abs(value) <= MAX_LITERAL:
            shown = shown.replace(node, int(value))
    return formula._replace(rounded=shown)
