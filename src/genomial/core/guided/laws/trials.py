"""Fitting a thousand short formulas in a few inputs, however unpromising they look.

On a smooth curve, long approximations crowd out a short law before its constants have settled. Here
formulas compete only with those that have as many parameters, and the best are fitted patiently.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from genomial.core.arrays import Indices
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Fit, Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.curves import Part, describe
from genomial.core.guided.genes import new_genes
from genomial.core.language.program import Program, variable
from genomial.core.search.problem import Problem

MOST_INPUTS = 3
_GENES, _TRIALS = 150, 1200
_STARTS_PER_SHAPE = 3
_MOST_PARAMETERS = 6
_HEAT = Pace(iterations=7, tolerance=1e-3, damping=1e-7)
_FINAL = Pace(iterations=60, tolerance=1e-3, damping=1e-7, ease=1 / 4, stiffen=4)
_FINALISTS, _WINNERS = 12, 2  # for each number of parameters


def trials(rows: Objective, problem: Problem, dice: Random) -> list[Program]:
    def described(programs: list[Program]) -> list[Part]:
        return describe(programs, problem.evaluator.values(Batch.of(programs), rows.columns))

    def genes_from(parts: list[Part]) -> list[Program]:
        return list(islice(new_genes(dice, parts, problem.operators), _GENES))

    count = len(rows.columns)
    inputs = [variable(index, count) for index in range(count)]
    mirrored = [-1 * each for each in inputs]
    if not (short := genes_from(described(inputs + mirrored))):
        return []
    longer = genes_from(described(short))
    starts, shapes = [], Counter[str]()
    for formula in islice(_formulas(inputs * 8 + short, short + longer, dice), _TRIALS):
        shapes[formula.shape] += 1
        if (
            shapes[formula.shape] <= _STARTS_PER_SHAPE
            and len(formula.parameters) <= _MOST_PARAMETERS
        ):
            starts.append(formula)
    heat = fit_parameters(starts, rows, problem.evaluator, _HEAT)
    finalists = heat.batch.take(_leaders(heat, _FINALISTS)).programs(count)
    final = fit_parameters(finalists, rows, problem.evaluator, _FINAL)
    return final.batch.take(_leaders(final, _WINNERS)).programs(count)


def _formulas(short: list[Program], any_length: list[Program], dice: Random) -> Iterator[Program]:
    """With coefficients of 0, the first step of a fit is a linear regression."""
    while True:
        yield 0.0 * dice.choice(any_length) + 0.0
        yield 0.0 * dice.choice(any_length) * dice.choice(short)
        yield 0.0 * dice.choice(short) + 0.0 * dice.choice(short) + dice.choice((0, 0.0))
        yield (0.0 * dice.choice(short) + 0.0) * min(dice.sample(short, 3), key=len)


def _leaders(fit: Fit, count: int) -> Indices:
    """The best rows of distinct shapes for each number of parameters."""
    freedoms = np.count_nonzero(fit.batch.parameters, axis=1).tolist()
    groups: dict[int, dict[str, int]] = {}
    for row in np.argsort(fit.errors)[: np.isfinite(fit.errors).sum()].tolist():
        if len(group := groups.setdefault(freedoms[row], {})) < count:
            group.setdefault(fit.batch.shapes[row], row)
    return np.array([row for group in groups.values() for row in group.values()], int)
