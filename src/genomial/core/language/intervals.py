"""Interval arithmetic: bounds on a formula's value and slope, over many boxes at once.

Between its landmarks an operator only rises or only falls in each argument, so its bounds are among
its values at the arguments' ends and at those landmarks. They are as exact as doubles are.
"""

from __future__ import annotations

from math import pi
from typing import NamedTuple, TypeAlias

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.language.definitions import compute, partial_formulas, unfold
from genomial.core.language.operators import Operator
from genomial.core.language.program import Program

Interval: TypeAlias = Floats  # lows and highs, of shape (2, boxes) or (2, 1); NaN if undefined

_TURNING_AT_ZERO = ("abs", "square", "pow")
_WAVES, _QUARTERS = ("sin", "cos"), np.arange(1, 5)[:, None]
_COARSE, _ONE_TURN = 1e8, np.array([[0], [2 * pi]])  # a double cannot place a larger angle well
_JUMP = np.array([[0.0], [np.inf]])  # the slope of `sign`, where it steps up
_EVERYTHING = np.array([[-np.inf], [np.inf]])


class _Bounds(NamedTuple):
    value: Interval
    slope: Interval | None  # None where it is exactly 0


@np.errstate(all="ignore")
def slope_bounds(program: Program, boxes: Floats, directions: Floats) -> Interval:
    """Of the slope along each box's direction. The shapes are (inputs, 2, boxes), (inputs, boxes).

    They are NaN for a box in which the formula may be undefined, or pass through a pole.
    """

    def on_input(index: int) -> _Bounds:
        slope = directions[[index, index]]
        return _Bounds(boxes[index], slope if slope.any() else None)

    value, slope = program.fold(on_input, _constant, _chained)
    return _if_finite(np.zeros(boxes.shape[1:]) + (0 if slope is None else slope), value)


def _point(number: float) -> Interval:
    return np.full((2, 1), float(number))


def _constant(number: float) -> _Bounds:
    return _Bounds(_point(number), None)


def _chained(operator: Operator, *arguments: _Bounds) -> _Bounds:
    if operator.is_compound:
        return unfold(operator, arguments, _constant, _chained)
    operands = [argument.value for argument in arguments]
    value = _bounds(operator, *operands)
    operands.append(value := _if_finite(value, value))
    slope = None
    for argument, formula in zip(arguments, partial_formulas(operator)):
        if (term := argument.slope) is None:
            continue
        if operator.name == "sign":
            term = _product(np.where(operands[0][0] * operands[0][1] <= 0, _JUMP, 0), term)
        elif operator.name != "add":
            term = _product(formula.fold(operands.__getitem__, _point, _bounds), term)
        slope = term if slope is None else slope + term
    return _Bounds(value, slope)


def _if_finite(interval: Interval, value: Interval) -> Interval:
    return np.where(np.isfinite(value).all(axis=0), interval, np.nan)


def _hull(corners: Floats) -> Interval:
    return np.array([corners.min(axis=(0, 1)), corners.max(axis=(0, 1))])


def _product(a: Interval, b: Interval) -> Interval:
    """An unbounded slope times exactly 0 is 0."""
    corners = a[:, None] * b
    corners[np.isnan(corners) & ~np.isnan(np.maximum(a[0], b[0]))] = 0
    return _hull(corners)


def _bounds(operator: Operator, a: Interval, *others: Interval) -> Interval:
    name = operator.name
    if name == "add":
        return a + others[0]
    if name == "mul":
        return _product(a, others[0])
    if name in (*_WAVES, "tan"):
        a = np.where(abs(a).max(axis=0) > _COARSE, _ONE_TURN, a)
    bounds = _hull(compute(operator, _landmarks(name, a)[:, None], *others))
    if name == "pow":
        return np.where(_is_no_power(a, others[0]), np.nan, bounds)
    if not operator.has_pole:
        return bounds
    low, high = others[0] if others else a
    # A division by an interval that starts at +0 keeps its sign: that is the slope of sqrt(0).
    keeps_sign = (name == "div") & (low == 0) & ~np.signbit(low)
    return np.where(
        operator.has_pole(low, high) & ~keeps_sign & ~np.isnan(bounds), _EVERYTHING, bounds
    )


def _landmarks(name: str, a: Interval) -> Floats:
    low, high = a
    if name in _TURNING_AT_ZERO:
        return np.array([low, high, np.clip(0, low, high)])
    if name in _WAVES:
        turns = (np.floor(low / (pi / 2)) + _QUARTERS) * (pi / 2)
        return np.concatenate([a, np.clip(turns, low, high)])
    return a


def _is_no_power(base: Interval, exponent: Interval) -> Mask:
    """A negative base needs one whole exponent, and under a negative one 0 is a pole."""
    has_pole = (base[1] >= 0) & (exponent[0] < 0)
    return np.asarray((base[0] < 0) & ((exponent[0] < exponent[1]) | has_pole))
