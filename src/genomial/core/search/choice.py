"""Choosing one formula from a front."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import OPERATOR, PARAMETER, SYMBOL
from genomial.core.language.program import Program

# Prices, in units of one row's squared error.
_PER_LINEAR_NODE, _PER_NODE, _PER_CURVE = 0.5, 1, 6
_FOR_ANY_CURVE = 30  # makes a linear formula the choice when the evidence against it is thin
_MOST_PER_ROW = 0.25  # caps that price, so that a dozen rows can still show a curve
_MOST_ROWS_BELIEVED = 1_000  # with more, any gain is significant, but not worth a reader's time
_IS_CURVE = np.array([*(op.name not in ("add", "sub", "neg") for op in OPERATOR.values()), False])


def choose(programs: Sequence[Program], errors: Sequence[float], training: Objective) -> int:
    """The place of the formula with the least rows * log(error**2), plus its prices."""
    if min(errors) <= training.exact_error:  # nothing is left to be wary of
        return choose_most_accurate(programs, errors, training)
    rows = min(training.effective_rows, _MOST_ROWS_BELIEVED)
    curves, nodes = count_curves(Batch.of(programs)), np.array(list(map(len, programs)))
    entry = min(_FOR_ANY_CURVE, _MOST_PER_ROW * rows)
    curved = entry + _PER_NODE * nodes + _PER_CURVE * curves
    prices = np.where(curves, curved, _PER_LINEAR_NODE * nodes)
    return int(np.argmin(2 * rows * np.log(_comparable(errors, training)) + prices))


def choose_most_accurate(
    programs: Sequence[Program], errors: Sequence[float], rows: Objective
) -> int:
    """The place of the formula with the least error, and of equals the smallest."""
    return int(np.lexsort(np.array([list(map(len, programs)), _comparable(errors, rows)]))[0])


def count_curves(batch: Batch) -> Indices:
    """Each program's functions and products, but for products with a coefficient."""
    codes = batch.nodes()
    is_curve = _IS_CURVE.take(codes, mode="clip")
    is_curve[:-1] &= (codes[:-1] != ord(SYMBOL["mul"])) | (codes[1:] != ord(PARAMETER))
    return np.add.reduceat(is_curve.astype(int), batch.roots())


def _comparable(errors: Sequence[float], rows: Objective) -> Floats:
    """Errors at the level of rounding are equal, and an undefined one is the worst."""
    return np.maximum(np.where(np.isnan(errors), np.inf, errors), rows.exact_error)
