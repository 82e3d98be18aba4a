"""Infix text to a program, by the shunting-yard method: no recursion, and nothing is executed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from genomial.core.language.alphabet import PARAMETER, PI, input_index, literal_value
from genomial.core.language.operators import OPERATORS, Operator, Vocabulary
from genomial.core.language.program import (
    Program,
    apply,
    as_program,
    assemble,
    check_size,
    read_number,
    variable,
)
from genomial.core.suggestions import suggest

_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<call>[^\W\d]\w*)\s*\(
      | (?P<name>[^\W\d]\w*)
      | `(?P<quoted>(?:[^`]|``)*)`
      | (?P<mark>\*\*|\S)""",
    re.VERBOSE,
)
_INFIX = {"+": "add", "-": "sub", "*": "mul", "/": "div", "**": "pow"}
_BINDING = {"add": 1, "sub": 1, "mul": 2, "div": 2, "neg": 3, "pow": 4}
_OTHER_NAMES = {"ln": "log"}
_POWERS = {as_program(2): "square", as_program(3): "cube"}


def parse(
    text: str,
    names: Sequence[str],
    operators: Vocabulary = OPERATORS,
    start: int = 0,
    on_unknown: Callable[[str], Program] | None = None,
) -> Program:
    """Read a formula in Python's syntax. A name that is not an identifier goes in backticks.

    Reading begins at `start`. A name that is no input is an error, or else goes to `on_unknown`.

    >>> parse("-a**2 + 0.5*sin(`flow rate`)", ["a", "flow rate"])
    Program('add neg square $0 mul 0.5 sin $1', 2)
    """
    reader = _Reader(names, operators, on_unknown)
    place = 0
    try:
        for place, kind, token in _tokens(text, start):  # noqa: B007 - `place` is for the error below
            reader.read(kind, token)
    except ValueError as error:
        near = text[max(0, place - 20) : place + 20]
        raise ValueError(f"cannot read character {place} of {near!r}: {error}") from None
    result = reader.result
    return assemble(result.shape, result.parameters, len(names), result.definitions)


def quote(name: str) -> str:
    """How a formula spells an input, so that `parse` reads it back."""
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name != "pi"
    return name if is_plain else "`" + name.replace("`", "``") + "`"


def _tokens(text: str, start: int) -> Iterator[tuple[int, str, str]]:
    for match in _TOKEN.finditer(text, start):
        kind = str(match.lastgroup)
        yield match.start(), kind, match[kind]
    yield len(text), "end", ""


@dataclass(frozen=True)
class _Bracket:
    """An open bracket: the function that it calls, and how many operands lay before it."""

    function: str | None
    operands_before: int


class _Reader:
    def __init__(
        self,
        names: Sequence[str],
        operators: Vocabulary,
        on_unknown: Callable[[str], Program] | None,
    ) -> None:
        self._operators, self._on_unknown = operators, on_unknown
        self._inputs = {name: index for index, name in enumerate(names)}
        self._operands: list[Program] = []
        self._pending: list[str | _Bracket] = []
        self._wants_operand = True

    @property
    def result(self) -> Program:
        return self._operands[0]

    def read(self, kind: str, token: str) -> None:
        check_size(len(self._pending))
        if self._wants_operand:
            self._read_operand(kind, token)
        else:
            self._read_operator(kind, token)

    def _read_operand(self, kind: str, token: str) -> None:
        match kind, token:
            case "call", _ if token not in self._operators:
                hint = suggest(_OTHER_NAMES.get(token, token), self._operators)
                raise ValueError(f"unknown function {token!r}. {hint}")
            case "call", _:
                self._pending.append(_Bracket(token, len(self._operands)))
            case "mark", "(":
                self._pending.append(_Bracket(None, len(self._operands)))
            case "mark", "-":
                self._pending.append("neg")
            case "mark", "+":
                pass
            case "mark" | "end", _:
                raise ValueError("a number, an input or a bracket is missing here.")
            case _:
                self._operands.append(self._leaf(kind, token))
                self._wants_operand = False

    def _read_operator(self, kind: str, token: str) -> None:
        match kind, token:
            case "mark", _ if token in _INFIX:
                if token != "**":  # nothing binds tighter, and it groups to the right
                    self._reduce(_BINDING[_INFIX[token]])
                self._pending.append(_INFIX[token])
                self._wants_operand = True
            case "mark", ",":
                self._pending.append(self._close_bracket())
                self._wants_operand = True
            case "mark", ")":
                self._call(self._close_bracket())
            case "mark", "^":
                raise ValueError("write powers with '**'.")
            case "mark", "=" | ".":
                raise ValueError("write the formula alone, with no 'y =' and no 'np.' or 'math.'.")
            case "end", _:
                self._reduce(0)
                if self._pending:
                    raise ValueError("a closing bracket is missing.")
            case _:
                raise ValueError(f"expected one of + - * / ** before {token!r}.")

    def _leaf(self, kind: str, token: str) -> Program:
        if kind == "number":
            return read_number(token)
        name = token.replace("``", "`")
        if name in self._inputs:
            return variable(self._inputs[name], len(self._inputs))
        if name == "pi":
            return assemble(PI, (), 0)
        if self._on_unknown:
            return self._on_unknown(name)
        hint = suggest(name, self._inputs) if self._inputs else "List the inputs in `names`."
        raise ValueError(f"unknown input {name!r}. {hint}")

    def _reduce(self, binding: int) -> None:
        """Apply the pending operators that bind at least as tightly."""
        while self._pending and isinstance(name := self._pending[-1], str):
            if _BINDING[name] < binding:
                return
            self._pending.pop()
            self._apply(name)

    def _close_bracket(self) -> _Bracket:
        self._reduce(0)
        bracket = self._pending.pop() if self._pending else None
        if not isinstance(bracket, _Bracket):
            raise ValueError("an opening bracket is missing. Write decimals with a point.")
        return bracket

    def _call(self, bracket: _Bracket) -> None:
        given = len(self._operands) - bracket.operands_before
        wanted = self._operators[bracket.function].arity if bracket.function else 1
        if given != wanted:
            raise ValueError(
                f"{bracket.function or 'a bracket'} takes {wanted}, not {given} values."
            )
        if bracket.function:
            self._apply(bracket.function)

    def _apply(self, name: str) -> None:
        operator = self._operators[name]
        arguments = [self._operands.pop() for _ in range(operator.arity)][::-1]
        self._operands.append(_node(operator, arguments))
        check_size(len(self._operands[-1]))


def _node(operator: Operator, arguments: list[Program]) -> Program:
    """Apply an operator. `-3` and `x**2` count as written: one number, and one operation."""
    name, last = operator.name, arguments[-1]
    if name == "pow" and last in _POWERS:
        return apply(_POWERS[last], arguments[0])
    if name == "neg" and len(last) == 1 and last.shape != PI and input_index(last.shape) is None:
        value = last.parameters[0] if last.shape == PARAMETER else literal_value(last.shape)
        return as_program(-value)
    return apply(operator, *arguments)
