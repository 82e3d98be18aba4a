"""Thousands of small expressions without parameters, simplest first.

Only their values are worked out. The few that prove useful are built as programs afterwards.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.language.definitions import compute
from genomial.core.language.operators import Operator, Vocabulary
from genomial.core.language.program import Program, apply, as_program, variable
from genomial.core.language.vocabulary import own_operators
from genomial.core.products import weighted_sums

_CALLS = ("square", "sin", "cos", "exp", "log", "sqrt", "tanh", "abs")
_POWERS = ("square", "cube")
_ROUNDS_OF_PRODUCTS = 3


class Phrases(NamedTuple):
    """Expressions in order of rank, which stands for how many simpler ones there are.

    Attributes:
        values: (phrases, rows)
        ranks: From 1 up. That of a combination is the product of its parts'. (phrases,)
        build: From a place in the order to the expression.
    """

    values: Floats
    ranks: Floats
    build: Callable[[int], Program]

    def take(self, places: Indices) -> Phrases:
        return Phrases(self.values[places], self.ranks[places], lambda k: self.build(places[k]))

    def distinct_places(self) -> Indices:
        """Of those that are defined, and no multiple of an earlier one."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.values, self.values))
        keys = (
            abs(weighted_sums(self.values, np.cos(np.arange(self.values.shape[1]) ** 2.0)))
            / lengths
        )
        usable = np.flatnonzero((lengths < np.inf) & (lengths > 0))
        first = np.unique(keys[usable].round(9), return_index=True)[1]
        return np.asarray(usable[np.sort(first)])


def enumerate_phrases(
    columns: Floats, operators: Vocabulary, count: int
) -> tuple[Phrases, Phrases]:
    """About `count` terms for a sum, and as many factors for a product."""
    products, sums, calls, powers = (
        [operators[name] for name in names if name in operators]
        for names in (("mul", "div"), ("add", "sub"), _CALLS, _POWERS)
    )
    calls += [own for own in own_operators(operators) if own.arity == 1]
    leaves = [as_program(1), *(variable(index, len(columns)) for index in range(len(columns)))]
    ranks = np.array([1.0, *[max(2, len(columns))] * len(columns)])
    simple = Phrases(np.vstack([np.ones(columns.shape[1]), columns]), ranks, leaves.__getitem__)
    for _ in range(_ROUNDS_OF_PRODUCTS):
        simple = _merged(simple, _combined(products, simple, simple, count // 4))
    binomials = _combined(sums, simple, simple, count // 2)
    arguments = _merged(simple, binomials, _combined(products[:1], binomials, simple, count // 16))
    curves = _called(calls, arguments, count // 3)
    curves = _merged(curves, _called(powers, curves, count // 40))
    parts = _merged(curves, binomials)
    mixed = _combined(products, parts, _merged(simple, parts), count // 2)
    one = simple.take(np.zeros(1, int))
    brackets = _combined(sums, _merged(one, curves), _merged(curves, mixed), count // 2)
    return _merged(simple, curves, mixed), _merged(parts, brackets)


def _combined(
    operators: Sequence[Operator], first: Phrases, second: Phrases, count: int
) -> Phrases:
    left, right = _simplest_pairs(count // len(operators))
    is_there = (left < len(first.ranks)) & (right < len(second.ranks))
    left, right = left[is_there], right[is_there]
    a, b, ranks = first.values[left], second.values[right], first.ranks[left] * second.ranks[right]

    def applied(operator: Operator) -> Phrases:
        def build(k: int) -> Program:
            return apply(operator, first.build(left[k]), second.build(right[k]))

        return Phrases(compute(operator, a, b), len(operators) * ranks, build)

    return _merged(*map(applied, operators))


def _called(operators: Sequence[Operator], arguments: Phrases, count: int) -> Phrases:
    def applied(operator: Operator) -> Phrases:
        values = compute(operator, chosen.values)
        return Phrases(
            values, len(operators) * chosen.ranks, lambda k: apply(operator, chosen.build(k))
        )

    chosen = arguments.take(np.arange(min(count // max(1, len(operators)), len(arguments.ranks))))
    return _merged(arguments.take(np.zeros(0, int)), *map(applied, operators))


def _merged(*pools: Phrases) -> Phrases:
    starts = [0, *accumulate(len(pool.ranks) for pool in pools)]

    def build(k: int) -> Program:
        pool = bisect(starts, k) - 1
        return pools[pool].build(k - starts[pool])

    values, ranks = (np.concatenate([pool[part] for pool in pools]) for part in (0, 1))
    ordered = Phrases(values, ranks, build).take(np.argsort(ranks, kind="stable"))
    return ordered.take(ordered.distinct_places())


@cache
def _simplest_pairs(count: int) -> tuple[Indices, Indices]:
    """The places (i, j) with the least (i + 1) * (j + 1)."""
    lengths = count // np.arange(1, count + 1)
    left = np.repeat(np.arange(count), lengths)
    right = np.arange(len(left)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    order = np.argsort((left + 1) * (right + 1), kind="stable")[:count]
    return left[order], right[order]
