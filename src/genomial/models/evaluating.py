"""The fast backend, for evolution loops of the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from genomial.backends import evaluator_named
from genomial.core.arrays import Floats
from genomial.core.classic.forest import Forest
from genomial.core.language.program import Program
from genomial.inputs.tables import read_table


def evaluate(programs: Sequence[Program], X: Any) -> Floats:
    """Each program's value on each row of `X`, of shape (programs, rows), in IEEE arithmetic.

    Columns go by position, and a 1-D `X` is one column.

    >>> evaluate([Program("add $0 $1", 2), Program("div $0 0", 2)], [[1, 2], [3, 4]])
    array([[ 3.,  7.],
           [inf, inf]])
    """
    forest = Forest.of(programs)
    columns = read_table(X)[0]
    if len(columns) < forest.n_inputs:
        raise ValueError(
            f"X has {len(columns)} column(s), but the programs take {forest.n_inputs}. Add more."
        )
    return evaluator_named("auto").values(forest.batch(), columns)
