"""Writing a program in any infix language."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from genomial.core.language.operators import Operator
from genomial.core.language.program import Program


class Binding(IntEnum):
    """How tightly a piece of text holds together."""

    SUM = 1
    PRODUCT = 2
    SIGN = 3
    POWER = 4
    ATOM = 5


class Spelling(NamedTuple):
    """How to write an operator.

    Attributes:
        template: A format string over the arguments.
        binding: How tightly the result holds together.
        needs: An argument that binds less tightly than its entry here gets brackets.
    """

    template: str
    binding: Binding = Binding.ATOM
    needs: tuple[Binding, Binding] = (Binding.SUM, Binding.SUM)


ARITHMETIC = {
    "add": Spelling("{} + {}", Binding.SUM, (Binding.SUM, Binding.PRODUCT)),
    "sub": Spelling("{} - {}", Binding.SUM, (Binding.SUM, Binding.PRODUCT)),
    "mul": Spelling("{}*{}", Binding.PRODUCT, (Binding.PRODUCT, Binding.SIGN)),
    "div": Spelling("{}/{}", Binding.PRODUCT, (Binding.PRODUCT, Binding.SIGN)),
    "neg": Spelling("-{}", Binding.SIGN, (Binding.POWER, Binding.POWER)),
}


@dataclass(frozen=True)
class Notation:
    """A language. An operator without a spelling is written as a call of its own name."""

    spellings: Mapping[str, Spelling]
    number: Callable[[float], str]
    pi: str


class _Phrase(NamedTuple):
    text: str
    binding: Binding
    has_minus: bool = False  # whether dropping its first character negates it


def write(program: Program, notation: Notation, inputs: Sequence[str]) -> str:
    """The program in a notation. `inputs` are the inputs as that language spells them."""

    def number(value: float) -> _Phrase:
        text = notation.number(value)
        negative = text.startswith("-")
        return _Phrase(text, Binding.SIGN if negative else Binding.ATOM, negative)

    def operation(operator: Operator, *arguments: _Phrase) -> _Phrase:
        name = operator.name
        if name in ("add", "sub") and arguments[1].has_minus:
            name = "sub" if name == "add" else "add"
            arguments = (arguments[0], _Phrase(arguments[1].text[1:], arguments[1].binding))
        call = Spelling(f"{name}({', '.join(['{}'] * operator.arity)})")
        template, binding, needs = notation.spellings.get(name, call)
        texts = [a.text if a.binding >= n else f"({a.text})" for a, n in zip(arguments, needs)]
        has_minus = name in ("mul", "div") and arguments[0].has_minus
        return _Phrase(template.format(*texts), binding, has_minus)

    def name(index: int) -> _Phrase:
        return _Phrase(inputs[index], Binding.ATOM)

    return program.fold(name, number, operation, _Phrase(notation.pi, Binding.ATOM)).text
