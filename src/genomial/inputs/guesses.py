"""Reading `guesses`: formulas whose unknown names are free parameters."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from math import nan

from genomial.core.language.operators import OPERATORS, Vocabulary
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program, as_program
from genomial.core.suggestions import listing, suggest
from genomial.models.model import Model

MOST_GUESSES = 100
_SPELT_WITH_ADD_AND_MUL = ("add", "mul", "sub", "neg", "square", "cube")
_SHORT_NAME, _LIKENESS = 3, 0.8


def read_guesses(guesses: object) -> tuple[str, ...]:
    """Their texts. A `Model` stands for its formula."""
    if guesses is None:
        return ()
    if isinstance(guesses, str) or not isinstance(guesses, Collection):
        raise TypeError(f"guesses must be a list such as ['a*exp(-x0/b)'], not {guesses!r:.60}.")
    if len(guesses) > MOST_GUESSES:
        raise ValueError(f"guesses has {len(guesses):,} formulas. Keep {MOST_GUESSES} at most.")
    texts = [each._formula.text() if isinstance(each, Model) else each for each in guesses]
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"guesses[{place}] must be text or a Model, not {text!r:.60}.")
    return tuple(texts)


def parse_guesses(texts: Sequence[str], names: Sequence[str], own: Vocabulary) -> list[Program]:
    """Each free parameter is NaN."""

    def on_unknown(name: str) -> Program:
        folded = [each.casefold() for each in names]
        is_misspelt = len(name) > _SHORT_NAME and get_close_matches(
            name.casefold(), folded, 1, _LIKENESS
        )
        if is_misspelt or (names[0] == "x0" and re.fullmatch(r"x[0-9]+", name)):
            raise ValueError(
                f"unknown input {name!r}. {suggest(name, names)} A parameter needs another name."
            )
        return as_program(nan)

    programs = []
    for place, text in enumerate(texts):
        try:
            programs.append(parse(text, names, {**OPERATORS, **own}, on_unknown=on_unknown))
        except ValueError as error:
            raise ValueError(f"guesses[{place}]: {error}") from None
        if not programs[-1].inputs:
            raise ValueError(f"guesses[{place}] uses no input. The inputs are {listing(names)}.")
    return programs


def needed_operators(guess: Program) -> list[str]:
    used = filter(None, map(guess.operators.get, guess.shape))
    return sorted({each.name for each in used} - set(_SPELT_WITH_ADD_AND_MUL))


def check_guesses(guesses: Sequence[Program], operators: Vocabulary, max_size: int) -> None:
    for place, guess in enumerate(guesses):
        if lacking := [name for name in needed_operators(guess) if name not in operators]:
            raise ValueError(f"guesses[{place}] uses {listing(lacking)}. Add that to `operators`.")
        if len(guess) > max_size:
            raise ValueError(
                f"guesses[{place}] has {len(guess)} nodes. Raise max_size from {max_size}."
            )
