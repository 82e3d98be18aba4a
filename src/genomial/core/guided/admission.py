"""From children to elites: race them, and simplify and judge the winners."""

from __future__ import annotations

from bisect import bisect, insort
from collections.abc import Sequence

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.guided.archive import Archive, Elite
from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.judging import judge
from genomial.core.guided.luck import markup, shape_luck
from genomial.core.language.program import Program, variable
from genomial.core.language.simplify import simplify

_FIT_TOLERANCE = 3e-4
_SCALED = 2.0 * variable(0, 1)  # the sort of nodes that simplifying removes
_TWIN = 6e-4  # errors this close, at one complexity, are taken for one formula in two guises
_CLUTTER = 4e-4  # and this close to a simpler formula's, for that one with something useless added


def admit(children: Sequence[Child], archive: Archive, shop: Workshop) -> list[Elite]:
    """The children that deserve a place in the archive."""
    problem, programs = shop.problem, [child.program for child in children]
    per_node = problem.complexity(_SCALED) // len(_SCALED)
    estimates = [
        (problem.complexity(c.program) - per_node * c.spare, len(c.program) - c.spare)
        for c in children
    ]
    floor = problem.objective.exact_error  # an exact fit always qualifies
    overfits = _expected_overfits(children, shop)
    bars = shop.bar(np.array([complexity for complexity, _ in estimates], int)) / overfits
    bars = np.maximum(bars, floor)
    pace = Pace(shop.settings.iterations, _FIT_TOLERANCE)
    fit = fit_parameters(programs, shop.sample, problem.evaluator, pace, bars)

    known = _Known(archive)
    winners: dict[int, Program] = {}
    errors, best = np.maximum(fit.errors, floor).tolist(), np.inf
    is_hopeful = (fit.errors < bars) & problem.may_keep_trends(fit.batch)
    for row in sorted(np.flatnonzero(is_hopeful).tolist(), key=lambda k: (estimates[k], errors[k])):
        error = errors[row]
        is_outrun = error * overfits[row] > best and error > floor  # by a simpler child
        if is_outrun or known.has_twin(error, *estimates[row]):
            continue
        program = simplify(fit.batch.program(row, problem.n_inputs), problem.operators)
        complexity, size = problem.complexity(program), problem.size(program)
        qualifies = error <= max(shop.bar(complexity) / overfits[row], floor)
        if qualifies and size <= shop.max_size and not known.has_twin(error, complexity, size):
            known.add(error, complexity, size)
            winners[row], best = program, min(best, max(error * overfits[row], floor))

    elites = judge([*winners.values()], fit.take(np.array([*winners], int)), shop.sample, problem)
    return [elite for elite in elites if elite.error <= shop.bar(elite.complexity)]


def _expected_overfits(children: Sequence[Child], shop: Workshop) -> Floats:
    """A hopeful guess at each child's ratio of judged error to fitted error."""
    luck = shape_luck(Batch.of([child.program for child in children]), shop.problem.n_inputs)
    inherited = np.array([child.parent.elite.luck + child.spare for child in children])
    overfits: Floats = np.array([child.parent.overfit for child in children])
    return overfits * markup(luck - inherited, shop.sample)


class _Known:
    """The formulas already kept, as (error, complexity, size), sorted by error."""

    def __init__(self, archive: Archive) -> None:
        self._entries = sorted((e.fitted_error, e.complexity, e.size) for e in archive)

    def add(self, error: float, complexity: int, size: int) -> None:
        insort(self._entries, (error, complexity, size))

    def has_twin(self, error: float, complexity: int, size: int) -> bool:
        first = bisect(self._entries, (error * (1 - _TWIN),))
        last = bisect(self._entries, (error * (1 + _TWIN),), first)
        return any(
            (other_complexity == complexity and other_size <= size)
            or (other_complexity < complexity and abs(other_error - error) <= _CLUTTER * error)
            for other_error, other_complexity, other_size in self._entries[first:last]
        )
