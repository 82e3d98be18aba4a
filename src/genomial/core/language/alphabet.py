"""The characters of a shape: one for each node of a program, in prefix order.

Code points, from the lowest: the operators in table order, "a parameter goes here", pi, the
inputs, and far above them the whole-number literals.
"""

from math import pi

from genomial.core.language.operators import OPERATORS

SYMBOL = {name: chr(index) for index, name in enumerate(OPERATORS)}
OPERATOR = {SYMBOL[name]: operator for name, operator in OPERATORS.items()}
ARITY = {symbol: operator.arity for symbol, operator in OPERATOR.items()}

PARAMETER = chr(62)
PI = chr(63)
FIRST_INPUT = 64
LITERAL_ZERO = 0x80000

MAX_INPUTS = 50_000
MAX_LITERAL = 100_000


def input_symbol(index: int) -> str:
    return chr(FIRST_INPUT + index)


def literal_symbol(value: int) -> str:
    return chr(LITERAL_ZERO + value)


def input_index(symbol: str) -> int | None:
    """Which input the symbol stands for, if any."""
    index = ord(symbol) - FIRST_INPUT
    return index if 0 <= index < MAX_INPUTS else None


def is_whole(symbol: str) -> bool:
    return ord(symbol) >= LITERAL_ZERO - MAX_LITERAL


def literal_value(symbol: str) -> float:
    """The value of a literal: an `int`, or pi."""
    return pi if symbol == PI else ord(symbol) - LITERAL_ZERO
