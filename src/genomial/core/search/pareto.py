"""The front: the formulas that nothing beats on both cost and error."""

from __future__ import annotations

from collections.abc import Callable, Iterable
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
