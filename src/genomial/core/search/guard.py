"""Keeping out formulas that fit the rows but blow up between or just beyond them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.alphabet import OPERATOR
from genomial.core.language.definitions import written_out, written_size
from genomial.core.language.program import MAX_NODES, Program, as_program
from genomial.core.search.problem import Problem

# In widths of the target's range: what a linear formula might do, and what a pole counts as.
_FREE_OVERSHOOT, _WORST_OVERSHOOT = 4, 120
_LEAST_SLACK = 1.5  # how far any formula may leave the target's range, in widths of that range
_SLACK_PER_ACCURACY = 0.1  # or this times the target's spread over the formula's error, if more
_LONG_TAIL = 7  # a target with a longer one grows as a high power, and will go on beyond the data
_UNDEFINED = as_program(0) / 0


class Probed(NamedTuple):
    """Programs with the user's operators written out, and their nodes' ranges at some points."""

    batch: Batch
    lows: Floats
    highs: Floats


def probe(batch: Batch, points: Floats, problem: Problem) -> Probed:
    if batch.definitions:
        programs = batch.programs(problem.n_inputs)
        batch = Batch.of(
            [written_out(p) if written_size(p) <= MAX_NODES else _UNDEFINED for p in programs]
        )
    return Probed(batch, *problem.evaluator.ranges(batch, points))


def well_behaved(probed: Probed, errors: Floats, problem: Problem) -> Mask:
    """Whether each is defined, free of poles and of sane size at the probes, and keeps trends.

    Accuracy earns trust: the better the fit, the further a formula may leave the target's range,
    and an exact one need only be defined on every row.
    """
    batch, lows, highs = probed
    roots = batch.roots()
    is_sound = ~is_broken(batch, lows, highs)

    objective, (least, greatest) = problem.objective, problem.target_range
    accuracy = objective.spread / np.maximum(errors, objective.exact_error)
    slack = _reach(problem) * np.maximum(_LEAST_SLACK, _SLACK_PER_ACCURACY * accuracy)
    is_sound &= (lows[roots] >= least - slack) & (highs[roots] <= greatest + slack)

    for row in np.flatnonzero(~is_sound & (errors <= objective.exact_error)).tolist():
        alone = Batch.of([problem.over_table(batch.program(row, problem.n_inputs))])
        is_sound[row] = not np.isnan(problem.evaluator.ranges(alone, objective.columns)[0]).any()
    if problem.demands.trends:
        is_sound &= problem.may_keep_trends(batch)
        for row in np.flatnonzero(is_sound).tolist():
            is_sound[row] = problem.keeps_trends(batch.program(row, problem.n_inputs))
    return is_sound


def safe_of(
    new: Sequence[Program], old: Sequence[Program], errors: ArrayLike, problem: Problem
) -> list[Program]:
    """Each new program, or the old one if a change of its parameters has made it unsafe."""
    is_safe = well_behaved(
        probe(Batch.of(new), problem.probes, problem), np.asarray(errors), problem
    )
    return [changed if safe else kept for changed, kept, safe in zip(new, old, is_safe)]


def recklessness(batch: Batch, problem: Problem) -> Floats:
    """How badly each program takes an outlier: the logarithm of how far it leaves the target."""
    batch, lows, highs = probe(batch, problem.outliers, problem)
    roots, (least, greatest) = batch.roots(), problem.target_range
    overshoot = np.maximum(least - lows[roots], highs[roots] - greatest)
    overshoot[is_broken(batch, lows, highs)] = np.inf
    widths: Floats = overshoot / (_reach(problem) + 1e-300)
    return np.asarray(np.log(widths.clip(_FREE_OVERSHOOT, _WORST_OVERSHOOT) / _FREE_OVERSHOOT))


def _reach(problem: Problem) -> float:
    """The width of the target's range, or more if it has a long tail."""
    least, greatest = problem.target_range
    return (greatest - least) * max(1, problem.tail_length / _LONG_TAIL) ** 2


def is_broken(batch: Batch, lows: Floats, highs: Floats) -> Mask:
    """Whether each program has a node that is undefined, or that passes through a pole."""
    codes = batch.nodes()
    found = np.isnan(lows)
    for symbol, operator in OPERATOR.items():
        if operator.has_pole and len(nodes := np.flatnonzero(codes == ord(symbol))):
            arguments = nodes + 1 if operator.arity == 1 else batch.ends(nodes + 1)
            found[nodes] |= operator.has_pole(lows[arguments], highs[arguments])
    return np.logical_or.reduceat(found, batch.roots())
