"""Checks on settings."""

from collections.abc import Collection
from math import inf
from numbers import Integral, Real

from genomial.core.suggestions import suggest


def check_count(value: object, argument: str, least: int, most: float = inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{argument} must be a whole number, not {value!r:.60}.")
    if not least <= int(value) <= most:
        allowed = f"at least {least:,}" if most == inf else f"from {least:,} to {most:,}"
        raise ValueError(f"{argument} must be {allowed}, not {value}.")
    return int(value)


def check_number(value: object, argument: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{argument} must be a number, not {value!r:.60}.")
    if not least <= float(value) <= most:
        raise ValueError(f"{argument} must be from {least:g} to {most:g}, not {value}.")
    return float(value)


def check_limit(value: object, argument: str, unit: str = "") -> float:
    """A positive, finite number, for an argument that may also be None."""
    if isinstance(value, bool) or not isinstance(value, Real):
        kind = f"a number of{unit}" if unit else "a number"
        raise TypeError(f"{argument} must be {kind} or None, not {value!r:.60}.")
    if not 0 < float(value) < inf:
        raise ValueError(f"{argument} must be above 0{unit} and finite, not {value!r}.")
    return float(value)


def check_share(value: object, argument: str) -> float:
    return check_number(value, argument, 0, 1)


def check_choice(value: object, argument: str, choices: Collection[str]) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{argument} must be a name, not {value!r:.60}. {suggest('', choices)}")
    if value not in choices:
        raise ValueError(f"unknown {argument} {value!r}. {suggest(value, choices)}")
    return value
