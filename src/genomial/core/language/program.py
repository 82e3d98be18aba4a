"""The genome: an immutable prefix string, with its parameters beside it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isfinite
from typing import TypeVar

from genomial.core.language.alphabet import (
    ARITY,
    MAX_LITERAL,
    MOST_OWN,
    OPERATOR,
    PARAMETER,
    PI,
    SYMBOL,
    input_index,
    input_symbol,
    literal_symbol,
    literal_value,
    own_symbol,
)
from genomial.core.language.operators import OPERATORS, Definitions, Operator

T = TypeVar("T")

MAX_NODES = 10_000


@dataclass(frozen=True, slots=True, init=False, repr=False, eq=False)
class Program:
    """A formula over numbered inputs.

    In its prefix text `$0` is the first input. A number with a point or an exponent is a
    parameter, which fitting moves. A whole number or `pi` is a literal, part of the shape. The
    definitions of the user's own operators come first, each ended by a semicolon.

    >>> mean = Program("div add $0 $1 2.0", 2)
    >>> mean.subtree(1)
    Program('add $0 $1', 2)
    >>> print(mean.replace(3, 3 * variable(0, 2)))
    div add $0 mul 3 $0 2.0

    Attributes:
        shape: One character for each node. Programs that differ only in parameters share it.
        parameters: The parameters' values, in prefix order.
        n_inputs: How many inputs a row has. The program need not use them all.
        definitions: The user's own operators that it uses.
    """

    shape: str
    parameters: tuple[float, ...]
    n_inputs: int
    definitions: Definitions

    def __init__(self, text: str, n_inputs: int) -> None:
        from genomial.core.language.prefix import read_prefix  # which builds on this module

        if not isinstance(text, str) or not hasattr(n_inputs, "__index__"):
            raise TypeError("Program takes prefix text and a count: Program('add $0 $1', 2).")
        read = read_prefix(text, n_inputs)
        _set_shape(self, read.shape)
        _set_parameters(self, read.parameters)
        _set_n_inputs(self, int(n_inputs))
        _set_definitions(self, read.definitions)

    def __len__(self) -> int:
        return len(self.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Program) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return "; ".join([*self.sources, " ".join(self.words)])

    def __repr__(self) -> str:
        return f"Program({str(self)!r}, {self.n_inputs})"

    @property
    def sources(self) -> list[str]:
        """The text of each definition that it needs."""
        return list(dict.fromkeys(line for each in self.definitions for line in each.source))

    @property
    def words(self) -> list[str]:
        """Each node's prefix text."""
        parameters, operators = iter(self.parameters), self.operators
        return [
            repr(next(parameters)) if symbol == PARAMETER else _word(symbol, operators)
            for symbol in self.shape
        ]

    @property
    def operators(self) -> dict[str, Operator]:
        """What the symbols of operators in its shape stand for."""
        if not self.definitions:
            return OPERATOR
        return OPERATOR | {each.symbol: each for each in self.definitions}

    @property
    def inputs(self) -> tuple[int, ...]:
        """The inputs that it uses, in order."""
        return tuple(sorted(i for i in map(input_index, set(self.shape)) if i is not None))

    @property
    def slots(self) -> list[int]:
        """The nodes that are parameters."""
        return [node for node, symbol in enumerate(self.shape) if symbol == PARAMETER]

    @property
    def depth(self) -> int:
        """Edges on the longest path from the root to a leaf."""
        return self.fold(lambda _: 0, lambda _: 0, lambda _, *depths: 1 + max(depths))

    def fits(self, n_inputs: int) -> bool:
        """Whether a row of so many inputs has all that it uses."""
        return all(index < n_inputs for index in self.inputs)

    def children(self, node: int) -> tuple[int, ...]:
        children, ends = [node + 1], subtree_ends(self.shape)
        while children[-1] < ends[node]:
            children.append(ends[children[-1]])
        return tuple(children[:-1])

    def subtree(self, node: int) -> Program:
        end, first, last = self._span(node)
        shape, parameters = self.shape[node:end], self.parameters[first:last]
        return assemble(shape, parameters, self.n_inputs, self.definitions)

    def without_coefficient(self, node: int = 0) -> Program:
        """The subtree at `node`, less the parameter that multiplies it, if there is one."""
        has_one = self.shape.startswith(SYMBOL["mul"] + PARAMETER, node)
        return self.subtree(node + 2 if has_one else node)

    def replace(self, node: int, graft: Program | float) -> Program:
        """The same program with `graft` in place of the subtree at `node`."""
        graft = as_program(graft)
        end, first, last = self._span(node)
        shape, definitions = graft.shape, self.definitions
        if graft.definitions:
            (_, shape), definitions = in_common([self, graft])
        return assemble(
            self.shape[:node] + shape + self.shape[end:],
            self.parameters[:first] + graft.parameters + self.parameters[last:],
            max(self.n_inputs, graft.n_inputs),
            definitions,
        )

    def with_parameters(self, values: Iterable[float]) -> Program:
        parameters = tuple(map(float, values))
        if len(parameters) != len(self.parameters):
            raise ValueError(f"expected {len(self.parameters)} values, not {len(parameters)}.")
        return assemble(self.shape, parameters, self.n_inputs, self.definitions)

    def rounded(self, digits: int) -> Program:
        """With its parameters cut to this many significant digits."""
        return self.with_parameters(float(f"{value:.{digits - 1}e}") for value in self.parameters)

    def fold(
        self,
        on_input: Callable[[int], T],
        on_number: Callable[[float], T],
        on_operator: Callable[..., T],
        on_pi: T | None = None,
    ) -> T:
        """Compute something from the leaves up, without recursion.

        `on_number` gets a `float` for a parameter and an `int` for a literal. `on_operator` gets
        the `Operator` and its arguments' results. Pi becomes `on_pi`, or else a plain number.
        """
        parameters, operators = list(self.parameters), self.operators
        stack: list[T] = []
        for symbol in reversed(self.shape):
            arity = ARITY.get(symbol)
            if arity == 2:
                first = stack.pop()
                stack[-1] = on_operator(operators[symbol], first, stack[-1])
            elif arity == 1:
                stack[-1] = on_operator(operators[symbol], stack[-1])
            elif arity:
                stack[-arity:] = [on_operator(operators[symbol], *stack[: -arity - 1 : -1])]
            elif symbol == PARAMETER:
                stack.append(on_number(parameters.pop()))
            elif (index := input_index(symbol)) is not None:
                stack.append(on_input(index))
            elif symbol == PI and on_pi is not None:
                stack.append(on_pi)
            else:
                stack.append(on_number(literal_value(symbol)))
        return stack[0]

    def __add__(self, other: Program | float) -> Program:
        return apply("add", self, other)

    def __radd__(self, other: float) -> Program:
        return apply("add", other, self)

    def __sub__(self, other: Program | float) -> Program:
        return apply("sub", self, other)

    def __mul__(self, other: Program | float) -> Program:
        return apply("mul", self, other)

    def __rmul__(self, other: float) -> Program:
        return apply("mul", other, self)

    def __truediv__(self, other: Program | float) -> Program:
        return apply("div", self, other)

    def __rtruediv__(self, other: float) -> Program:
        return apply("div", other, self)

    def _identity(self) -> tuple[object, ...]:
        """Which slots its own operators have does not matter."""
        shape = (*self.words, *self.definitions) if self.definitions else self.shape
        return shape, self.parameters, self.n_inputs

    def _span(self, node: int) -> tuple[int, int, int]:
        """Where a subtree ends in the shape, and where its parameters start and end."""
        end = subtree_ends(self.shape)[node]
        first = self.shape.count(PARAMETER, 0, node)
        return end, first, first + self.shape.count(PARAMETER, node, end)


# The slots' own setters pass the frozen guard, at half the cost of `object.__setattr__`.
_set_shape, _set_parameters, _set_n_inputs, _set_definitions = (
    vars(Program)[slot].__set__ for slot in ("shape", "parameters", "n_inputs", "definitions")
)


def assemble(
    shape: str, parameters: tuple[float, ...], n_inputs: int, definitions: Definitions = ()
) -> Program:
    """A program from parts that the caller knows to be well formed."""
    if definitions:
        used = [each for each in definitions if each.symbol in shape]
        definitions = tuple(sorted(used, key=lambda each: each.name))
        if len({each.name for each in used}) < len(used):
            raise ValueError("two different operators of one name would meet here. Rename one.")
    program = object.__new__(Program)
    _set_shape(program, shape)
    _set_parameters(program, parameters)
    _set_n_inputs(program, n_inputs)
    _set_definitions(program, definitions)
    return program


def in_common(
    programs: Sequence[Program], definitions: Definitions = ()
) -> tuple[list[str], Definitions]:
    """Their shapes over one set of definitions, which starts with those given.

    Within a search they agree already. Programs from elsewhere may use one slot for two things.
    """
    if not any([program.definitions for program in programs]):  # noqa: C419 - a list is quicker
        return [program.shape for program in programs], definitions
    shapes, taken = [], {each.symbol: each for each in definitions}
    for program in programs:
        moves = {}
        for own in program.definitions:
            if taken.get(own.symbol) is not own:
                moves[ord(own.symbol)] = _slot_for(own, taken)
        shapes.append(program.shape.translate(moves) if moves else program.shape)
    return shapes, tuple(taken.values())


def variable(index: int, n_inputs: int) -> Program:
    return assemble(input_symbol(index), (), n_inputs)


def as_program(value: Program | float) -> Program:
    """An `int` within the literals' range becomes a literal, and any other number a parameter."""
    if isinstance(value, Program):
        return value
    if isinstance(value, int) and abs(value) <= MAX_LITERAL:
        return assemble(literal_symbol(value), (), 0)
    return assemble(PARAMETER, (float(value),), 0)


def apply(operator: Operator | str, *arguments: Program | float) -> Program:
    """An operator, or the built-in one of that name, on its arguments."""
    if isinstance(operator, str):
        operator = OPERATORS[operator]
    shape, n_inputs, has_own = operator.symbol, 0, bool(operator.source)
    parameters: tuple[float, ...] = ()
    for argument in arguments:
        if type(argument) is float:  # the search builds thousands of these in a generation
            shape += PARAMETER
            parameters += (argument,)
            continue
        each = argument if type(argument) is Program else as_program(argument)
        shape += each.shape
        parameters += each.parameters
        if each.n_inputs > n_inputs:
            n_inputs = each.n_inputs
        if each.definitions:
            has_own = True
    if not has_own:
        return assemble(shape, parameters, n_inputs)
    own = (operator,) if operator.source else ()
    shapes, definitions = in_common(list(map(as_program, arguments)), own)
    return assemble(operator.symbol + "".join(shapes), parameters, n_inputs, definitions)


def substitute(program: Program, inputs: Callable[[int], Program]) -> Program:
    """Put `inputs(i)` wherever the program has input `i`."""
    result = program.fold(inputs, as_program, apply, assemble(PI, (), 0))
    return result if program.inputs else program


@lru_cache(maxsize=1024)
def subtree_ends(shape: str) -> tuple[int, ...]:
    """For each node, the index just past its subtree."""
    ends = list(range(1, len(shape) + 1))
    for node in range(len(shape) - 1, -1, -1):
        if arity := ARITY.get(shape[node]):
            end = ends[node + 1]
            while arity := arity - 1:
                end = ends[end]
            ends[node] = end
    return tuple(ends)


def read_number(word: str) -> Program:
    """The literal or parameter that a number's text spells."""
    value = float(word)
    if not isfinite(value):
        raise ValueError(f"the number {word[:30]} is not finite. Use one below 1e308.")
    return as_program(int(value) if word.lstrip("+-").isdigit() else value)


def check_size(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise ValueError(f"a formula may have at most {MAX_NODES:,} nodes. Split this one up.")


def _word(symbol: str, operators: dict[str, Operator]) -> str:
    if symbol in operators:
        return operators[symbol].name
    if (index := input_index(symbol)) is not None:
        return f"${index}"
    return "pi" if symbol == PI else str(literal_value(symbol))


def _slot_for(own: Operator, taken: dict[str, Operator]) -> str:
    """The symbol that it has among those taken, or else a free one, which it then takes."""
    for symbol, other in taken.items():
        if other == own:
            return symbol
    for symbol in (own.symbol, *(own_symbol(slot, own.arity) for slot in range(MOST_OWN))):
        if symbol not in taken:
            taken[symbol] = own if symbol == own.symbol else replace(own, symbol=symbol)
            return symbol
    raise ValueError(f"these programs use over {MOST_OWN} definitions. Take fewer at a time.")
