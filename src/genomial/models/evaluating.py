"""The fast backend, for evolution loops of the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from genomial.core.arrays import Floats
from genomial.core.classic.forest import Forest
from genomial.core.language.program import Program
from genomial.inputs.tables import default_names, read_matching
from genomial.running.backends import evaluator_named


def evaluate(programs: Sequence[Program], X: Any) -> Floats:
    """Each program's value on each row of `X`, of shape (programs, rows), in IEEE arithmetic.

    >>> evaluate([Program("add $0 $1", 2), Program("div $0 0", 2)], [[1, 2], [3, 4]])
    array([[ 3.,  7.],
           [inf, inf]])
    """
    forest = Forest.of(programs)
    columns = read_matching(X, default_names(max(1, forest.n_inputs)))
    return evaluator_named("auto").values(forest.batch(), columns)
