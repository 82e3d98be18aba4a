"""Choosing one formula from a front."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, isfinite, log

from genomial.core.evaluation.objective import Objective

_PRICE_OF_A_NODE = 2.5
_MOST_ROWS_BELIEVED = 2_000  # with more, any gain is significant, but not worth a reader's time


def choose(sizes: Sequence[int], errors: Sequence[float], rows: Objective, held_out: bool) -> int:
    """The place of the formula with the least rows * log(error**2) + price * size.

    Errors on rows that were held out need no price: the least wins, and of equals the smallest.
    """
    count = min(rows.effective_rows, _MOST_ROWS_BELIEVED)
    price = 0 if held_out else _PRICE_OF_A_NODE

    def cost(place: int) -> tuple[float, int, float]:
        size, error = sizes[place], errors[place] if isfinite(errors[place]) else inf
        return 2 * count * log(max(error, rows.exact_error)) + price * size, size, error

    return min(range(len(sizes)), key=cost)
