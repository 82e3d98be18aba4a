"""The exact numbers that a parameter may stand for, and the evidence that it does.

Evidence is the logarithm of a Bayes factor: the exact number, at a prior that falls as it gets more
elaborate, against a free value. So a rough estimate can only become 1 or 2, and it takes several
known digits to become 3/(8*pi).
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product
from math import gcd, log, pi

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.reference import evaluate
from genomial.core.language.algebra import HIGHEST_POWER
from genomial.core.language.alphabet import MAX_LITERAL
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program, as_program, substitute
from genomial.core.snapping.settling import Offer

_MOST_STANDARD_ERRORS = 3.8
_HIGHEST_WHOLE, _MOST_PRODUCT = 64, 200
_MOST_DENOMINATOR = 12  # of a fraction beyond those limits
# Costs are minus the logarithm of a prior: for a ratio r, and for each form that it may stand in.
_BASE_COST, _PER_LOG_OF_WHOLES = 2, 1.7
_FORM_COSTS = {
    "r": 0,
    "r*pi": 3,
    "r/pi": 3,
    "r*pi**2": 4,
    "r/pi**2": 4,
    "r*pi**3": 5,
    "r/pi**3": 5,
    "sqrt(r)": 3.5,
    "sqrt(r*pi)": 6.5,
    "sqrt(r/pi)": 6.5,
    "r*log(2)": 7,
    "r/log(2)": 7,
    "r*log(10)": 7,
    "r/log(10)": 7,
}
_FREE_COST = 2.5  # a free value is spread over several decades and both signs
_EXPONENT_COSTS = {1: 0.5, 2: 3.0, 3: 6.0, 4: 6.0}  # by denominator


def offer_zero(value: float, error: float) -> Offer | None:
    """A term that the noise explains goes before any constant is made exact."""
    z = abs(value) / error
    return Offer(3 - z * z / 2, 0.0, Fraction(0)) if z < 3 else None


def offer_constant(value: float, error: float) -> Offer | None:
    """A whole number or a simple fraction, alone or in one of a few forms."""
    size, (sizes, costs, numbers) = abs(value), _constants()
    reach, sign = _MOST_STANDARD_ERRORS * error, -1 if value < 0 else 1
    first, last = sizes.searchsorted([size - reach, size + reach]).tolist()
    if first < last:
        misfits = ((sizes[first:last] - size) / error) ** 2 / 2
        best = first + int((costs[first:last] + misfits).argmin())
        offer = Offer(-costs[best], sign * sizes[best], *numbers[best])
    elif 1 < size < MAX_LITERAL / _MOST_DENOMINATOR:
        ratio = Fraction(size).limit_denominator(_MOST_DENOMINATOR)
        offer = Offer(-_cost(ratio), sign * float(ratio), ratio)
    else:
        return None
    return _weighed(offer, value, error, max(size, error))


def offer_exponent(value: float, error: float) -> Offer | None:
    """A whole number, or halves, thirds or quarters."""
    offers = []
    for denominator, cost in _EXPONENT_COSTS.items() if abs(value) < HIGHEST_POWER else ():
        numerator = round(value * denominator)
        goal = numerator / denominator
        if gcd(numerator, denominator) == 1 and abs(goal - value) < _MOST_STANDARD_ERRORS * error:
            ratio = Fraction(numerator, denominator)
            offer = Offer(-cost - abs(goal) / 2, goal, ratio)
            offers.append(_weighed(offer, value, error, max(1, error)))
    return max(filter(None, offers), default=None)


def offer_phase(value: float, error: float) -> Offer | None:
    """Whole quarter turns, which only change a sine's name or its sign."""
    turns = round(2 * value / pi) if abs(value) < MAX_LITERAL else 0
    return _weighed(Offer(-_BASE_COST, turns * pi / 2, Fraction(turns, 2), "r*pi"), value, error, 1)


def spell(offer: Offer) -> Program:
    ratio = as_program(abs(offer.ratio.numerator)) / offer.ratio.denominator
    return (-1 if offer.value < 0 else 1) * substitute(_form(offer.form), lambda _: ratio)


def _weighed(prior: Offer, value: float, error: float, scale: float) -> Offer | None:
    """With the data's evidence added. A free value would be about as likely over `scale`."""
    z = abs(prior.value - value) / error
    evidence = prior.evidence + log(scale / error) + _FREE_COST - z * z / 2
    return prior._replace(evidence=evidence) if evidence > 0 and z < _MOST_STANDARD_ERRORS else None


def _cost(ratio: Fraction) -> float:
    return _BASE_COST + _PER_LOG_OF_WHOLES * log(ratio.numerator * ratio.denominator)


@cache
def _form(text: str) -> Program:
    return parse(text, ["r"])


@cache
def _constants() -> tuple[Floats, Floats, list[tuple[Fraction, str]]]:
    """Positive numbers in order, their costs, and each one's ratio and form."""
    pairs = product(range(1, _HIGHEST_WHOLE + 1), repeat=2)
    ratios = [Fraction(a, b) for a, b in pairs if a * b <= _MOST_PRODUCT and gcd(a, b) == 1]
    column = np.array(ratios, float)
    sizes = np.concatenate([evaluate(_form(form), [column]) for form in _FORM_COSTS])
    costs = np.add.outer([*_FORM_COSTS.values()], [*map(_cost, ratios)]).ravel()
    numbers, order = [(r, form) for form in _FORM_COSTS for r in ratios], np.argsort(sizes)
    return sizes[order], costs[order], [numbers[place] for place in order.tolist()]
