"""The `guesses`: formulas whose unknown names are free parameters."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from genomial.core.language.definitions import written_out, written_size
from genomial.core.language.operators import OPERATORS, Vocabulary
from genomial.core.language.parsing import parse
from genomial.core.language.program import MAX_NODES, Program, variable
from genomial.core.search.guessing import Guess, flaw_in
from genomial.core.search.problem import Problem
from genomial.core.suggestions import listing, suggest
from genomial.models.model import Model
from genomial.warning import warn

MOST_GUESSES = 100
_SPELT_WITH_ADD_AND_MUL = ("add", "mul", "sub", "neg", "square", "cube")
_SHORT_NAME, _LIKENESS = 3, 0.8


def read_guesses(guesses: object, names: Sequence[str]) -> tuple[str, ...]:
    """Their texts. A `Model` stands for its formula."""
    if guesses is None:
        return ()
    if isinstance(guesses, str) or not isinstance(guesses, Collection):
        raise TypeError(f"guesses must be a list such as ['a*exp(-x0/b)'], not {guesses!r:.60}.")
    if len(guesses) > MOST_GUESSES:
        raise ValueError(f"guesses has {len(guesses):,} formulas. Keep {MOST_GUESSES} at most.")
    for place, guess in enumerate(guesses):
        if isinstance(guess, Model) and (lacking := [n for n in guess.inputs if n not in names]):
            raise ValueError(
                f"guesses[{place}] uses {listing(lacking)}, which X lacks. Rename them."
            )
    texts = [_text_of(each) if isinstance(each, Model) else each for each in guesses]
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"guesses[{place}] must be text or a Model, not {text!r:.60}.")
    return tuple(texts if isinstance(guesses, Sequence) else sorted(texts))


def parse_guesses(texts: Sequence[str], names: Sequence[str], own: Vocabulary) -> list[Guess]:
    guesses = []
    for place, text in enumerate(texts):
        try:
            guesses.append(_parse(text, names, {**OPERATORS, **own}))
        except ValueError as error:
            raise ValueError(f"guesses[{place}]: {error}") from None
    return guesses


def needed_operators(guess: Guess) -> list[str]:
    used = filter(None, map(guess.program.operators.get, guess.program.shape))
    return sorted({each.name for each in used} - set(_SPELT_WITH_ADD_AND_MUL))


def check_guesses(guesses: Sequence[Guess], operators: Vocabulary, max_size: int) -> None:
    for place, guess in enumerate(guesses):
        if lacking := [name for name in needed_operators(guess) if name not in operators]:
            raise ValueError(f"guesses[{place}] uses {listing(lacking)}. Add that to `operators`.")
        if (size := len(guess.program)) > max_size:
            raise ValueError(f"guesses[{place}] has {size} nodes. Raise max_size from {max_size}.")


def check_fitted(fitted: Sequence[list[Program]], problem: Problem, is_new: bool) -> None:
    """A guess is never dropped in silence, but nor does it stop a search that is under way."""
    for place, versions in enumerate(fitted):
        if flaw := flaw_in(versions, problem):
            if not versions and is_new:
                raise ValueError(f"guesses[{place}] {flaw}. Write in numbers for it to start from.")
            warn(f"guesses[{place}] was set aside, as it {flaw}.")


def _text_of(model: Model) -> str:
    is_modest = written_size(model.program) <= MAX_NODES
    return model._formula.text(written_out(model.program) if is_modest else None)


def _parse(text: str, names: Sequence[str], operators: Vocabulary) -> Guess:
    unknowns: dict[str, int] = {}

    def on_unknown(name: str) -> Program:
        return variable(len(names) + unknowns.setdefault(name, len(unknowns)), 0)

    program = parse(text, names, operators, on_unknown=on_unknown)
    used = {index for index in program.inputs if index < len(names)}
    unused = [name.casefold() for index, name in enumerate(names) if index not in used]
    for name in unknowns:
        likeness = _LIKENESS if len(name) > _SHORT_NAME else 1
        # `a` may well be a parameter beside a column `A`, so long as some input is used.
        is_misspelt = (len(name) > 1 or not used) and get_close_matches(
            name.casefold(), unused, 1, likeness
        )
        if is_misspelt or (names[0] == "x0" and re.fullmatch(r"x[0-9]+", name)):
            raise ValueError(
                f"unknown input {name!r}. {suggest(name, names)} A parameter needs another name."
            )
    if not used:
        raise ValueError(f"it uses no input. The inputs are {listing(names)}.")
    return Guess(program, len(unknowns))
