"""The characters of a shape: one for each node of a program, in prefix order.

Code points, from the lowest: the operators in table order, slots for the user's own, "a parameter
goes here", pi, the inputs, and far above them the whole-number literals.
"""

from collections.abc import Callable
from math import pi
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genomial.core.language.operators import OPERATORS

MOST_ARITY, MOST_OWN = 4, 16
FIRST_OWN = 48
OWN_SYMBOLS = "".join(map(chr, range(FIRST_OWN, FIRST_OWN + MOST_OWN * MOST_ARITY)))

SYMBOL = {name: operator.symbol for name, operator in OPERATORS.items()}
OPERATOR = {operator.symbol: operator for operator in OPERATORS.values()}
ARITY = {symbol: operator.arity for symbol, operator in OPERATOR.items()}
ARITY |= {symbol: 1 + place % MOST_ARITY for place, symbol in enumerate(OWN_SYMBOLS)}

PARAMETER = chr(126)
PI = chr(127)
FIRST_INPUT = 128
LITERAL_ZERO = 0x80000

MAX_INPUTS = 50_000
MAX_LITERAL = 100_000


def own_symbol(slot: int, arity: int) -> str:
    """The symbol tells the arity, so a shape can be walked without its definitions."""
    return OWN_SYMBOLS[MOST_ARITY * slot + arity - 1]


def by_code(of_operator: Callable[[str], float], of_leaf: float) -> NDArray[Any]:
    """A table of something about symbols, for `take(codes, mode="clip")`."""
    symbols = map(chr, range(FIRST_OWN + len(OWN_SYMBOLS) + 1))
    return np.array([of_operator(each) if each in ARITY else of_leaf for each in symbols])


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
