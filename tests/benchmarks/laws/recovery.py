"""Whether a formula is the law: SRBench's test, with 50-digit arithmetic in place of `simplify`."""

from itertools import product
from math import prod

import mpmath
import sympy

from .problems import inputs

_POINTS = 6
_DIGITS = 50
_SAME = 1e-30  # no approximation with three-digit constants comes this close
_FUNCTIONS = {"Add": lambda *x: sum(x), "Mul": lambda *x: prod(x), "Pow": pow, "Abs": abs}


def is_recovered(formula, case):
    """Whether it differs from the truth by a constant or a constant factor, once both are rounded.

    Three digits may mean significant ones or decimals. Pi and fractions may be kept or rounded.
    """
    with mpmath.workdps(_DIGITS):
        return any(
            _differ_by_a_constant(*(_values(each, case, *way) for each in (formula, case.truth)))
            for way in product((".2e", ".3f"), (False, True))
        )


def _values(formula, case, style, rounds_exact_numbers):
    """It walks the tree itself, since SymPy can take hours to rebuild a long curve fit."""

    def rounded(number):
        return mpmath.mpf(format(float(number), style))

    def value(part, row):
        if part.is_Symbol:
            return mpmath.mpf(row[part])
        if part.is_Float or (rounds_exact_numbers and part.is_number):
            return rounded(part)
        if not part.args:
            return mpmath.mpf(part.evalf(_DIGITS))
        arguments = part.args
        if rounds_exact_numbers and (part.is_Add or part.is_Mul):
            numbers, others = sympy.sift(arguments, lambda each: each.is_number, binary=True)
            arguments = [part.func(*numbers), *others]
        name = part.func.__name__
        function = _FUNCTIONS.get(name) or getattr(mpmath, name)
        result = function(*(value(each, row) for each in arguments))
        if not abs(result) < 1e300:
            raise OverflowError
        return result

    symbols, rows = inputs(case.X.shape[1]), case.X[:: len(case.X) // _POINTS].tolist()
    try:
        return [value(formula, dict(zip(symbols, row))) for row in rows]
    except (ArithmeticError, TypeError):  # such as a denominator that was rounded to 0
        return None


def _differ_by_a_constant(ours, truth):
    if not ours or not truth or not all(truth) or _is_level(ours, ours):
        return False
    ratios = [a / b for a, b in zip(ours, truth)]
    return _is_level([a - b for a, b in zip(ours, truth)], truth) or _is_level(ratios, ratios)


def _is_level(values, scale):
    return all(abs(value - values[0]) <= _SAME * max(map(abs, scale)) for value in values)
