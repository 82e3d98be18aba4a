"""Checking ranges that a user gives for a model's inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from genomial.core.checks import check_choice
from genomial.core.suggestions import listing


def read_ranges(
    ranges: Any, names: Sequence[str], known: Mapping[str, tuple[float, float]]
) -> tuple[tuple[float, float], ...]:
    """A (low, high) for each name: from `ranges`, or else from those already `known`."""
    if not isinstance(ranges, Mapping):
        raise TypeError(f"ranges must be a mapping such as {{'t': (0, 100)}}, not {ranges!r:.60}.")
    merged = dict(known)
    for name, ends in ranges.items():
        try:
            low, high = map(float, ends)
        except (TypeError, ValueError):
            low = high = inf
        if not -inf < low <= high < inf:
            raise ValueError(f"ranges has {ends!r} for {name!r}. Give finite (low, high).")
        merged[check_choice(name, "input", names)] = low, high
    if missing := [name for name in names if name not in merged]:
        raise ValueError(f"ranges lacks the input(s) {listing(missing)}. Give each (low, high).")
    return tuple(merged[name] for name in names)
