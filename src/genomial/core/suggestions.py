"""The second half of an error message about a misspelt name."""

from collections.abc import Collection
from difflib import get_close_matches

MOST_LISTED = 25


def suggest(name: str, choices: Collection[str]) -> str:
    """Offer the choices nearest to `name`, or else list them.

    >>> suggest("sqr", ["sin", "sqrt", "square"])
    "Did you mean 'sqrt' or 'square'?"
    """
    folded = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(name.casefold(), folded, n=2):
        return f"Did you mean {' or '.join(repr(folded[match]) for match in near)}?"
    return f"Choose from {listing(choices)}."


def listing(names: Collection[str]) -> str:
    shown = ", ".join(map(repr, list(names)[:MOST_LISTED]))
    return shown if len(names) <= MOST_LISTED else f"{shown}, ... ({len(names)} in all)"
