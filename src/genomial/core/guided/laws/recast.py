"""Another table to search, such as 1/y against a few ratios, in which a law may be simpler."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.losses import ABSOLUTE, SQUARED
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import evaluate
from genomial.core.guided.laws.reduction import Reduction
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program, substitute
from genomial.core.search.noise import likeliest_noise
from genomial.core.search.problem import Problem

_ABOVE_THE_NOISE = 4  # in typical errors; a function of a smaller target is mostly noise
_MOST_OUTSIDE = 0.05  # the share of the other rows that may lie outside a view's domain
_LEAST_ROWS = 8

_VIEWS = {
    "y": "y",
    "1/y": "1/y",
    "y**2": "sqrt(y)",
    "1/y**2": "1/sqrt(y)",
    "log(y)": "exp(y)",
    "sqrt(y)": "y**2",
    "1/sqrt(y)": "1/y**2",
    "sin(y)": "asin(y)",
    "cos(y)": "pi/2 - asin(y)",
}
#: For each function of the target that may be searched for, that function and its inverse.
VIEWS = {text: (parse(text, ("y",)), parse(back, ("y",))) for text, back in _VIEWS.items()}


class Recast(NamedTuple):
    """A view of the target over the reduction's factor, against the reduction's atoms.

    Attributes:
        view: A key of `VIEWS`.
        reduction: Over the problem's inputs.
        pilot: The best formula so far. Its misses tell how the noise is spread.
        rows: The size of the sample.
    """

    view: str
    reduction: Reduction
    pilot: Program
    rows: int

    def objective(self, problem: Problem, is_smoothed: bool = False) -> Objective | None:
        """Its rows, weighted to keep errors in the target's units. None if the view does not suit.

        A smoothed table holds the pilot's predictions in place of the target.
        """
        sample = problem.sample(self.rows).tempered(self.pilot)
        programs = [self.pilot, self.reduction.factor, *self.reduction.atoms]
        values = problem.evaluator.values(Batch.of(programs), sample.columns)
        (pilot, factor), columns, (there, back) = values[:2], values[2:], VIEWS[self.view]
        wanted = (pilot if is_smoothed else sample.target) / factor
        target = evaluate(there, [wanted])
        returned, slopes = problem.evaluator.trace(back, target[None])
        misses = sample.target - pilot
        weights = (
            sample.charges
            * (factor * slopes[-1]) ** 2
            / likeliest_noise(sample, values[:1]).variances
        )

        is_kept = np.isclose(returned[0], wanted, rtol=1e-6, atol=0)
        is_kept &= np.isfinite(target + weights + columns.sum(axis=0))
        is_clear = abs(pilot) >= (self.view != "y") * _ABOVE_THE_NOISE * np.median(abs(misses))
        is_kept &= is_clear
        is_kept &= weights > 0
        if is_kept.sum() < max((1 - _MOST_OUTSIDE) * is_clear.sum(), _LEAST_ROWS):
            return None
        loss = ABSOLUTE if sample.loss.is_robust else SQUARED
        return Objective(columns, target, weights, loss).take(np.flatnonzero(is_kept))

    def restore(self, formula: Program) -> Program:
        """From a formula for this table to one for the problem."""
        inner = substitute(formula, self.reduction.atoms.__getitem__)
        return self.reduction.factor * substitute(VIEWS[self.view][1], lambda _: inner)
