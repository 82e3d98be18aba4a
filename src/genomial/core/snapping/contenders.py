"""Snapping those formulas of a front that might then be the one to choose."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.objective import Objective
from genomial.core.language.algebra import Number, Product
from genomial.core.language.program import Program, assemble
from genomial.core.search.choice import scores
from genomial.core.search.guard import probe, well_behaved
from genomial.core.search.problem import Problem
from genomial.core.snapping.snap import snap, textbook_for, tidy

_CONTENDERS = 5
_REACH = 30.0  # how much snapping can hope to lower a score
_MOST_PARAMETERS = 7  # in an inexact formula; with more it is a curve fit, and no law
_SAME_ERROR = 1.001
_EFFORT, _EFFORT_IF_EXACT = 12, 160  # forms that are tried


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
    before = scores(programs, np.multiply(errors, overfits).tolist(), problem, doubt)
    may_be_law = rows.loss.has_statistics and not problem.demands.is_thrifty
    places = [
        place
        for place in np.argsort(before, kind="stable")[:_CONTENDERS].tolist()
        if before[place] < before.min() + _REACH
        if errors[place] <= rows.exact_error
        or (may_be_law and len(programs[place].parameters) <= _MOST_PARAMETERS)
    ]
    results = list(programs)
    if not places:
        return results
    snapped, foreseen = zip(*(snap(programs[k], errors[k], rows, problem, doubt) for k in places))
    forms = [tidy(program, problem) for program in snapped]
    expected = np.multiply(foreseen, np.take(overfits, places)).tolist()
    best = int(scores(forms, expected, problem, doubt).argmin())
    effort = _EFFORT_IF_EXACT if foreseen[best] <= rows.exact_error else _EFFORT
    forms[best] = tidy(forms[best], problem, effort)

    # A textbook form trusts the signs of a few rows, and may round worse, so it is measured.
    batch = Batch.of(forms := [_with_free_coefficients(each, problem) for each in forms])
    measured = rows.error(rows.target - problem.evaluator.values(batch, rows.columns))
    is_safe = measured <= np.maximum(np.multiply(foreseen, _SAME_ERROR), rows.exact_error)
    is_safe &= well_behaved(probe(batch, problem.probes, problem), measured, problem)
    for place, form, safe in zip(places, forms, is_safe):
        is_dearer = problem.complexity(form) > problem.complexity(programs[place])
        if safe and not (is_dearer and problem.demands.is_thrifty):
            results[place] = form
    return results


def _with_free_coefficients(program: Program, problem: Problem) -> Program:
    """Plain decimals in front of the outermost terms stay parameters, for `refit` to move."""

    def loosened(product: Product, c: Number) -> Number:
        has_number = any(not assemble(shape, (), 0).inputs for (shape, _), _ in product)
        is_written = abs(c) != 1 or not product
        return float(c) if is_written and not has_number and not 1000 * c % 1 else c

    algebra = textbook_for(problem)
    terms = {product: loosened(product, c) for product, c in algebra.read(program).items()}
    freed = algebra.program(algebra.write_sum(terms), program.n_inputs)
    return freed if len(freed) <= len(program) and problem.allows(freed) else program
