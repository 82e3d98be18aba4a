"""What operators say in formulas: their derivatives, and the compound ones' meanings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from operator import add
from typing import Any, TypeVar

from genomial.core.language.alphabet import PI
from genomial.core.language.operators import Operator
from genomial.core.language.parsing import parse
from genomial.core.language.program import (
    Program,
    apply,
    as_program,
    assemble,
    substitute,
    variable,
)

T = TypeVar("T")

_ARGUMENTS = ("a", "b", "c", "d")
_ZERO, _ONE = as_program(0), as_program(1)


def partial_formulas(operator: Operator) -> list[Program]:
    """An operator's derivatives, as programs over its arguments and then its value."""
    return [_formula(each, operator.arity) for each in operator.partials]


def unfold(
    operator: Operator,
    arguments: Sequence[T],
    on_number: Callable[[float], T],
    on_operator: Callable[..., T],
    on_pi: T | None = None,
) -> T:
    """Fold a compound operator's definition. Each argument is shared, however often it is used."""
    meaning = _formula(operator.meaning, operator.arity)
    return meaning.fold(arguments.__getitem__, on_number, on_operator, on_pi)


def compute(operator: Operator, *arguments: Any) -> Any:
    """Its value on NumPy arrays."""
    if callable(operator.meaning):
        return operator.meaning(*arguments)
    return unfold(operator, arguments, float, compute)


def written_out(program: Program) -> Program:
    """The program with the user's own operators replaced by their meanings."""

    def on_operator(operator: Operator, *arguments: Program) -> Program:
        if operator.source:
            return substitute(_formula(operator.meaning, 0), arguments.__getitem__)
        return apply(operator, *arguments)

    if not program.definitions:
        return program
    inputs = partial(variable, n_inputs=0)
    written = program.fold(inputs, as_program, on_operator, assemble(PI, (), 0))
    return assemble(written.shape, written.parameters, program.n_inputs)


def written_size(program: Program) -> int:
    """The nodes of `written_out`, which nested calls can make astronomically many."""

    def on_operator(operator: Operator, *sizes: int) -> int:
        return (
            unfold(operator, sizes, lambda _: 1, on_operator) if operator.source else 1 + sum(sizes)
        )

    return (
        program.fold(lambda _: 1, lambda _: 1, on_operator) if program.definitions else len(program)
    )


def derivative(program: Program, index: int) -> Program:
    """By input `index`, through the chain rule.

    >>> print(derivative(Program("mul $0 sin $1", 2), 1))
    mul $0 cos $1
    """

    def on_operator(operator: Operator, *pairs: tuple[Program, Program]) -> tuple[Program, Program]:
        operands = [value for value, _ in pairs]
        operands.append(apply(operator, *operands))
        terms = [
            _product(substitute(formula, operands.__getitem__), slope)
            for formula, (_, slope) in zip(partial_formulas(operator), pairs)
            if slope != _ZERO
        ]
        return operands[-1], reduce(add, terms) if terms else _ZERO

    return program.fold(
        lambda each: (variable(each, program.n_inputs), _ONE if each == index else _ZERO),
        lambda number: (as_program(number), _ZERO),
        on_operator,
    )[1]


def _product(a: Program, b: Program) -> Program:
    return b if a.shape == _ONE.shape else a if b.shape == _ONE.shape else a * b


def _formula(formula: Any, arity: int) -> Program:
    """The operator table holds text, and a user's own operator holds programs."""
    return formula if isinstance(formula, Program) else _parsed(formula, arity)


@cache
def _parsed(text: str, arity: int) -> Program:
    return parse(text, (*_ARGUMENTS[:arity], "v"))
