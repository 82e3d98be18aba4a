"""The operator table. Every evaluator, derivative and printer is derived from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import inf, pi
from types import MappingProxyType
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from genomial.core.arrays import Floats, Mask

if TYPE_CHECKING:
    from genomial.core.language.program import Program


@dataclass(frozen=True, slots=True)
class Operator:
    """One function: a primitive, or a compound that is defined by other ones.

    Attributes:
        name: How users and prefix text spell it.
        meaning: A primitive's value on NumPy arrays, in IEEE arithmetic; or a compound's formula in
            its arguments `a`, `b`, `c` and `d`.
        partials: Its derivative by each argument, as formulas in those and its own value `v`.
        domain: The interval of the first argument on which it is defined.
        has_pole: Whether it blows up somewhere between two values of its last argument.
        source: If it is the user's own, the definitions that it needs, and last its own.
        symbol: Its character in a shape.
    """

    name: str
    meaning: Callable[..., Floats] | str | Program
    partials: tuple[str | Program, ...] = field(compare=False)
    domain: tuple[float, float] = (-inf, inf)
    has_pole: Callable[[Floats, Floats], Mask] | None = None
    source: tuple[str, ...] = field(default=(), compare=False)
    symbol: str = field(default="", compare=False)

    @property
    def arity(self) -> int:
        return len(self.partials)

    @property
    def is_compound(self) -> bool:
        return not callable(self.meaning)


Vocabulary: TypeAlias = Mapping[str, Operator]  # by name
Definitions: TypeAlias = tuple[Operator, ...]  # the user's own


def _cube(a: Floats) -> Floats:
    return a * a * a


def _spans_zero(low: Floats, high: Floats) -> Mask:
    return (low <= 0) & (high >= 0)


def _spans_right_angle(low: Floats, high: Floats) -> Mask:
    return np.asarray(np.rint(low / pi) != np.rint(high / pi))


_IF_B_IS_0 = "(1 - abs(sign(b)))"

_TABLE = (
    Operator("add", np.add, ("1", "1")),
    Operator("sub", np.subtract, ("1", "-1")),
    Operator("mul", np.multiply, ("b", "a")),
    Operator("div", np.divide, ("1/b", "-v/b"), has_pole=_spans_zero),
    Operator("neg", np.negative, ("-1",)),
    Operator("abs", np.abs, ("sign(a)",)),
    Operator("sign", np.sign, ("0",)),
    Operator("square", np.square, ("2*a",)),
    Operator("cube", _cube, ("3*a**2",)),
    Operator("sqrt", np.sqrt, ("0.5/v",), domain=(0, inf)),
    Operator("pow", np.power, ("b*a**(b - 1)", "v*log(a)"), domain=(0, inf)),
    Operator("exp", np.exp, ("v",)),
    Operator("log", np.log, ("1/a",), domain=(0, inf)),
    Operator("sin", np.sin, ("cos(a)",)),
    Operator("cos", np.cos, ("-sin(a)",)),
    Operator("tan", np.tan, ("1 + v**2",), has_pole=_spans_right_angle),
    Operator("tanh", np.tanh, ("1 - v**2",)),
    Operator("asin", np.arcsin, ("1/sqrt(1 - a**2)",), domain=(-1, 1)),
    Operator("acos", np.arccos, ("-1/sqrt(1 - a**2)",), domain=(-1, 1)),
    Operator("atan", np.arctan, ("1/(1 + a**2)",)),
    Operator("min", np.minimum, ("0.5 - 0.5*sign(a - b)", "0.5 + 0.5*sign(a - b)")),
    Operator("max", np.maximum, ("0.5 + 0.5*sign(a - b)", "0.5 - 0.5*sign(a - b)")),
    Operator("negexp", "exp(-a)", ("-v",)),
    Operator("add3", "a + b + c", ("1", "1", "1")),
    Operator("mult3", "a*b*c", ("b*c", "a*c", "a*b")),
    Operator("thresh", "min(sign(a - b) + 1, 1)", ("0", "0")),
    Operator(
        "iflte",
        "thresh(b, a)*c + (1 - thresh(b, a))*d",
        ("0", "0", "thresh(b, a)", "1 - thresh(b, a)"),
    ),
    # Koza's protected operators. Where they are not the plain ones, their slopes count as 0.
    Operator(
        "pdiv",
        f"(a*abs(sign(b)) + {_IF_B_IS_0})/(b + {_IF_B_IS_0})",
        ("1/b", "-v/b"),
        has_pole=_spans_zero,
    ),
    Operator("plog", "log(abs(a) + (1 - abs(sign(a))))", ("1/a",)),
    Operator("psqrt", "sqrt(abs(a))", ("0.5*sign(a)/v",)),
)

OPERATORS: Vocabulary = MappingProxyType(
    {each.name: replace(each, symbol=chr(place)) for place, each in enumerate(_TABLE)}
)
