"""The one printer. A `Notation` tells it how a language spells things."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import IntEnum
from math import inf
from typing import NamedTuple

from genomial.core.language.definitions import unfold
from genomial.core.language.operators import Operator
from genomial.core.language.program import Program

_LONGEST_STEP = 72  # characters; it also keeps brackets within what any compiler nests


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


ATOMS = (Binding.ATOM, Binding.ATOM)
ARITHMETIC = {
    "add": Spelling("{} + {}", Binding.SUM, (Binding.SUM, Binding.PRODUCT)),
    "sub": Spelling("{} - {}", Binding.SUM, (Binding.SUM, Binding.PRODUCT)),
    "mul": Spelling("{}*{}", Binding.PRODUCT, (Binding.PRODUCT, Binding.SIGN)),
    "div": Spelling("{}/{}", Binding.PRODUCT, (Binding.PRODUCT, Binding.SIGN)),
    "neg": Spelling("-{}", Binding.SIGN, (Binding.POWER, Binding.POWER)),
}
POWERS_AS_PRODUCTS = {
    "square": Spelling("{0}*{0}", Binding.PRODUCT, ATOMS),
    "cube": Spelling("{0}*{0}*{0}", Binding.PRODUCT, ATOMS),
}


class Notation(NamedTuple):
    """A language.

    Attributes:
        spellings: By operator. One that has none is written as a call.
        number: The text of a number: an `int` for a literal, a `float` for a parameter.
        pi: The text of pi.
        function: The name in a call, from the operator's.
        call: The format string of a call, from that name and its arity.
        constant_power: A spelling of `pow` for this constant exponent, if it has a better one.
        brackets: A format string that groups its argument.
        longest: Text of more characters raises `TooLongError`.
        has_compounds: Whether compound operators are calls too, or are written by definition.
    """

    spellings: Mapping[str, Spelling]
    number: Callable[[float], str]
    pi: str
    function: Callable[[str], str] = str
    constant_power: Callable[[float], Spelling | None] = lambda _: None
    brackets: str = "({})"
    longest: float = inf
    has_compounds: bool = False
    call: Callable[[str, int], str] = lambda name, arity: f"{name}({', '.join(['{}'] * arity)})"


class TooLongError(ValueError):
    """A formula's text is past the notation's limit."""


def write(program: Program, notation: Notation, inputs: Sequence[str]) -> str:
    """The program as one expression. `inputs` are the inputs as that language spells them."""
    nodes, (root,) = _distinct_nodes([program], notation, inputs)
    return _write(nodes, notation, lambda *_: None)[root].text


def write_steps(
    program: Program, notation: Notation, inputs: Sequence[str]
) -> tuple[list[tuple[str, str]], str]:
    """Assignments to `t0`, `t1`, ..., and then the result. Nothing is computed twice."""
    steps, (result,) = write_together([program], notation, inputs)
    return steps, result


def write_together(
    programs: Sequence[Program],
    notation: Notation,
    inputs: Sequence[str],
    naming: str = "t{}",
    apart: Collection[str] = (),
) -> tuple[list[tuple[str, str]], list[str]]:
    """The same for several programs, which share their steps.

    `naming` makes a step's name from its number. An operator in `apart` is always a step.
    """
    nodes, roots = _distinct_nodes(programs, notation, inputs)
    uses = Counter(roots if len(roots) > 1 else ())
    for node in nodes:
        for place, argument in enumerate(node.arguments):
            uses[argument] += max(1, node.spelling.template.count(f"{{{place}}}"))
    steps: list[tuple[str, str]] = []

    def name_if_due(index: int, text: str) -> str | None:
        is_bulky = len(text) > _LONGEST_STEP or nodes[index].name in apart
        if uses[index] < 2 and not (is_bulky and uses[index]):
            return None
        steps.append((naming.format(len(steps)), text))
        return steps[-1][0]

    phrases = _write(nodes, notation, name_if_due)
    return steps, [phrases[root].text for root in roots]


class _Node(NamedTuple):
    """A leaf's text, or an operator on earlier nodes."""

    name: str
    arguments: tuple[int, ...] = ()
    spelling: Spelling = Spelling("")


class _Phrase(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM
    has_minus: bool = False  # whether dropping its first character negates it


def _distinct_nodes(
    programs: Sequence[Program], notation: Notation, inputs: Sequence[str]
) -> tuple[list[_Node], list[int]]:
    """Each distinct subtree once, after its arguments; and the places of the roots."""
    places: dict[_Node, int] = {}
    constants: dict[int, float] = {}

    def place_of(node: _Node) -> int:
        return places.setdefault(node, len(places))

    def number(value: float) -> int:
        text = notation.number(value)
        binding = (
            Binding.PRODUCT if " " in text else Binding.SIGN if text[0] == "-" else Binding.ATOM
        )
        place = place_of(_Node(text, (), Spelling(text, binding)))
        constants[place] = value
        return place

    def operation(operator: Operator, *arguments: int) -> int:
        name = operator.name
        if operator.is_compound and not notation.has_compounds and name not in notation.spellings:
            return unfold(operator, arguments, number, operation, pi)
        is_constant_power = name == "pow" and arguments[1] in constants
        spelling = notation.constant_power(constants[arguments[1]]) if is_constant_power else None
        call = Spelling(notation.call(notation.function(name), operator.arity))
        return place_of(_Node(name, arguments, spelling or notation.spellings.get(name, call)))

    pi = place_of(_Node(notation.pi))
    roots = [
        each.fold(lambda i: place_of(_Node(inputs[i])), number, operation, pi) for each in programs
    ]
    return list(places), roots


def _write(
    nodes: list[_Node], notation: Notation, name: Callable[[int, str], str | None]
) -> list[_Phrase]:
    """Each node's text. `name` may give any operation a name to be known by from then on."""
    phrases: list[_Phrase] = []
    for index, node in enumerate(nodes):
        if not node.arguments:
            phrases.append(_Phrase(node.name, node.spelling.binding, node.name[0] == "-"))
            continue
        phrase = _operation(node, [phrases[place] for place in node.arguments], notation)
        if len(phrase.text) > notation.longest:
            raise TooLongError
        alias = name(index, phrase.text)
        phrases.append(_Phrase(alias) if alias else phrase)
    return phrases


def _operation(node: _Node, arguments: list[_Phrase], notation: Notation) -> _Phrase:
    template, binding, needs = node.spelling
    if binding == Binding.SUM and arguments[1].has_minus:  # a + -2*b reads better as a - 2*b
        template = notation.spellings["sub" if node.name == "add" else "add"].template
        arguments[1] = _Phrase(arguments[1].text[1:], arguments[1].binding)
    texts = [
        argument.text if argument.binding >= need else notation.brackets.format(argument.text)
        for argument, need in zip(arguments, (*needs, Binding.SUM, Binding.SUM))
    ]
    if len(texts) == 2 and texts[1][0] == "-" and needs[1] > Binding.SUM:  # no two signs in a row
        texts[1] = notation.brackets.format(texts[1])
    is_product = node.name in ("mul", "div") and binding == Binding.PRODUCT
    return _Phrase(template.format(*texts), binding, is_product and arguments[0].has_minus)
