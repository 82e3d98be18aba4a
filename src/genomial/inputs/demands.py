"""Checks on `costs`, `tolerance` and `monotonic`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.checks import check_choice, check_limit, check_number
from genomial.core.language.definitions import unfold
from genomial.core.language.operators import OPERATORS, Operator, Vocabulary
from genomial.core.search.demands import MOST_COST
from genomial.inputs.processors import PROCESSORS

_MOST_COMPARED_CELLS = 200_000


def read_costs(costs: object, operators: Vocabulary) -> tuple[tuple[str, int], ...]:
    known = {**OPERATORS, **operators}
    if costs is None:
        return ()
    if isinstance(costs, str):
        prices = PROCESSORS[check_choice(costs, "costs", PROCESSORS)]
        return tuple(
            (name, min(_price(each, prices), MOST_COST)) for name, each in sorted(known.items())
        )
    if not isinstance(costs, Mapping):
        raise TypeError(
            f"costs must be a mapping such as {{'div': 8}}, or a processor, not {costs!r:.60}."
        )
    for name, cost in costs.items():
        check_choice(name, "operator in costs", known)
        if check_number(cost, f"costs[{name!r}]", 0, MOST_COST) % 1:
            raise ValueError(
                f"costs[{name!r}] must be a whole number, not {cost}. Scale them all up."
            )
    return tuple(sorted((name, int(cost)) for name, cost in costs.items()))


def read_tolerance(tolerance: object) -> float | None:
    return None if tolerance is None else check_limit(tolerance, "tolerance")


def read_trends(monotonic: object, names: Sequence[str]) -> tuple[tuple[int, int], ...]:
    if monotonic is None:
        return ()
    if not isinstance(monotonic, Mapping):
        raise TypeError(
            f"monotonic must be a mapping such as {{{names[0]!r}: 1}}, not {monotonic!r:.60}."
        )
    trends = []
    for name, sign in monotonic.items():
        index = names.index(check_choice(name, "input in monotonic", names))
        if isinstance(sign, bool) or not isinstance(sign, Real) or sign not in (-1, 0, 1):
            raise ValueError(
                f"monotonic[{name!r}] must be 1 (never falls), -1 (never rises) or 0, "
                f"not {sign!r:.40}."
            )
        trends += [(index, round(float(sign)))] if sign else []
    return tuple(sorted(trends))


def check_attainable(
    tolerance: float,
    trends: Sequence[tuple[int, int]],
    columns: Floats,
    target: Floats,
    names: Sequence[str],
) -> None:
    """Refuse a tolerance that two rows rule out for any formula. A large table is not searched."""
    if columns.size > _MOST_COMPARED_CELLS:
        return
    for index, sign in [(0, 0), *trends]:
        # Rows that agree in all other inputs come together, in the order in which y must not fall.
        others = np.delete(columns, index, axis=0) if sign else columns
        order = np.lexsort([-target, sign * columns[index], *others])
        is_first = np.append(True, np.diff(others[:, order]).any(axis=0))
        peaks = _running_peaks(target[order], is_first.cumsum())
        falls = peaks - target[order]
        if (fall := falls.max()) > 2 * tolerance * (1 + 1e-9):
            low, high = target[order[place := falls.argmax()]], peaks[place]
            why = (
                f"differ only in {names[index]!r}, against `monotonic`"
                if sign
                else "have the same inputs"
            )
            raise ValueError(
                f"tolerance={tolerance:g} cannot be met: the rows where y is {low:g} and {high:g} "
                f"{why}. Raise it to at least {fall / 2:.3g}, or drop one of them."
            )


def _running_peaks(values: Floats, groups: Indices) -> Floats:
    """The greatest value so far in each group. Each group's ranks are lifted above the last's."""
    levels, ranks = np.unique(values, return_inverse=True)
    return np.asarray(levels[np.maximum.accumulate(groups * len(values) + ranks) % len(values)])


def _price(operator: Operator, prices: Mapping[str, int]) -> int:
    """A compound costs what its parts do."""
    if not operator.is_compound:
        return prices[operator.name]

    def total(part: Operator, *arguments: int) -> int:
        return _price(part, prices) + sum(arguments)

    return unfold(operator, [0] * operator.arity, lambda _: 1, total)
