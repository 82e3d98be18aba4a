"""A program as a SymPy expression. This module is imported on first use: SymPy loads slowly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import log2

import sympy

from genomial.core.language.definitions import compute, unfold, written_out, written_size
from genomial.core.language.operators import OPERATORS, Operator
from genomial.core.language.program import MAX_NODES, Program

MAX_DEPTH = 128  # SymPy recurses several frames for each level
_MOST_BITS = 4096  # SymPy works constants out exactly, and 9**9**9 would take it hours

# Asked whether one of these is real, SymPy expands its argument, which can take hours. So a formula
# is built around stand-ins that SymPy knows nothing of, and the real functions go in afterwards.
_STAND_INS = {name: sympy.Function(name) for name in ("tanh", "Abs", "sign", "Min", "Max")}
_REAL = {stand_in: getattr(sympy, name) for name, stand_in in _STAND_INS.items()}


class _Whole(sympy.Function):  # type: ignore[misc]
    """A compound operator that repeats an argument: written out, nested ones grow exponentially.

    It evaluates on numbers and under `lambdify`, and `doit` writes it out.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._imp_ = staticmethod(partial(compute, OPERATORS[cls.__name__]))

    @classmethod
    def eval(cls, *arguments: sympy.Expr) -> sympy.Expr | None:
        return cls._unfolded(arguments) if all(each.is_number for each in arguments) else None

    def doit(self, **hints: object) -> sympy.Expr:
        return self._unfolded([each.doit(**hints) for each in self.args])

    @classmethod
    def _unfolded(cls, arguments: Sequence[sympy.Expr]) -> sympy.Expr:
        built = unfold(OPERATORS[cls.__name__], arguments, _number, _apply)
        return _without_stand_ins(built).doit()


class pdiv(_Whole): ...


class plog(_Whole): ...


class iflte(_Whole): ...


_KEPT_WHOLE = {kind.__name__: kind for kind in (pdiv, plog, iflte)}
_SPELLINGS: dict[str, Callable[..., sympy.Expr]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a * sympy.zoo if b.is_Number and b.is_zero else a / b,
    "neg": lambda a: -a,
    "square": lambda a: _power(a, sympy.Integer(2)),
    "cube": lambda a: _power(a, sympy.Integer(3)),
    "pow": lambda a, b: _power(a, b),
    "exp": lambda a: sympy.exp(a, evaluate=_size_of_constant(a) <= _MOST_BITS),
    **{name.lower(): stand_in for name, stand_in in _STAND_INS.items()},
}


def to_sympy(program: Program, names: Sequence[str]) -> sympy.Expr:
    if written_size(program) > MAX_NODES:
        raise ValueError(
            f"written out, the formula has over {MAX_NODES:,} nodes. Convert its parts one by one."
        )
    if (depth := (program := written_out(program)).depth) > MAX_DEPTH:
        raise ValueError(
            f"the formula nests {depth:,} deep, and to_sympy takes at most {MAX_DEPTH}. "
            "Convert its parts one by one."
        )
    built = program.fold(lambda index: sympy.Symbol(names[index]), _number, _apply, sympy.pi)
    return _without_stand_ins(built)


def _without_stand_ins(expression: sympy.Expr) -> sympy.Expr:
    if not expression.args:
        return expression
    function = _REAL.get(expression.func, expression.func)
    return function(*map(_without_stand_ins, expression.args), evaluate=False)


def _number(value: float) -> sympy.Expr:
    # SymPy prints a Python float to 15 digits, and it takes 17 to get the same float back.
    return sympy.Integer(value) if isinstance(value, int) else sympy.Float(repr(value), 17)


def _apply(operator: Operator, *arguments: sympy.Expr) -> sympy.Expr:
    if operator.name in _KEPT_WHOLE:
        return _KEPT_WHOLE[operator.name](*arguments)
    if operator.is_compound:
        return unfold(operator, arguments, _number, _apply)
    return (_SPELLINGS.get(operator.name) or getattr(sympy, operator.name))(*arguments)


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    fractions = base.atoms(sympy.Rational)
    bits = max((log2(max(abs(number.p), number.q)) for number in fractions), default=1)
    is_modest = max(bits, 1) * _size_of_constant(exponent) <= _MOST_BITS
    return sympy.Pow(base, exponent, evaluate=is_modest)


def _size_of_constant(expression: sympy.Expr) -> float:
    return max((abs(float(number)) for number in expression.atoms(sympy.Number)), default=0.0)
