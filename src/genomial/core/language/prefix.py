"""Reading a program's prefix text, which may start with the definitions that it uses."""

from __future__ import annotations

from genomial.core.language.alphabet import ARITY, MAX_INPUTS, PI
from genomial.core.language.operators import OPERATORS, Vocabulary
from genomial.core.language.program import Program, assemble, check_size, read_number, variable
from genomial.core.language.vocabulary import own_operators, read_vocabulary
from genomial.core.suggestions import suggest


def read_prefix(text: str, n_inputs: int, operators: Vocabulary = OPERATORS) -> Program:
    if not 0 <= n_inputs <= MAX_INPUTS:
        raise ValueError(f"n_inputs must be from 0 to {MAX_INPUTS:,}, not {n_inputs}.")
    *definitions, nodes_text = text.split(";")
    if definitions and operators is OPERATORS:
        operators = {**operators, **read_vocabulary(tuple(definitions))}
    check_size(len(words := nodes_text.split()))
    nodes, missing = [], 1
    for place, word in enumerate(words):
        try:
            if not missing:
                raise ValueError(f"the program is complete before {word!r}. Remove the rest.")
            nodes.append(_read_word(word, n_inputs, operators))
        except ValueError as error:
            raise ValueError(f"text, word {place}: {error}") from None
        missing += ARITY.get(nodes[-1].shape, 0) - 1
    if missing:
        raise ValueError(f"text ends too early: add {missing} more input(s) or number(s).")
    parameters = tuple(value for node in nodes for value in node.parameters)
    shape = "".join(node.shape for node in nodes)
    return assemble(shape, parameters, n_inputs, own_operators(operators))


def _read_word(word: str, n_inputs: int, operators: Vocabulary) -> Program:
    if word in operators or word == "pi":
        return assemble(PI if word == "pi" else operators[word].symbol, (), 0)
    if word[0] == "$" and word[1:].isdecimal():
        if int(word[1:]) >= n_inputs:
            raise ValueError(f"there is no input {word}: the {n_inputs} inputs count from $0.")
        return variable(int(word[1:]), n_inputs)
    if word[0] in "+-.0123456789":
        return read_number(word)
    raise ValueError(f"unknown operator {word!r}. {suggest(word, operators)}")
