"""The front: the formulas that nothing beats on both cost and error."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import inf
from operator import attrgetter
from typing import Protocol, TypeVar


class Scored(Protocol):
    @property
    def size(self) -> int: ...
    @property
    def error(self) -> float: ...


F = TypeVar("F", bound=Scored)


def pareto_front(
    formulas: Iterable[F], cost: Callable[[F], int] = attrgetter("size")
) -> tuple[F, ...]:
    """Cheapest first, each with a lower error than all before it. Ties go to the smaller one."""
    defined = (formula for formula in formulas if formula.error < inf)
    front: list[F] = []
    for formula in sorted(defined, key=lambda each: (cost(each), each.error, each.size)):
        if not front or formula.error < front[-1].error:
            front.append(formula)
    return tuple(front)


def spread_over_sizes(sizes: Sequence[int], errors: Sequence[float]) -> list[int]:
    """Places: of the best at each size, then of the second best, and so on. Copies count once."""
    distinct = {pair: place for place, pair in enumerate(zip(errors, sizes))}
    ahead: Counter[int] = Counter()
    ranks = {}
    for (_, size), place in sorted(distinct.items()):
        ranks[place] = ahead[size]
        ahead[size] += 1
    return sorted(ranks, key=ranks.__getitem__)
