"""Charging a formula for the luck that may have gone into finding it.

Leave-one-out error allows for fitted parameters, but not for a shape picked from millions. Every
free choice in a shape can be spent on noise, so each is charged in units of one row's squared
error. The charges fade as rows are added, and a formula that is truly better soon outweighs them.
"""

from __future__ import annotations

from math import log

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.curves import PERIODIC
from genomial.core.language.alphabet import FIRST_INPUT, MAX_INPUTS, SYMBOL, by_code
from genomial.core.search.choice import count_curves
from genomial.core.search.guard import Probed, recklessness
from genomial.core.search.problem import Problem

_PER_INPUT = 0.2  # times the squared logarithm of how many there are to pick from
_PER_CURVE = 6  # a function, or a product of two expressions
_PER_WAVE = 8  # times the logarithm of its half turns: with many, it is a source of random numbers
_PER_RECKLESSNESS = 5
_FREE_TO_BE_RECKLESS = 4  # parameters; with fewer, a good fit speaks for the formula's shape

_IS_WAVE = by_code(lambda symbol: symbol in map(SYMBOL.get, PERIODIC), False)


def shape_luck(batch: Batch, n_inputs: int) -> Floats:
    """The charge for each program's inputs and curves. A linear term pays only for its input."""
    is_input = batch.nodes() - FIRST_INPUT < MAX_INPUTS  # the codes are unsigned
    inputs = np.add.reduceat(is_input.astype(float), batch.roots())
    return _PER_INPUT * log(n_inputs) ** 2 * inputs + _PER_CURVE * count_curves(batch)


def behaviour_luck(probed: Probed, problem: Problem) -> Floats:
    """The charge for each program's fast waves, and for how badly it would take an outlier."""
    batch, lows, highs = probed
    waves = np.flatnonzero(_IS_WAVE.take(batch.nodes(), mode="clip"))
    charges = np.zeros(len(lows))
    charges[waves] = _PER_WAVE * np.log(np.hypot(1, (highs - lows)[waves + 1] / np.pi))
    freedom = np.minimum(np.count_nonzero(batch.parameters, axis=1) / _FREE_TO_BE_RECKLESS, 1)
    reckless = _PER_RECKLESSNESS * freedom * recklessness(batch, problem)
    return np.asarray(np.add.reduceat(charges, batch.roots()) + reckless)


def markup(luck: Floats | float, sample: Objective) -> Floats:
    """The factor by which a charge raises an error."""
    return np.asarray(np.exp(luck / (2 * sample.effective_rows)))
