"""The hunt for an exact law: short attempts, each by one method on another recast of the table."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.core.guided.archive import Archive, Elite, are_sound
from genomial.core.guided.laws import assembly, sketches, trials
from genomial.core.guided.laws.recast import VIEWS, Recast
from genomial.core.guided.laws.reduction import Reduction, reduce_inputs
from genomial.core.language.program import Program, as_program, variable
from genomial.core.search.demands import NO_DEMANDS
from genomial.core.search.problem import Problem
from genomial.core.snapping.snap import tidy

if TYPE_CHECKING:
    from numpy.random import Generator

_SHORT_METHODS = {"sums": assembly.sums, "products": assembly.products, "trials": trials.trials}
# The methods take turns, and each works through its own views.
_VIEWS_BY_METHOD = {
    "sketches": ("y", "1/y", "y**2", "1/y**2", "log(y)", "y", "1/sqrt(y)", "1/y", "sqrt(y)"),
    "products": ("y", "y", "cos(y)", "y", "sin(y)"),
    "trials": ("y", "log(y)", "1/y", "y", "1/y", "y**2", "1/y**2"),
    "sums": ("y", "1/y", "1/y**2", "y", "y**2", "log(y)"),
}
_TRIES = 12  # at an attempt that suits the table, in one round
_MOST_ATOMS = 10
_FEW_ROWS, _CLEAN_ROWS, _NOISY_ROWS = 48, 256, 1024
_CLEAN = 1e-3  # an error below this share of the target's size leaves no noise to average out
_REDUCING_CHANCE = 0.75
_MOST_TOLERANCE, _TOLERANCE_PER_ERROR = 0.1, 30
_PROGRESS = 0.6  # sketches go on while a round leaves at most this share of their error
_LEAST_ROUNDS, _MOST_ROUNDS = 3, 6


@dataclass(frozen=True, eq=False)
class Hunt:
    """Where the hunt stands.

    Attributes:
        attempts: How many it has begun.
        recast: The table of a search over sketches that is under way, if any.
        archive: That search's sketches.
        rounds: Its rounds so far.
    """

    attempts: int = 0
    recast: Recast | None = None
    archive: Archive = ()
    rounds: int = 0

    def is_sound(self, n_inputs: int) -> bool:
        if self.recast is None:
            return not self.archive and self.attempts >= 0
        view, (factor, atoms), pilot, rows = self.recast
        fit = all(program.fits(n_inputs) for program in (factor, pilot, *atoms))
        is_table = view in VIEWS and rows > 0 and 0 < len(atoms) <= _MOST_ATOMS
        return fit and is_table and are_sound(self.archive, 2 * len(atoms))


def pursue(
    hunt: Hunt, best: Elite, problem: Problem, dice: Random, rng: Generator
) -> tuple[Hunt, list[Program]]:
    """One round of work, and the formulas that it suggests. `best` is the best formula so far."""
    if hunt.recast and (rows := hunt.recast.objective(problem)):
        return _sketch(hunt, hunt.recast, rows, problem, dice, rng)
    for attempt in range(hunt.attempts, hunt.attempts + _TRIES):
        turn, place = divmod(attempt, len(_VIEWS_BY_METHOD))
        method, views = list(_VIEWS_BY_METHOD.items())[place]
        view, hunt = views[turn % len(views)], Hunt(attempt + 1)
        recast = _recast(view, best, problem, dice, is_first=not attempt)
        is_too_wide = method == "trials" and len(recast.reduction.atoms) > trials.MOST_INPUTS
        if is_too_wide or not problem.allows(VIEWS[view][1]):
            continue
        # A few rows cannot average noise out, but the best formula has done so.
        is_smoothed = (
            method != "sketches" and min(recast.rows, len(problem.objective)) > _CLEAN_ROWS
        )
        if not (rows := recast.objective(problem, is_smoothed)):
            continue
        if method == "sketches":
            return _sketch(hunt, recast, rows, problem, dice, rng)
        few = rows.take(rng.permutation(len(rows))[:_FEW_ROWS])
        return hunt, _restored(_SHORT_METHODS[method](few, problem, dice), recast, problem)
    return hunt, []


def _sketch(
    hunt: Hunt, recast: Recast, rows: Objective, problem: Problem, dice: Random, rng: Generator
) -> tuple[Hunt, list[Program]]:
    archive, formulas = sketches.advance(
        hunt.archive, rows, replace(problem, origins=(), demands=NO_DEMANDS), dice, rng
    )
    old, new = (min((e.error for e in each), default=np.inf) for each in (hunt.archive, archive))
    rounds = hunt.rounds + 1
    goes_on = archive and rounds < (_MOST_ROUNDS if new < _PROGRESS * old else _LEAST_ROUNDS)
    hunt = Hunt(hunt.attempts, recast, archive, rounds) if goes_on else Hunt(hunt.attempts)
    return hunt, _restored(formulas, recast, problem)


def _restored(formulas: Iterable[Program], recast: Recast, problem: Problem) -> list[Program]:
    restored = (tidy(recast.restore(formula), problem) for formula in formulas)
    return list(filter(problem.allows, restored))


def _recast(view: str, best: Elite, problem: Problem, dice: Random, is_first: bool) -> Recast:
    """Mostly on reduced inputs; but a reduction can be wrong, so at times on the plain ones."""
    sample, pilot, error = problem.sample(_CLEAN_ROWS), best.program, best.fitted_error
    share = error / (problem.objective.spread + problem.objective.level)
    reduction = Reduction(as_program(1), ())
    if pilot.inputs and not is_first and dice.random() < _REDUCING_CHANCE:
        tolerance = min(_MOST_TOLERANCE, share * _TOLERANCE_PER_ERROR ** dice.random())
        reduction = reduce_inputs(pilot, sample.columns, problem.evaluator, error, tolerance)
    if not 0 < len(reduction.atoms) <= _MOST_ATOMS:
        shuffled, used = dice.sample(range(problem.n_inputs), problem.n_inputs), pilot.inputs
        inputs = sorted(sorted(shuffled, key=lambda each: each not in used)[:_MOST_ATOMS])
        reduction = Reduction(as_program(1), tuple(variable(i, problem.n_inputs) for i in inputs))
    if np.median(sample.target * values_of(reduction.factor, sample.columns)) < 0:
        reduction = reduction._replace(factor=-1 * reduction.factor)
    return Recast(
        view, reduction, pilot, _CLEAN_ROWS if share < _CLEAN or is_first else _NOISY_ROWS
    )
