"""Reading a program as a sorted sum of products, and writing it back.

Python's numbers keep the two kinds of constant apart. A literal is an `int` or a `Fraction`, a
parameter is a `float`, and arithmetic between the two gives a parameter.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fractions import Fraction
from itertools import groupby
from math import exp, isfinite, log, sqrt
from typing import TypeAlias

import numpy as np

from genomial.core.language.alphabet import (
    MAX_LITERAL,
    PARAMETER,
    PI,
    SYMBOL,
    input_symbol,
    literal_symbol,
)
from genomial.core.language.definitions import compute
from genomial.core.language.operators import OPERATORS, Operator
from genomial.core.language.program import Program, assemble

Number: TypeAlias = int | Fraction | float
Piece: TypeAlias = tuple[str, tuple[float, ...]]  # a finished subtree: shape and parameters
Power: TypeAlias = int | Fraction
Product: TypeAlias = tuple[tuple[Piece, Power], ...]  # sorted factors, each with its power
Sum: TypeAlias = dict[Product, Number]  # each product's coefficient; () is the constant term

_ADD, _SUB, _MUL, _DIV, _NEG = (SYMBOL[name] for name in ("add", "sub", "mul", "div", "neg"))
_POWERS = {"square": 2, "cube": 3}
_SPELLINGS_OF_POWERS = {-1: "div", 0: "", 1: "", 2: "square", 3: "cube", 4: "square"}
_UNDOES = {"exp": SYMBOL["log"], "log": SYMBOL["exp"]}
HIGHEST_POWER = 16
_MODEST_EXPONENT = 50  # a larger offset inside exp() would leave the rest to overflow


class Algebra:
    """Arithmetic on sums of products, and writing them back with the permitted operators."""

    def __init__(self, operators: Collection[str]) -> None:
        self._operators = operators
        self._arguments: dict[Piece, Sum] = {}  # what each function call was applied to
        self._definitions: dict[str, Operator] = {}  # of all that it has read, by symbol

    def rewrite(self, program: Program) -> Program:
        """The program read and written again, or as it is if a constant would be out of range."""
        try:
            shape, parameters = self.write_sum(self.read(program))
        except (ArithmeticError, ValueError):
            return program
        return (
            self.program((shape, parameters), program.n_inputs)
            if isfinite(sum(parameters))
            else program
        )

    def read(self, program: Program) -> Sum:
        self._definitions.update((each.symbol, each) for each in program.definitions)
        return program.fold(_input, _constant, self.combine, atom((PI, ())))

    def program(self, piece: Piece, n_inputs: int = 0) -> Program:
        return assemble(*piece, n_inputs, tuple(self._definitions.values()))

    def combine(self, operator: Operator, a: Sum, b: Sum | None = None, *rest: Sum) -> Sum:
        name = operator.name
        if b is None:
            if name in _POWERS:
                return self._raise(a, _POWERS[name])
            return scaled(a, -1) if name == "neg" else self._call(operator, a)
        if name == "add":
            return added(a, b)
        if name == "mul":
            return self._multiply(a, b)
        if name == "div":
            return self._multiply(a, self._raise(b, -1))
        if name == "sub":
            return added(a, scaled(b, -1))
        if name == "pow" and is_constant(b) and self._can_spell(power := b[()]):
            return self._raise(a, int(power)) if power else _constant(1)
        return self._opaque(operator, a, b, *rest)

    def _can_spell(self, power: Number) -> bool:
        """Whether other operators give this power in no more nodes than `pow` does."""
        spelling = _SPELLINGS_OF_POWERS.get(power) if isinstance(power, int) else None
        return spelling is not None and spelling in ("", *self._operators)

    def _multiply(self, a: Sum, b: Sum) -> Sum:
        if is_constant(b):
            a, b = b, a
        if is_constant(a) and _absorbs_scale(b):
            return scaled(b, a[()])
        (first, left), (second, right) = self._as_term(a), self._as_term(b)
        return _term(merge(first, second), left * right)

    def _raise(self, a: Sum, power: int) -> Sum:
        product, coefficient = self._as_term(a)
        if any(max(each * power, -each * power) > HIGHEST_POWER for _, each in product):
            product = ((self._write_product(product), 1),)
        if power < 0 and not isinstance(coefficient, float):
            coefficient = coefficient if abs(coefficient) == 1 else 1 / Fraction(coefficient)
            coefficient = _in_range(coefficient**-power)
        else:
            coefficient = _in_range(coefficient**power)
        return {tuple([(piece, each * power) for piece, each in product]): coefficient}

    def _call(self, operator: Operator, a: Sum) -> Sum:
        """A function of one argument, with constants moved out of it where they can merge."""
        name = operator.name
        if len(a) == 1:
            ((product, coefficient),) = a.items()
            if coefficient == 1 and len(product) == 1 and product[0][1] == 1:
                piece = product[0][0]
                if piece[0][0] == _UNDOES.get(name):
                    return dict(self._arguments[piece])
            if name == "exp" and "pow" in self._operators:
                for piece, power in product:
                    if power == 1 and piece[0][0] == SYMBOL["log"]:
                        exponent = {merge(product, ((piece, -1),)): coefficient}
                        return self.combine(OPERATORS["pow"], self._arguments[piece], exponent)
            if product and isinstance(coefficient, float) and coefficient > 0:
                if name == "log":
                    return added(self._call(operator, {product: 1}), {(): log(coefficient)})
                if name == "sqrt":
                    return scaled(self._call(operator, {product: 1}), sqrt(coefficient))
        elif name == "exp" and isinstance(c := a.get(()), float) and abs(c) < _MODEST_EXPONENT:
            del a[()]
            return self._multiply({(): exp(c)}, self._call(operator, a))
        return self._opaque(operator, a)

    def _opaque(self, operator: Operator, *arguments: Sum) -> Sum:
        if all(map(is_constant, arguments)) and any(type(a[()]) is float for a in arguments):
            with np.errstate(all="raise"):
                return {(): float(compute(operator, *(float(a[()]) for a in arguments)))}
        piece = join(operator.symbol, map(self.write_sum, arguments))
        self._arguments[piece] = arguments[0]
        return atom(piece)

    def _as_term(self, a: Sum) -> tuple[Product, Number]:
        """A sum as one term. If every coefficient is free, one is redundant and moves outside."""
        if len(a) == 1:
            return next(iter(a.items()))
        scale: Number = 1
        if all(type(c) is float for product, c in a.items() if product):
            pivot = min(product for product in a if product)
            scale = a[pivot]
            a = {product: 1 if product == pivot else c / scale for product, c in a.items()}
        return ((self.write_sum(a), 1),), scale

    def write_sum(self, a: Sum) -> Piece:
        if len(a) == 1:
            return self._write_term(*next(iter(a.items())))
        kept, subtracted = [], []
        for product in sorted(a, key=lambda product: (not product, product)):
            c = a[product]
            if c == -1 and type(c) is not float and product and "sub" in self._operators:
                subtracted.append(product)
            else:
                kept.append(self._write_term(product, c))
        if not kept:
            kept.append(self._write_term(subtracted.pop(0), -1))
        symbols = _SUB * len(subtracted) + _ADD * (len(kept) - 1)
        return join(symbols, [*kept, *map(self._write_product, subtracted)])

    def _write_term(self, product: Product, c: Number) -> Piece:
        if not product:
            return write_number(c)
        if type(c) is Fraction and c.denominator != 1:
            return join(_DIV, [self._write_term(product, c.numerator), write_number(c.denominator)])
        if all(power < 0 for _, power in product):
            return self._write_product(product, c)
        piece = self._write_product(product)
        if type(c) is not float and c == 1:
            return piece
        if type(c) is not float and c == -1 and "neg" in self._operators:
            return join(_NEG, [piece])
        return join(_MUL, [write_number(c), piece])

    def _write_product(self, product: Product, c: Number = 1) -> Piece:
        """`c` stands above the bar if no factor does."""
        if len(product) == 1 and product[0][1] == 1:
            return product[0][0]
        above = [(power, piece) for piece, power in product if power > 0]
        below = [(-power, piece) for piece, power in product if power < 0]
        numerator = self._write_factors(above) if above else write_number(c)
        return join(_DIV, [numerator, self._write_factors(below)]) if below else numerator

    def _write_factors(self, factors: list[tuple[Power, Piece]]) -> Piece:
        """Factors of equal power share it: x**2 * y**2 is written (x*y)**2."""
        groups = groupby(sorted(factors), key=lambda factor: factor[0])
        return multiply_all(
            [self._write_power(multiply_all([p for _, p in group]), n) for n, group in groups]
        )

    def _write_power(self, piece: Piece, power: Power) -> Piece:
        if power == 1:
            return piece
        for name, step in _POWERS.items():
            if power % step == 0 and name in self._operators:
                return join(SYMBOL[name], [self._write_power(piece, power // step)])
        return join(_MUL, [piece, self._write_power(piece, power - 1)])


def atom(piece: Piece) -> Sum:
    return {((piece, 1),): 1}


def _input(index: int) -> Sum:
    return atom((input_symbol(index), ()))


def _constant(value: Number) -> Sum:
    return {(): value}


def _term(product: Product, coefficient: Number) -> Sum:
    return {product if coefficient else (): coefficient}


def is_constant(a: Sum) -> bool:
    return len(a) == 1 and () in a


def _absorbs_scale(a: Sum) -> bool:
    """Whether scaling each term takes no more nodes than scaling the whole."""
    return len(a) == 1 or sum(type(c) is not float for product, c in a.items() if product) <= 1


def added(a: Sum, b: Sum) -> Sum:
    total = a.copy()
    for product, coefficient in b.items():
        total[product] = total.get(product, 0) + coefficient
    if not all(total.values()):
        return {product: c for product, c in total.items() if c} or {(): 0}
    return total


def scaled(a: Sum, factor: Number) -> Sum:
    return {product: c * factor for product, c in a.items()} if factor else {(): factor}


def merge(first: Product, second: Product) -> Product:
    if not first or not second:
        return first or second
    powers = dict(first)
    for piece, power in second:
        powers[piece] = powers.get(piece, 0) + power
    return tuple(sorted([factor for factor in powers.items() if factor[1]]))


def _in_range(value: Number) -> Number:
    if not isinstance(value, float) and max(abs(value.numerator), value.denominator) > MAX_LITERAL:
        raise OverflowError
    return value


def write_number(value: Number) -> Piece:
    if isinstance(value, float):
        return PARAMETER, (value,)
    _in_range(value)
    if value.denominator == 1:
        return literal_symbol(value.numerator), ()
    return _DIV + literal_symbol(value.numerator) + literal_symbol(value.denominator), ()


def join(shape: str, pieces: Iterable[Piece]) -> Piece:
    parameters: tuple[float, ...] = ()
    for piece in pieces:
        shape += piece[0]
        parameters += piece[1]
    return shape, parameters


def multiply_all(pieces: list[Piece]) -> Piece:
    return join(_MUL * (len(pieces) - 1), pieces)
