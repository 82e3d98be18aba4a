"""What the operator table says in formulas: derivatives, and the compound operators' meanings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from genomial.core.language.operators import OPERATORS, Operator
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program

T = TypeVar("T")

_ARGUMENTS = ("a", "b", "c", "d")


@cache
def partial_formulas(name: str) -> tuple[Program, ...]:
    """An operator's derivatives, as programs over its arguments and then its value."""
    operator = OPERATORS[name]
    names = (*_ARGUMENTS[: operator.arity], "v")
    return tuple(parse(text, names) for text in operator.partials)


def unfold(
    operator: Operator,
    arguments: Sequence[T],
    on_number: Callable[[float], T],
    on_operator: Callable[..., T],
) -> T:
    """Fold a compound operator's definition. Each argument is shared, however often it is used."""
    return _definition(operator.name).fold(arguments.__getitem__, on_number, on_operator)


def compute(operator: Operator, *arguments: Any) -> Any:
    """Its value on NumPy arrays."""
    if isinstance(operator.meaning, str):
        return unfold(operator, arguments, lambda number: number, compute)
    return operator.meaning(*arguments)


@cache
def _definition(name: str) -> Program:
    return parse(str(OPERATORS[name].meaning), _ARGUMENTS)
