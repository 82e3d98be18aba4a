"""Whether a formula is the law: SRBench's test, with 50-digit arithmetic in place of `simplify`."""

import mpmath
import sympy

from .problems import inputs

_POINTS = 6
_DIGITS = 50
_SAME = 1e-30  # no approximation with three-digit constants comes this close


def is_recovered(formula, case):
    """Whether it differs from the truth by a constant or a constant factor, once both are rounded.

    Three digits may mean significant ones or decimals. The truth may keep pi and its fractions.
    """
    with mpmath.workdps(_DIGITS):
        return any(
            _differ_by_a_constant(_values(ours, case), _values(truth, case))
            for style in (".2e", ".3f")
            for ours, truth in (
                (_rounded(formula, style), _rounded(case.truth, style)),
                (_rounded(_in_floats(formula), style), _rounded(_in_floats(case.truth), style)),
            )
        )


def _in_floats(formula):
    return sympy.nfloat(formula, 17, exponent=True)


def _rounded(formula, style):
    numbers = formula.atoms(sympy.Float)
    return formula.xreplace({n: sympy.Rational(format(float(n), style)) for n in numbers})


def _values(formula, case):
    if formula.has(sympy.zoo, sympy.nan):  # a denominator was rounded to 0
        return None
    function = sympy.lambdify(inputs(case.X.shape[1]), formula, "mpmath")
    rows = case.X[:: len(case.X) // _POINTS].tolist()
    try:
        return [mpmath.mpmathify(function(*map(mpmath.mpf, row))) for row in rows]
    except (ArithmeticError, MemoryError):
        return None


def _differ_by_a_constant(ours, truth):
    if not ours or not truth or not all(truth) or _is_level(ours, ours):
        return False
    ratios = [a / b for a, b in zip(ours, truth)]
    return _is_level([a - b for a, b in zip(ours, truth)], truth) or _is_level(ratios, ratios)


def _is_level(values, scale):
    return all(abs(value - values[0]) <= _SAME * max(map(abs, scale)) for value in values)
