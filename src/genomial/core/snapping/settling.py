"""Fixing parameters at exact values, one by one, while the others make way.

With C the parameters' covariance, moving parameter k by d costs d**2 / C[k, k] if the others follow
by d * C[k] / C[k, k]. That holds only nearby, so a long move is checked by a new fit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.fitting import Pace, fit_parameters, whiten
from genomial.core.evaluation.leverage import plain_curvatures
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program

_REFIT = Pace(iterations=8, tolerance=1e-5, damping=1e-7)
_LONG_MOVE = 0.03  # as a share of any parameter that moves
_SURPRISE = 8  # by how much more than was foreseen a move may raise chi-squared


class Offer(NamedTuple):
    """An exact number and the evidence for it. Its size is `form`, with that of `ratio` as r."""

    evidence: float
    value: float
    ratio: Fraction
    form: str = "r"


#: From a parameter's place, value and standard error to the best offer for it, if any.
Bidder: TypeAlias = Callable[[int, float, float], Offer | None]


class Settled(NamedTuple):
    """A fitted program, its error, and the offers taken for its parameters, by place."""

    program: Program
    error: float
    offers: dict[int, Offer]


def settle(
    start: Settled, rows: Objective, evaluator: Evaluator, bid: Bidder, rows_believed: float
) -> Settled:
    """Take offers, the surest first. Errors count as if they came from `rows_believed` rows."""
    current, refused, is_wary = start, set[int](), False
    if not start.program.parameters:
        return start
    while True:
        square = current.error * current.error  # a power of a huge float would raise
        variance = max(square / rows_believed, rows.exact_error**2)
        is_free = _free(current)
        covariance = variance * _inverse_curvature(current.program, is_free, rows, evaluator)
        values, offers = np.array(current.program.parameters), dict(current.offers)
        foreseen, waiting = 0.0, set(np.flatnonzero(is_free).tolist()) - refused
        while best := _surest(waiting, values, covariance, bid):
            place, offers[place] = best
            waiting.remove(place)
            move, spread = offers[place].value - values[place], covariance[place, place] + 1e-300
            foreseen += move * move / spread
            following = covariance[place] / spread
            values += move * following
            covariance -= np.outer(following, covariance[place])
            values[list(offers)] = [offer.value for offer in offers.values()]
            if is_wary or _has_moved_far(values, current.program):
                break
        if len(offers) == len(current.offers):
            return current
        allowed = np.sqrt(square + (1.5 * foreseen + _SURPRISE) * variance)
        if current.error <= rows.exact_error:  # an exact fit stays exact
            allowed = rows.exact_error
        trials = _refitted(Settled(current.program, np.inf, offers), values, rows, evaluator)
        if trial := next((each for each in trials if each.error <= allowed), None):
            current = trial
        elif len(offers) > len(current.offers) + 1:
            is_wary = True  # to find the offer at fault, take one at a time
        else:
            refused.add(place)


def _free(settled: Settled) -> Mask:
    return np.array([k not in settled.offers for k in range(len(settled.program.parameters))])


def _inverse_curvature(
    program: Program, is_free: Mask, rows: Objective, evaluator: Evaluator
) -> Floats:
    curvature = plain_curvatures(Batch.of([program]), rows, evaluator)[0]
    factor = whiten(curvature * np.outer(is_free, is_free))
    return factor.T @ factor


def _surest(
    places: set[int], values: Floats, covariance: Floats, bid: Bidder
) -> tuple[int, Offer] | None:
    numbers, errors = values.tolist(), (np.sqrt(abs(covariance.diagonal())) + 1e-300).tolist()
    bids = [(k, offer) for k in sorted(places) if (offer := bid(k, numbers[k], errors[k]))]
    return max(bids, key=lambda each: each[1].evidence, default=None)


def _has_moved_far(values: Floats, program: Program) -> bool:
    """A move to 0 is measured against 1, or the smallest would count as far."""
    old = np.array(program.parameters)
    return bool((abs(values - old) > _LONG_MOVE * np.where(values, abs(old), 1)).any())


def _refitted(
    old: Settled, values: Floats, rows: Objective, evaluator: Evaluator
) -> Iterator[Settled]:
    """From the foreseen values, and then from the old ones in case the forecast went too far."""
    program, is_free = old.program, _free(old)
    for start in (values, np.where(is_free, program.parameters, values)):
        starts = [program.with_parameters(start)]
        fit = fit_parameters(starts, rows, evaluator, _REFIT, is_free=is_free)
        yield Settled(fit.batch.program(0, program.n_inputs), float(fit.errors[0]), old.offers)
