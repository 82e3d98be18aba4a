"""Several islands' states, seen as one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.search.strategy import Found, State


class _Pooled(NamedTuple):
    front: Sequence[Found]
    runners_up: Sequence[Found]
    rows: int
    census: tuple[Floats, Indices] | None


def pooled(states: Sequence[State]) -> State:
    if len(states) == 1:
        return states[0]
    counts = [census for state in states if (census := state.census)]
    errors, sizes = map(np.concatenate, zip(*counts)) if counts else (None, None)
    return _Pooled(
        _best_of_each_shape(formula for state in states for formula in state.front),
        _best_of_each_shape(formula for state in states for formula in state.runners_up),
        max(state.rows for state in states),
        None if errors is None or sizes is None else (errors, sizes),
    )


def _best_of_each_shape(formulas: Iterable[Found]) -> list[Found]:
    """In order of falling error."""
    best: dict[str, Found] = {}
    for formula in sorted(formulas, key=attrgetter("error", "size")):
        best.setdefault(formula.program.shape, formula)
    return list(best.values())[::-1]
