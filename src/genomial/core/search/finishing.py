"""From a search's front to the user's. This is a view of a state, and never feeds back."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from operator import is_
from typing import NamedTuple

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.last_stages import last_stage
from genomial.core.evaluation.losses import HUBER, MAX
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program, as_program
from genomial.core.search.choice import choose, choose_most_accurate
from genomial.core.search.guard import safe_of
from genomial.core.search.measuring import Finished, error_on, measure, with_wholes
from genomial.core.search.noise import are_bent, doubt_in, likeliest_noise
from genomial.core.search.pareto import pareto_front
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.core.search.strategy import HALL_OF_FAME, Found, Manner, State
from genomial.core.search.tolerance import cheapest_within, likely_cheapest
from genomial.core.snapping.contenders import snap_contenders

REFIT = Pace(iterations=3, tolerance=1e-6)
_NOISE_ROWS = 4096


class Outcome(NamedTuple):
    """The front by training error, the formula chosen from it, and the most accurate ones."""

    front: tuple[Finished, ...]
    chosen: Finished
    hall_of_fame: tuple[Finished, ...]


@np.errstate(all="ignore")
def finish(
    state: State, problem: Problem, manner: Manner, validation: Objective | None = None
) -> Outcome:
    found = [
        *(f for f in state.runners_up if problem.size(f.program) <= problem.max_size),
        *state.front,
    ]
    programs = [formula.program for formula in found]
    sample = problem.sample(MOST_SAMPLED).tempered(programs[-1])
    overfits, doubt = [1.0] * len(found), 1.0
    if manner.polishes or not manner.takes_the_best:  # nothing else reads them
        overfits, doubt = _distrust(found, min(1, state.rows / len(sample)), problem)
    if manner.polishes:
        programs = snap_contenders(
            *refit(programs, sample, problem), overfits, sample, problem, doubt
        )
    elif not sample.loss.has_statistics or sample.loss == HUBER:  # its weights were least squares
        programs = refit(programs, sample, problem)[0]
    programs = through_last_stage(programs, [each.fitted_error for each in found], problem)
    # A constant is defined everywhere, so something always remains.
    results = measure([as_program(problem.objective.centre), *programs], problem, validation)
    defined = [
        (with_wholes(_proved(formula, problem)), overfit)
        for formula, overfit in zip(results, [1.0, *overfits])
        if formula.error < inf and problem.keeps_trends(formula.program)
    ]
    measured = [formula for formula, _ in defined]
    floor = problem.objective.exact_error
    ranked = sorted(dict.fromkeys(measured), key=lambda each: (max(each.error, floor), each.size))
    if tolerance := problem.demands.tolerance:
        chosen = _proved(cheapest_within(measured, tolerance, problem, validation), problem)
    elif validation:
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


def likely_choice(
    state: State,
    errors: list[float],
    problem: Problem,
    manner: Manner,
    validation: Objective | None,
) -> int:
    """The place on the front that `finish` would choose, without its work on all the rows."""
    programs = [formula.program for formula in state.front]
    if problem.demands.tolerance:
        return likely_cheapest(programs, state.rows, problem)
    if validation:
        return choose_most_accurate(programs, errors, validation)
    return -1 if manner.takes_the_best else choose(programs, errors, problem)


def _distrust(found: Sequence[Found], seen: float, problem: Problem) -> tuple[list[float], float]:
    """The factor by which new rows would raise each one's error, and the doubt in the rows.

    The search has `seen` a share of the rows, and the others thin out its luck.
    """
    programs = [formula.program for formula in found]
    rows = problem.sample(_NOISE_ROWS).tempered(programs[-1])
    predictions = problem.evaluator.values(Batch.of(programs), rows.columns)
    noise = likeliest_noise(rows, predictions)
    bent = np.zeros(len(found), bool)
    if (
        noise.is_uneven
        and rows.loss.has_statistics
        and found[-1].error > problem.objective.exact_error
    ):
        bent = are_bent(programs, noise, rows, problem)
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
    return with_overfits[choose(programs, expected, problem, doubt)][0]


def refit(
    programs: Sequence[Program], sample: Objective, problem: Problem
) -> tuple[list[Program], list[float]]:
    """Each program refitted and its error, or as it was if that would lead it into a pole."""
    fit = fit_parameters(programs, sample, problem.evaluator, REFIT)
    refitted = fit.batch.programs(problem.n_inputs)
    kept = safe_of(refitted, programs, fit.errors, problem)
    return kept, np.where(list(map(is_, kept, refitted)), fit.errors, inf).tolist()


@np.errstate(all="ignore")
def through_last_stage(
    programs: list[Program], errors: list[float], problem: Problem
) -> list[Program]:
    """The worst error is that of all the rows, while a sample tells Huber's estimate well."""
    if problem.objective.loss not in (HUBER, MAX):
        return programs
    if problem.objective.loss == MAX:
        rows, programs = problem.objective, list(map(problem.over_table, programs))
    else:
        rows = problem.sample(MOST_SAMPLED)
    staged = [last_stage(program, rows, problem.evaluator) for program in programs]
    return safe_of(staged, programs, errors, problem)


def _proved(formula: Finished, problem: Problem) -> Finished:
    """What is printed must keep to the trends too."""
    is_kept = problem.keeps_trends(formula.rounded)
    return formula if is_kept else formula._replace(rounded=formula.program)
