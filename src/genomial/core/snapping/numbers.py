"""The exact numbers that a parameter may stand for, and the evidence that it does.

Evidence is the logarithm of a Bayes factor: the exact number, at a prior that falls as it gets more
elaborate, against a free value. So a rough estimate can only become 1 or 2, and it takes several
known digits to become 3/(8*pi).
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product
from math import copysign, gcd, isqrt, log, pi

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.language.alphabet import MAX_LITERAL, PI
from genomial.core.language.program import Program, apply, as_program, assemble
from genomial.core.snapping.settling import Offer

_MOST_STANDARD_ERRORS = 3.8
_HIGHEST_WHOLE, _MOST_PRODUCT, _MOST_PI_POWER = 64, 200, 3
# Costs are minus the logarithm of a prior.
_BASE_COST, _PER_LOG_OF_WHOLES, _FOR_PI, _PER_PI_POWER, _FOR_ROOT = 2, 1.7, 2, 1, 3.5
_FREE_COST = 2.5  # a free value is spread over several decades and both signs
_EXPONENT_COSTS = {1: 1.5, 2: 3.5, 3: 6.0, 4: 6.0}  # by denominator
_HIGHEST_EXPONENT = 16


def offer_zero(value: float, error: float) -> Offer | None:
    """A term that the noise explains goes before any constant is made exact."""
    z = abs(value) / error
    return Offer(3 - z * z / 2, 0.0, Fraction(0)) if z < 3 else None


def offer_constant(value: float, error: float) -> Offer | None:
    """A whole number, a simple fraction, or one of those with a power of pi or under a root."""
    size, (sizes, costs, numbers) = abs(value), _constants()
    reach = _MOST_STANDARD_ERRORS * error
    first, last = sizes.searchsorted([size - reach, size + reach]).tolist()
    if first == last:
        whole = round(value) if size <= MAX_LITERAL else 0
        cost = _BASE_COST + _PER_LOG_OF_WHOLES * log(abs(whole) + 1)
        return _offer(Fraction(whole), whole, value, error, cost, size) if whole else None
    best = first + int((costs[first:last] + ((sizes[first:last] - size) / error) ** 2 / 2).argmin())
    (ratio, pi_power, is_root), sign = numbers[best], -1 if value < 0 else 1
    offer = _offer(sign * ratio, sign * sizes[best], value, error, costs[best], max(size, error))
    return offer and offer._replace(pi_power=pi_power, is_root=is_root)


def offer_exponent(value: float, error: float) -> Offer | None:
    """A whole number, or halves, thirds or quarters."""
    offers = []
    for denominator, cost in _EXPONENT_COSTS.items() if abs(value) < _HIGHEST_EXPONENT else ():
        numerator = round(value * denominator)
        goal = numerator / denominator
        if gcd(numerator, denominator) == 1 and abs(goal - value) < _MOST_STANDARD_ERRORS * error:
            ratio = Fraction(numerator, denominator)
            offers.append(_offer(ratio, goal, value, error, cost + abs(goal) / 2, max(1, error)))
    return max(filter(None, offers), default=None)


def offer_phase(value: float, error: float) -> Offer | None:
    """Whole quarter turns, which only change a sine's name or its sign."""
    turns = round(2 * value / pi) if abs(value) < MAX_LITERAL else 0
    offer = _offer(Fraction(turns, 2), turns * pi / 2, value, error, _BASE_COST, 1)
    return offer and offer._replace(pi_power=1)


def spell(offer: Offer) -> Program:
    ratio, pi_power = abs(offer.ratio), offer.pi_power
    number = as_program(ratio.numerator) / ratio.denominator
    for _ in range(abs(pi_power)):
        number = apply("mul" if pi_power > 0 else "div", number, assemble(PI, (), 0))
    return int(copysign(1, offer.value)) * (apply("sqrt", number) if offer.is_root else number)


def _offer(
    ratio: Fraction, goal: float, value: float, error: float, cost: float, scale: float
) -> Offer | None:
    """`scale` is the width over which a free value would be about as likely."""
    z = abs(goal - value) / error
    evidence = log(scale / error) + _FREE_COST - cost - z * z / 2
    return Offer(evidence, goal, ratio) if evidence > 0 and z < _MOST_STANDARD_ERRORS else None


@cache
def _constants() -> tuple[Floats, Floats, list[tuple[Fraction, int, bool]]]:
    """Positive numbers in order, their costs, and each as (ratio, power of pi, is a root)."""
    table = []
    for top, bottom in product(range(1, _HIGHEST_WHOLE + 1), repeat=2):
        if gcd(top, bottom) == 1 and top * bottom <= _MOST_PRODUCT:
            ratio, cost = Fraction(top, bottom), _BASE_COST + _PER_LOG_OF_WHOLES * log(top * bottom)
            for power in range(-_MOST_PI_POWER, _MOST_PI_POWER + 1):
                size = top / bottom * pi**power
                with_pi = cost + (_FOR_PI + _PER_PI_POWER * abs(power) if power else 0)
                table.append((size, with_pi, (ratio, power, False)))
                if abs(power) == 1 or (not power and isqrt(top * bottom) ** 2 != top * bottom):
                    table.append((size**0.5, with_pi + _FOR_ROOT, (ratio, power, True)))
    sizes, costs, numbers = zip(*sorted(table, key=lambda row: row[0]))
    return np.array(sizes), np.array(costs), list(numbers)
