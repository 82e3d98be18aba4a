"""Snapping those formulas of a front that might then be the one to choose."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.objective import Objective
from genomial.core.language.algebra import Number, Product
from genomial.core.language.alphabet import PI, is_whole
from genomial.core.language.program import Program, assemble
from genomial.core.search.choice import scores
from genomial.core.search.guard import well_behaved
from genomial.core.search.problem import Problem
from genomial.core.snapping.snap import snap, textbook_for, tidy

_CONTENDERS = 5
_REACH = 30.0  # how much snapping can hope to lower a score
_MOST_PARAMETERS = 7  # in an inexact formula; with more it is a curve fit, and no law
_EFFORT, _EFFORT_IF_EXACT = 12, 250  # forms that are tried


def snap_contenders(
    programs: Sequence[Program],
    errors: Sequence[float],
    overfits: Sequence[float],
    rows: Objective,
    problem: Problem,
    doubt: float,
) -> list[Program]:
    """The programs, with the likeliest choice in exact numbers and in its most readable form.

    `errors` are theirs on `rows`, and `overfits` the factors by which new rows would raise them.
    `doubt` is as `doubt_in` gives it.
    """
    before = scores(programs, np.multiply(errors, overfits).tolist(), problem.objective, doubt)
    places = [
        place
        for place in np.argsort(before, kind="stable")[:_CONTENDERS].tolist()
        if before[place] < before.min() + _REACH
        if len(programs[place].parameters) <= _MOST_PARAMETERS or errors[place] <= rows.exact_error
    ]
    results = list(programs)
    if not places:
        return results
    snapped, expected = [], []
    for place in places:
        program, error = snap(programs[place], errors[place], rows, problem, doubt)
        snapped.append(tidy(program, problem))
        expected.append(error * overfits[place])
    best = int(scores(snapped, expected, problem.objective, doubt).argmin())
    effort = _EFFORT_IF_EXACT if errors[places[best]] <= rows.exact_error else _EFFORT
    snapped[best] = tidy(snapped[best], problem, effort)
    batch = Batch.of(snapped := [_with_free_coefficients(each, problem) for each in snapped])
    ranges = problem.evaluator.ranges(batch, problem.probes)
    is_safe = well_behaved(batch, ranges, np.take(errors, places), problem)
    for place, program, safe in zip(places, snapped, is_safe):
        results[place] = program if safe else programs[place]
    return results


def _with_free_coefficients(program: Program, problem: Problem) -> Program:
    """Plain decimals in front of the outermost terms stay parameters, for `refit` to move."""

    def loosened(product: Product, c: Number) -> Number:
        has_number = any(shape == PI or is_whole(shape[0]) for (shape, _), _ in product)
        is_written = abs(c) != 1 or not product
        return float(c) if is_written and not has_number and not 1000 * c % 1 else c

    algebra = textbook_for(problem)
    terms = {product: loosened(product, c) for product, c in algebra.read(program).items()}
    freed = assemble(*algebra.write_sum(terms), program.n_inputs)
    return freed if len(freed) <= len(program) and problem.allows(freed) else program
