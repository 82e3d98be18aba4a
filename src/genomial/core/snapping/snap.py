"""A fitted formula with exact numbers for the parameters that allow it, in textbook form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.core.language.alphabet import OPERATOR, PARAMETER
from genomial.core.language.program import Program
from genomial.core.language.rearranging import rearrange
from genomial.core.language.textbook import Textbook
from genomial.core.search.problem import Problem
from genomial.core.snapping.numbers import (
    offer_constant,
    offer_exponent,
    offer_phase,
    offer_zero,
    spell,
)
from genomial.core.snapping.settling import Offer, Settled, settle

_Kind = Callable[[float, float], Offer | None]
_SIGN_ROWS = 256
_ROUNDS = 3
_DOUBT_IN_MEDIANS = 2.5  # on normal noise, a median's variance over the squared MAE per row


def snap(
    program: Program, error: float, rows: Objective, problem: Problem, doubt: float
) -> tuple[Program, float]:
    """The program, which fits `rows` with this error, and its error afterwards.

    Writing it out merges constants, which then get offers of their own.
    """
    believed = rows.effective_rows / (doubt * (_DOUBT_IN_MEDIANS if rows.loss.is_robust else 1))
    for _ in range(_ROUNDS):
        start, bid = Settled(program, error, {}), partial(_best_offer, kinds_of_number(program))
        settled = settle(start, rows, problem.evaluator, bid, believed)
        if not settled.offers:
            break
        written = tidy(_spelt_out(settled, problem), problem)
        if not problem.allows(written):
            break
        program, error = written, settled.error
    return program, error


def tidy(program: Program, problem: Problem, effort: int = 0) -> Program:
    """In textbook form, for the signs that the inputs have. More `effort` tries more forms."""
    return rearrange(program, textbook_for(problem), problem.allows, effort)


def textbook_for(problem: Problem) -> Textbook:
    columns = problem.sample(_SIGN_ROWS).columns

    def sign_of(piece: Program) -> int:
        values = values_of(piece, columns)
        return int(values.min() > 0) - int(values.max() < 0)

    return Textbook(problem.operators, sign_of)


def _best_offer(kinds: list[list[_Kind]], place: int, value: float, error: float) -> Offer | None:
    return max(filter(None, (kind(value, error) for kind in kinds[place])), default=None)


def _spelt_out(settled: Settled, problem: Problem) -> Program:
    program, slots = settled.program, settled.program.slots
    for place in sorted(settled.offers, reverse=True):
        number = spell(offer := settled.offers[place])
        program = program.replace(slots[place], number if problem.allows(number) else offer.value)
    return program


def kinds_of_number(program: Program) -> list[list[_Kind]]:
    """For each parameter, the kinds of offer that suit its place in the formula."""
    general: list[_Kind] = [offer_zero, offer_constant]
    kinds = [general] * len(program)
    for node, symbol in enumerate(program.shape):
        name, children = OPERATOR[symbol].name if symbol in OPERATOR else "", program.children(node)
        if name == "pow":
            kinds[children[1]] = [offer_exponent]
        elif name in ("sin", "cos"):
            kinds[children[0]] = [offer_phase, offer_constant]
        elif name in ("add", "sub") and offer_phase in kinds[node]:
            kinds[children[0]] = kinds[children[1]] = kinds[node]
    return [each for each, symbol in zip(kinds, program.shape) if symbol == PARAMETER]
