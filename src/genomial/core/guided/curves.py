"""Random functions of an expression, scaled so that its values meet the function's bend."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, inf, tau
from random import Random
from typing import NamedTuple

from genomial.core.arrays import Floats
from genomial.core.language.operators import Operator, Vocabulary
from genomial.core.language.program import Program, apply

PERIODIC = ("sin", "cos", "tan")
_STRAIGHT = ("add", "sub", "mul", "neg")
_FAVOURED = ("div", "exp", "tanh")  # drawn twice as often: data levels off more than it waves
_SCALE_FREE = ("square", "cube", "abs", "sign")
_WIDEST_BARE_WAVE = 4 * tau  # beyond this the input is unlikely to be an angle
_DEVIATION_ROWS = 128


class Part(NamedTuple):
    """An expression, with enough about its values to scale a function of it."""

    program: Program
    low: float
    high: float
    deviation: float
    values: Floats


def describe(programs: Sequence[Program], values: Floats) -> list[Part]:
    """Those of the programs whose values are finite and vary. `values`: (programs, rows)"""
    lows, highs = values.min(axis=1), values.max(axis=1)
    deviations = values[:, -_DEVIATION_ROWS:].std(axis=1) + 1e-3 * (highs - lows)
    parts = map(Part, programs, lows.tolist(), highs.tolist(), deviations.tolist(), values)
    return [part for part in parts if part.low < part.high and 0 < part.deviation < inf]


def curves_among(operators: Vocabulary) -> list[Operator]:
    """The operators that bend an expression, given constants for any other arguments."""
    curves = [
        each
        for each in operators.values()
        if each.name not in _STRAIGHT and (each.arity <= 2 or each.source)
    ]
    return curves + [each for each in curves if each.name in _FAVOURED or each.source]


def random_curve(dice: Random, operator: Operator, part: Part) -> Program:
    """The operator on the part: bare, or with a random shift and scale."""
    name, inner = operator.name, part.program
    is_bare = dice.random() < 0.3
    if name == "div" or operator.domain == (0, inf):
        if not is_bare or part.low < 0:
            inner = _made_positive(dice, part)
        if name == "div":
            return 1 / inner
        return apply(operator, inner, *(dice.gauss(0.5, 1.5) for _ in range(operator.arity - 1)))

    typical = float(part.values[dice.randrange(len(part.values))])
    if operator.arity > 1 and operator.source:
        guesses = typical, part.deviation, 1 / part.deviation, 1.0
        arguments: list[Program | float] = [
            dice.choice(guesses) * exp(dice.gauss(0, 0.5)) for _ in range(operator.arity)
        ]
        arguments[dice.choice((0, dice.randrange(operator.arity)))] = inner
        return apply(operator, *arguments)
    if operator.arity == 2:
        return apply(operator, inner, typical)
    if is_bare and not (name in PERIODIC and part.high - part.low > _WIDEST_BARE_WAVE):
        return apply(operator, inner)
    if name in _SCALE_FREE:
        return apply(operator, inner + -typical)
    if operator.domain != (-inf, inf):
        return apply(operator, dice.uniform(0.5, 1) / max(-part.low, part.high) * inner)

    rate = exp(dice.gauss(0, 0.8)) / part.deviation
    if name in PERIODIC:
        angle = 1.5 * exp(dice.gauss(0, 1)) * rate * inner
        return apply(operator, angle if dice.random() < 0.7 else angle + dice.uniform(0, tau))
    if name == "exp":
        return apply(operator, dice.choice((-rate, rate)) * inner)
    return apply(operator, rate * inner if dice.random() < 0.4 else rate * inner + -rate * typical)


def _made_positive(dice: Random, part: Part) -> Program:
    gap = part.deviation * exp(dice.gauss(-0.7, 1.3))
    if dice.random() < 0.1:
        return -1 * part.program + (gap + part.high)
    return part.program + (gap - part.low)
