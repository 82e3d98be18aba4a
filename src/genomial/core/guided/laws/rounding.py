"""From a sketch to ordinary formulas, by rounding its exponents."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import exp

from genomial.core.evaluation.objective import Objective
from genomial.core.guided.laws.power_laws import PowerLaws
from genomial.core.language.algebra import HIGHEST_POWER
from genomial.core.language.program import Program, apply, as_program, variable
from genomial.core.search.problem import Problem
from genomial.core.snapping.numbers import offer_exponent, offer_zero, spell
from genomial.core.snapping.settling import Offer, Settled, settle
from genomial.core.snapping.snap import kinds_of_number

_NEAR_A_HALF = 0.1
_ROWS_BELIEVED = 40  # a sketch's misses are mostly not noise, so they do not average out


def rounded(
    sketch: Program, error: float, laws: PowerLaws, rows: Objective, problem: Problem
) -> Iterator[Program]:
    """With the exponents that are near simple ones rounded, and then with all of them."""
    exponents = {k for k, kinds in enumerate(kinds_of_number(sketch)) if offer_exponent in kinds}
    exponents.update(*laws.places(sketch))

    def willingly(place: int, value: float, error: float) -> Offer | None:
        return (offer_exponent if place in exponents else offer_zero)(value, error)

    def by_force(place: int, value: float, error: float) -> Offer | None:
        if place not in exponents or not abs(value) < HIGHEST_POWER:
            return None
        whole, half = round(value), round(2 * value) / 2
        goal = half if abs(value - half) < _NEAR_A_HALF else whole
        return Offer(-abs(value - goal), goal, Fraction(goal))

    settled = Settled(sketch, error, {})
    for bid in (willingly, by_force):
        settled = settle(settled, rows, problem.evaluator, bid, _ROWS_BELIEVED)
        try:
            yield _ordinary(settled, laws)
        except OverflowError:
            return
        if exponents <= settled.offers.keys():
            return


def _ordinary(settled: Settled, laws: PowerLaws) -> Program:
    """The sketch with each power law as a product, and its exact numbers spelt out."""
    program = settled.program
    numbers = [
        spell(settled.offers[place]) if place in settled.offers else as_program(value)
        for place, value in enumerate(program.parameters)
    ]
    powers = []
    for places in laws.places(program):
        law = as_program(exp(-sum(program.parameters[k] * c for k, c in zip(places, laws.centres))))
        for place, base in zip(places, laws.bases):
            if program.parameters[place]:
                law *= apply("pow", variable(base, laws.n_inputs), numbers[place])
        powers.append(law)
    inside = {place for places in laws.places(program) for place in places}
    others = [number for place, number in enumerate(numbers) if place not in inside]

    def on_input(index: int) -> Program:
        count = laws.n_inputs
        return powers[index - count] if index >= count else variable(index, count)

    def on_number(value: float) -> Program:
        return others.pop() if isinstance(value, float) else as_program(value)

    return laws.collapse(program, []).fold(on_input, on_number, apply)
