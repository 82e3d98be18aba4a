"""Assembling a formula from a few phrases: as their sum, or as a product of their powers.

Both are linear regressions, the second on logarithms, so millions of combinations can be tried. A
law stands out among them by fitting far better than anything as simple.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import add
from random import Random

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.core.guided.laws.phrases import Phrases, enumerate_phrases
from genomial.core.guided.laws.subsets import best_subsets
from genomial.core.language.algebra import HIGHEST_POWER
from genomial.core.language.program import Program, apply, as_program, variable
from genomial.core.products import matmul
from genomial.core.search.problem import Problem

_PHRASES = 8000
_NEAR_ENOUGH = 0.15  # to a whole number or a half, for an exponent


def sums(rows: Objective, problem: Problem, dice: Random) -> Iterator[Program]:
    """It takes `dice` as every method of the hunt does, though it draws nothing."""
    terms, _ = enumerate_phrases(rows.columns, problem.operators, _PHRASES)
    constant = terms.take(np.zeros(1, int))
    for parts, coefficients in _regressions(constant, terms, rows.target, np.sqrt(rows.weights)):
        yield reduce(add, (c * part for c, part in zip(coefficients, parts)))


def products(rows: Objective, problem: Problem, dice: Random) -> Iterator[Program]:
    """The inputs are always among the factors, and exponents are whole numbers or halves."""
    _, factors = enumerate_phrases(rows.columns, problem.operators, _PHRASES)
    factors = factors._replace(values=np.log(abs(factors.values)))
    logarithms = np.vstack([np.ones(len(rows)), np.log(abs(rows.columns))])
    base = Phrases(logarithms, np.ones(len(logarithms)), lambda k: variable(k - 1, 0))
    base = base.take(np.flatnonzero(np.isfinite(logarithms).all(axis=1)))
    size = abs(rows.target) + 1e-300
    for parts, fitted in _regressions(base, factors, np.log(size), np.sqrt(rows.weights) * size):
        (level, *exponents), formula = fitted, as_program(1)
        halves = np.round(np.clip(exponents, -HIGHEST_POWER, HIGHEST_POWER) * 2)
        if (abs(halves / 2 - exponents) < _NEAR_ENOUGH).all():
            for part, count in zip(parts[1:], map(int, halves)):
                sign = -1 if values_of(part, rows.columns).max() < 0 else 1
                formula *= apply("pow", sign * part, as_program(count) / 2) if count else 1
            agreement = np.sign(values_of(formula, rows.columns)) @ np.sign(rows.target)
            yield float(np.copysign(np.exp(level), agreement)) * formula


def _regressions(
    base: Phrases, others: Phrases, target: Floats, scale: Floats
) -> Iterator[tuple[list[Program], list[float]]]:
    """All of `base` and a few of the `others`, with their coefficients. `scale` weighs the rows."""
    scale = scale / scale.max()
    basis = np.linalg.qr((base.values * scale).T)[0]
    columns, wanted = others.values * scale, target * scale
    whole = np.einsum("ij,ij->i", columns, columns)
    columns -= matmul(matmul(columns, basis), basis.T)
    lengths = np.sqrt(np.einsum("ij,ij->i", columns, columns))
    columns /= np.where(lengths**2 > 1e-16 * whole, lengths, np.nan)[:, None]
    unit = Phrases(columns, others.ranks, others.build)
    places = unit.distinct_places()
    unit = unit.take(places)
    rest = wanted - basis @ (wanted @ basis)
    if not len(unit.ranks) or not 0 < rest @ rest < np.inf:
        return
    for subset in best_subsets(unit.values, rest / np.sqrt(rest @ rest), np.log(unit.ranks)):
        chosen = others.take(places[list(subset)])
        design = np.vstack([base.values, chosen.values]) * scale
        sizes = abs(design).max(axis=1) + 1e-300
        coefficients = np.linalg.lstsq(design.T / sizes, wanted)[0] / sizes
        parts = [pool.build(k) for pool in (base, chosen) for k in range(len(pool.ranks))]
        yield parts, coefficients.tolist()
