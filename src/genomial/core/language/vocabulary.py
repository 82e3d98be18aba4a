"""The operators that formulas may use: built-in ones by name, and the user's own by definition."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from genomial.core.checks import check_choice
from genomial.core.language.alphabet import MOST_ARITY, MOST_OWN, own_symbol
from genomial.core.language.definitions import derivative, written_out, written_size
from genomial.core.language.operators import OPERATORS, Definitions, Operator, Vocabulary
from genomial.core.language.parsing import parse

MOST_DEFINED_NODES = 128
_EXAMPLE = "'soft(z) = log(1 + exp(z))'"
_NAME = r"[^\W\d]\w*"
_HEAD = re.compile(rf"\s*({_NAME})\s*\(\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\)\s*=")


@lru_cache(maxsize=64)
def read_vocabulary(entries: tuple[str, ...]) -> Vocabulary:
    """The operators in order of name. A definition may use any built-in one, and earlier ones.

    >>> list(read_vocabulary(("sin", "soft(z) = log(1 + exp(z))", "add")))
    ['add', 'sin', 'soft']
    """
    operators = {
        name: OPERATORS[check_choice(name, "operator", OPERATORS)]
        for name in entries
        if not is_definition(name)
    }
    definitions = dict.fromkeys(filter(is_definition, entries))
    if len(definitions) > MOST_OWN:
        raise ValueError(f"operators has over {MOST_OWN} definitions. Leave some out.")
    for place, text in enumerate(definitions):
        try:
            operator = _define(text, place, {**OPERATORS, **operators})
        except ValueError as error:
            raise ValueError(f"the definition {text.strip()!r:.80}: {error}") from None
        operators.setdefault(operator.name, operator)
    return dict(sorted(operators.items()))


def is_definition(entry: str) -> bool:
    return "=" in entry or "(" in entry


def in_order(entries: Iterable[str]) -> tuple[str, ...]:
    """Names sorted, and then definitions as they came, since each may use those before it."""
    distinct = dict.fromkeys(entries)
    return tuple(sorted(distinct, key=lambda each: "~" if is_definition(each) else each))


def own_operators(operators: Vocabulary) -> Definitions:
    return tuple([operator for operator in operators.values() if operator.source])


def _define(text: str, place: int, known: Vocabulary) -> Operator:
    if not (head := _HEAD.match(text)):
        raise ValueError(f"it must start with a name, its arguments and '=', as in {_EXAMPLE}.")
    name, arguments = head[1], re.findall(_NAME, head[2])
    if len(arguments) > MOST_ARITY or len(set(arguments)) < len(arguments):
        raise ValueError(f"give it 1 to {MOST_ARITY} arguments, each with a name of its own.")
    formula = parse(text, arguments, known, start=head.end())
    if unused := [each for k, each in enumerate(arguments) if k not in formula.inputs]:
        raise ValueError(f"it never uses {unused[0]!r}. Remove that argument.")
    if written_size(formula) > MOST_DEFINED_NODES:
        raise ValueError(f"it has over {MOST_DEFINED_NODES} nodes when written out. Shorten it.")
    meaning = written_out(formula)
    if name == "pi" or (name in known and known[name].meaning != meaning):
        raise ValueError(f"the name {name!r} is taken. Choose another.")
    partials = tuple(derivative(meaning, index) for index in range(len(arguments)))
    needed = [line for used in formula.definitions for line in used.source]
    source = *dict.fromkeys(needed), " ".join(text.split())
    return Operator(name, meaning, partials, source=source, symbol=own_symbol(place, len(partials)))
