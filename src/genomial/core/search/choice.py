"""Choosing one formula from a front."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import (
    PARAMETER,
    PI,
    SYMBOL,
    by_code,
    is_whole,
    literal_symbol,
)
from genomial.core.language.program import Program, apply, as_program, variable
from genomial.core.language.rearranging import count_riddles, effort_to_read
from genomial.core.language.simplify import simplify
from genomial.core.search.problem import Problem

# Prices, in units of one row's squared error.
_PER_LINEAR_NODE, _PER_NODE, _PER_CURVE, _PER_PARAMETER = 0.5, 1, 6, 2
_PER_RIDDLE = 2
_ROWS_TO_PRICE_PARAMETERS = 400  # on fewer, leaving one out already charges them heavily
_FOR_ANY_CURVE = 30  # makes a linear formula the choice when the evidence against it is thin
_MOST_PER_ROW = 0.25  # caps that price, so that a dozen rows can still show a curve
# With very many rows any gain is significant, but not worth a reader's time. So beyond a first
# count they are believed only by a power of their number, and up to a limit.
_FULLY_BELIEVED, _BELIEF, _MOST_BELIEVED = 1_000, 0.6, 5_000
_SIGNS = literal_symbol(1), literal_symbol(-1)
_IS_CURVE = by_code(lambda symbol: symbol not in map(SYMBOL.get, ("add", "sub", "neg")), False)


def choose(
    programs: Sequence[Program], errors: Sequence[float], problem: Problem, doubt: float = 1
) -> int:
    """The place of the formula that best trades error against size."""
    return int(scores(programs, errors, problem, doubt).argmin())


def scores(
    programs: Sequence[Program], errors: Sequence[float], problem: Problem, doubt: float
) -> Floats:
    """rows * log(error**2) plus prices; or, if some are exact, how hard those are to read."""
    training = problem.objective
    comparable = _comparable(errors, training)
    surcharges = np.array(list(map(problem.demands.surcharge, programs)))
    if (is_exact := comparable <= training.exact_error).any():  # nothing is left to be wary of
        return np.where(is_exact, surcharges + list(map(effort_to_read, programs)), np.inf)
    rows = training.effective_rows / doubt
    rows = min(rows, _FULLY_BELIEVED * (rows / _FULLY_BELIEVED) ** _BELIEF, _MOST_BELIEVED)
    parameters = np.array([len(program.parameters) for program in programs])
    riddles = _PER_RIDDLE * np.array(list(map(count_riddles, programs)))
    outlines = list(map(_outline, programs))
    curves, nodes = count_curves(Batch.of(outlines)), surcharges + list(map(len, outlines))
    entry = min(_FOR_ANY_CURVE, _MOST_PER_ROW * rows)
    curved = (
        entry
        + _PER_NODE * nodes
        + _PER_CURVE * curves
        + _PER_PARAMETER * min(1, rows / _ROWS_TO_PRICE_PARAMETERS) * parameters
        + riddles
    )
    prices = np.where(curves, curved, _PER_LINEAR_NODE * nodes)
    return np.asarray(2 * rows * np.log(comparable) + prices)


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


@lru_cache(maxsize=1024)
def _outline(program: Program) -> Program:
    """With one parameter for each exact number, so that 1/(2*pi) is priced as 0.159 is."""
    if not any(s == PI or (is_whole(s) and s not in _SIGNS) for s in set(program.shape)):
        return program

    def loosened(value: float) -> Program:
        return as_program(value if abs(value) == 1 else float(value))

    inputs = partial(variable, n_inputs=program.n_inputs)
    return simplify(program.fold(inputs, loosened, apply))


def _comparable(errors: Sequence[float], rows: Objective) -> Floats:
    """Errors at the level of rounding are equal, and an undefined one is the worst."""
    return np.maximum(np.where(np.isnan(errors), np.inf, errors), rows.exact_error)
