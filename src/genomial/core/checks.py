"""Checks on settings."""

from math import inf
from numbers import Integral


def check_count(value: object, argument: str, least: int, most: float = inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{argument} must be a whole number, not {value!r:.60}.")
    if not least <= int(value) <= most:
        allowed = f"at least {least:,}" if most == inf else f"from {least:,} to {most:,}"
        raise ValueError(f"{argument} must be {allowed}, not {value}.")
    return int(value)
