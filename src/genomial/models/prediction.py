"""Predicting by whichever means is quickest for the size of the job."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import isfinite
from typing import Any

import numpy as np

from genomial.backends import tape_if_ready
from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.program import Program
from genomial_codegen.export.python_module import row_function

_PLAIN_NUMBERS = {float, int, np.float64}
_BLOCK_ROWS = 16_384  # temporaries then stay in the CPU's cache
_BULK_ROWS = 50_000
# Compiling a shape takes as long as this much work, in node-rows, does on NumPy.
_COMPILE_WORK, _COMPILE_WORK_PER_NODE = 6e7, 4e5
_MOST_SHAPES = 1024

_bulk_work: Counter[str] = Counter()


def predict_plain_row(program: Program, X: Any) -> float | None:
    """The value, if `X` is one row of finite numbers and there is nothing to warn of."""
    if type(X) is np.ndarray and X.size == program.n_inputs and X.dtype.kind in "fiu":
        X = X.tolist()
    if type(X) is list and len(X) == 1 and type(X[0]) is list:
        X = X[0]
    if type(X) not in (list, tuple) or len(X) != program.n_inputs:
        return None
    try:
        is_plain = _PLAIN_NUMBERS.issuperset(map(type, X)) and all(map(isfinite, X))
    except OverflowError:
        return None
    return value if is_plain and isfinite(value := row_function(program)(X)) else None


def predict_columns(program: Program, columns: Floats) -> Floats:
    """The program's values, with NaN wherever one is not finite."""
    is_bulk = columns.shape[1] >= _BULK_ROWS
    values = _fused(program, columns) if is_bulk else None
    if values is None:
        evaluator = (is_bulk and tape_if_ready()) or NumpyEvaluator()
        values = np.concatenate([*_in_blocks(program, columns, evaluator), []])
    values[np.isinf(values)] = np.nan
    return values


def _in_blocks(program: Program, columns: Floats, evaluator: Evaluator) -> Iterator[Floats]:
    batch = Batch.of([program])
    for start in range(0, columns.shape[1], _BLOCK_ROWS):
        yield evaluator.values(batch, columns[:, start : start + _BLOCK_ROWS])[0]


def _fused(program: Program, columns: Floats) -> Floats | None:
    """The values from compiled code, once this shape's bulk work has outweighed compiling it."""
    if len(_bulk_work) > _MOST_SHAPES:
        _bulk_work.clear()
    _bulk_work[program.shape] += len(program) * columns.shape[1]
    if _bulk_work[program.shape] < _COMPILE_WORK + _COMPILE_WORK_PER_NODE * len(program):
        return None
    from genomial_codegen.compiler import CompileError
    from genomial_codegen.fused.evaluator import FusedEvaluator

    try:
        values: Floats = FusedEvaluator().values(Batch.of([program]), columns)[0]
    except CompileError:
        del _bulk_work[program.shape]
        return None
    return values
