"""Student's t distribution, so that p-values need no SciPy."""

from __future__ import annotations

from math import exp, lgamma, log, log1p

_DEPTH = 400  # of the continued fraction, which has long settled by then


def p_value(t: float, freedom: int) -> float:
    """The chance of a t this far from 0, on either side.

    That is the incomplete beta function I(x; freedom/2, 1/2), at x = freedom/(freedom + t²).

    >>> round(p_value(2.228, 10), 4)
    0.05
    """
    if freedom < 1 or not (ratio := min(t * t / freedom, 1e300)) > 0:
        return 1.0
    a, b, x = freedom / 2, 0.5, 1 / (1 + ratio)
    log_beta = lgamma(a) + lgamma(b) - lgamma(a + b)
    factor = exp(b * log(ratio) - (a + b) * log1p(ratio) - log_beta)  # x^a (1 - x)^b / B(a, b)
    if x < (a + 1) / (a + b + 2):
        return factor / (a * _continued_fraction(a, b, x))
    return 1 - factor / (b * _continued_fraction(b, a, ratio * x))  # the mirror image settles


def _continued_fraction(a: float, b: float, x: float) -> float:
    """1 + d₁/(1 + d₂/(1 + ...)), summed from its far end."""
    value = 1.0
    for k in range(_DEPTH, 0, -1):
        m = k // 2
        numerator = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        value = 1 + numerator * x / ((a + k - 1) * (a + k)) / value
    return value
