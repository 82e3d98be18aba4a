"""The cheapest formula that is within a tolerance on every row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.last_stages import minimax
from genomial.core.evaluation.losses import MAX
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.core.search.guard import safe_of
from genomial.core.search.measuring import Finished, measure, with_wholes
from genomial.core.search.problem import Problem

_MOST_GAIN = 30  # that fitting for the worst row can hope for


def cheapest_within(
    formulas: Sequence[Finished], tolerance: float, problem: Problem, validation: Objective | None
) -> Finished:
    """If there is none, the one that comes nearest."""
    formulas, tried = sorted(formulas, key=attrgetter("size", "max_error")), []
    reach = _MOST_GAIN * max(tolerance, min(formula.max_error for formula in formulas))
    for formula in (each for each in formulas if each.max_error <= reach):
        for version in _versions(formula, problem, validation):
            if version.max_error <= tolerance:
                return version
            tried.append(version)
    return min(tried, key=attrgetter("max_error"))


def likely_cheapest(front: Sequence[Program], rows: int, problem: Problem) -> int:
    """The place of the first formula that is within the tolerance on a sample, or else the last."""
    sample = problem.sample(rows)
    misses = abs(sample.target - problem.evaluator.values(Batch.of(front), sample.columns))
    is_within = misses.max(axis=1) <= problem.demands.tolerance
    places = np.flatnonzero(is_within).tolist()
    return min(places, key=lambda place: problem.complexity(front[place]), default=len(front) - 1)


def _versions(
    formula: Finished, problem: Problem, validation: Objective | None
) -> Iterator[Finished]:
    """As the loss fitted it, and then fitted for its worst row."""
    yield formula
    if problem.objective.loss != MAX:
        refitted = minimax(formula.program, problem.objective, problem.evaluator)
        kept = safe_of([refitted], [formula.program], [formula.error], problem)
        yield with_wholes(measure(kept, problem, validation)[0])
