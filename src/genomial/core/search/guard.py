"""Keeping out formulas that fit the rows but blow up between or just beyond them."""

from __future__ import annotations

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.alphabet import OPERATOR
from genomial.core.search.problem import Problem

# In widths of the target's range: what a linear formula might do, and what a pole counts as.
_FREE_OVERSHOOT, _WORST_OVERSHOOT = 4, 120
_LEAST_SLACK = 1.5  # how far any formula may leave the target's range, in widths of that range
_SLACK_PER_ACCURACY = 0.1  # or this times the target's spread over the formula's error, if more
_LONG_TAIL = 7  # a target with a longer one grows as a high power, and will go on beyond the data


def well_behaved(
    batch: Batch, ranges: tuple[Floats, Floats], errors: Floats, problem: Problem
) -> Mask:
    """Whether each is defined, free of poles and of sane magnitude at the problem's probes.

    `ranges` are the nodes' ranges there. Accuracy earns trust: the better the fit, the further a
    formula may leave the target's range, and an exact one need only be defined on every row.
    """
    lows, highs = ranges
    roots = batch.roots()
    is_sound = ~_is_broken(batch, lows, highs)

    objective, (least, greatest) = problem.objective, problem.target_range
    accuracy = objective.spread / np.maximum(errors, objective.exact_error)
    slack = _reach(problem) * np.maximum(_LEAST_SLACK, _SLACK_PER_ACCURACY * accuracy)
    is_sound &= (lows[roots] >= least - slack) & (highs[roots] <= greatest + slack)

    for row in np.flatnonzero(~is_sound & (errors <= objective.exact_error)).tolist():
        alone = Batch.of([problem.over_table(batch.program(row, problem.n_inputs))])
        is_sound[row] = not np.isnan(problem.evaluator.ranges(alone, objective.columns)[0]).any()
    return is_sound


def recklessness(batch: Batch, problem: Problem) -> Floats:
    """How badly each program takes an outlier: the logarithm of how far it leaves the target."""
    lows, highs = problem.evaluator.ranges(batch, problem.outliers)
    roots, (least, greatest) = batch.roots(), problem.target_range
    overshoot = np.maximum(least - lows[roots], highs[roots] - greatest)
    overshoot[_is_broken(batch, lows, highs)] = np.inf
    widths: Floats = overshoot / (_reach(problem) + 1e-300)
    return np.asarray(np.log(widths.clip(_FREE_OVERSHOOT, _WORST_OVERSHOOT) / _FREE_OVERSHOOT))


def _reach(problem: Problem) -> float:
    """The width of the target's range, or more if it has a long tail."""
    least, greatest = problem.target_range
    return (greatest - least) * max(1, problem.tail_length / _LONG_TAIL) ** 2


def _is_broken(batch: Batch, lows: Floats, highs: Floats) -> Mask:
    """Whether each program has a node that is undefined, or that passes through a pole."""
    codes = batch.nodes()
    found = np.isnan(lows)
    for symbol, operator in OPERATOR.items():
        if operator.has_pole and len(nodes := np.flatnonzero(codes == ord(symbol))):
            arguments = nodes + 1 if operator.arity == 1 else batch.ends(nodes + 1)
            found[nodes] |= operator.has_pole(lows[arguments], highs[arguments])
    return np.logical_or.reduceat(found, batch.roots())
