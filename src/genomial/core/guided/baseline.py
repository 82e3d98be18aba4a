"""Linear regression, which gives a search its first formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program, as_program, variable
from genomial.core.products import weighted_sums

_WORTH_RESCALING = 0.9  # the share of the error that may remain
_NODES_PER_TERM = 4
_LEAST_NOVELTY = 1e-10  # of a column's variance, that the columns before it must leave


def linear_formulas(rows: Objective, max_size: int) -> Iterator[Program]:
    """Sums of ever more inputs, each adding the one that explains most, and those inputs alone."""
    scale = np.sqrt(rows.shares)
    columns = (rows.columns - weighted_sums(rows.columns, rows.shares)[:, None]) * scale
    residuals = (rows.target - rows.mean) * scale
    least = _LEAST_NOVELTY * np.einsum("ij,ij->i", rows.columns, rows.columns * rows.shares)
    formula = as_program(rows.mean)
    for _ in range(max(1, (max_size - 1) // _NODES_PER_TERM)):
        lengths = np.einsum("ij,ij->i", columns, columns)
        gains = np.where(lengths > least, weighted_sums(columns, residuals) ** 2 / lengths, 0)
        best = int(gains.argmax())
        if not gains[best] > 0:
            return
        yield variable(best, len(columns))
        direction = columns[best] / np.sqrt(lengths[best])
        columns -= np.outer(weighted_sums(columns, direction), direction)
        formula += 0.0 * variable(best, len(columns))  # fitting finds the coefficients
        yield formula


def rescaled(
    guesses: Sequence[Program], rows: Objective, evaluator: Evaluator
) -> Iterator[Program]:
    """Those that a scale and an offset would improve, as after a change of units, with them."""
    for guess, values in zip(guesses, evaluator.values(Batch.of(guesses), rows.columns)):
        centred = values - values @ rows.shares
        scale = float((centred * rows.shares) @ rows.target / (centred**2 @ rows.shares))
        error = rows.error(rows.target - rows.mean - scale * centred)
        if error < _WORTH_RESCALING * rows.error(rows.target - values):
            yield scale * guess + float(rows.mean - scale * (values @ rows.shares))
