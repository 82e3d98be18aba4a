"""Weighted least squares of a target on a bias and any choice of some genes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.losses import SQUARED
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.inputs.numbers import refuse
from genomial.models.model import Model
from genomial.models.scores import r_squared

_VALUES_AT_A_TIME = 1 << 21  # which bounds the memory
_ROUNDING = 1e-12  # a column, or a blend of them, that is this short holds nothing else
_HUGE = 1e150  # its square would overflow


class Fit(NamedTuple):
    """`weights` and their `std_errors` start with the bias. `freedom` counts the spare rows.

    `r2_without` is the R² of a fit that lacks each gene in turn.
    """

    weights: Floats
    std_errors: Floats
    r2: float
    freedom: int
    r2_without: list[float]


class Regression:
    """One QR factorisation sums up the rows, so a fit on any of the genes takes no pass over them.

    Its triangle has a column for the bias, one for each gene, and one for the target.
    """

    @np.errstate(all="ignore")
    def __init__(self, genes: Sequence[Model], rows: Objective) -> None:
        self._rows, width = replace(rows, loss=SQUARED), len(genes) + 2
        self._triangle: Floats = np.zeros((width, width))
        block = max(width, _VALUES_AT_A_TIME // width)
        for part in (slice(start, start + block) for start in range(0, len(rows), block)):
            values = [values_of(gene.program, rows.columns[:, part]) for gene in genes]
            for gene, own in zip(genes, values):
                if not abs(own).max() < _HUGE:
                    _refuse_gene(gene, rows)
            table = np.array([np.ones_like(rows.target[part]), *values, rows.target[part]])
            stacked = np.vstack([self._triangle, (table * np.sqrt(rows.weights[part])).T])
            self._triangle = np.asarray(np.linalg.qr(stacked, mode="r"))

    @np.errstate(all="ignore")
    def fit(self, chosen: Sequence[int]) -> Fit:
        """Genes that the others can stand in for share their weight, with an infinite error."""
        design, target = self._triangle[:, [0, *(k + 1 for k in chosen)]], self._triangle[:, -1]
        lengths = np.linalg.norm(design, axis=0) + 1e-300
        left, singular, right = np.linalg.svd(design / lengths, full_matrices=False)
        is_real = singular > _ROUNDING
        inverse = right[is_real].T / singular[is_real] / lengths[:, None]
        weights = inverse @ (left[:, is_real].T @ target)
        miss, least = float(np.linalg.norm(target - design @ weights)), self._rows.exact_error
        freedom = len(self._rows) - int(is_real.sum())
        looseness = np.linalg.norm(inverse, axis=1)
        looseness[np.linalg.norm(right[~is_real], axis=0) > 1e-6] = np.inf
        std_errors = looseness * max(miss, least) / np.sqrt(max(freedom, 0))
        # Leaving a gene out adds (weight/looseness)² to the squared miss, so it takes no new fit.
        misses = [miss, *np.hypot(miss, weights / looseness)[1:].tolist()]
        r2, *r2_without = (r_squared(self._rows, max(each, least)) for each in misses)
        return Fit(weights, std_errors, r2, freedom, r2_without)

    @np.errstate(all="ignore")
    def correlations(self) -> Floats:
        """Pearson's r between the genes; NaN for one that is flat. (genes, genes)"""
        whole, centred = self._triangle[:, 1:-1], self._triangle[1:, 1:-1]
        lengths = np.linalg.norm(centred, axis=0)
        is_flat = lengths <= _ROUNDING * np.linalg.norm(whole, axis=0)
        directions = centred / np.where(is_flat, np.nan, lengths)
        return np.asarray(directions.T @ directions)


def _refuse_gene(gene: Model, rows: Objective) -> None:
    flaws = ~(abs(values_of(gene.program, rows.columns)) < _HUGE)
    what = f"a point where the gene {str(gene)[:80]} is undefined or huge"
    refuse(flaws[None], "X", None, what, "Drop those rows, or leave that gene out.")
