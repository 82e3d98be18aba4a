"""Writing a formula as a textbook would: one fraction bar, one root, and few minus signs."""

from __future__ import annotations

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache, reduce
from math import isqrt, prod

from genomial.core.language.algebra import (
    HIGHEST_POWER,
    Algebra,
    Number,
    Piece,
    Power,
    Product,
    Sum,
    added,
    is_constant,
    join,
    multiply_all,
    scaled,
    write_number,
)
from genomial.core.language.alphabet import PARAMETER, PI, SYMBOL, is_whole, literal_value
from genomial.core.language.operators import OPERATORS, Operator
from genomial.core.language.program import Program, as_program

_HALF = Fraction(1, 2)
_HALF_TURN: Product = (((PI, ()), 1),)
_QUARTER_TURNS = (("sin", 1), ("cos", 1), ("sin", -1), ("cos", -1))
_PARITIES = {"cos": 1, "abs": 1, **dict.fromkeys(("sin", "tan", "tanh", "asin", "atan"), -1)}
_SMALL = 100
_SHORT = 6  # digits


class Textbook(Algebra):
    """An algebra with half powers. What it writes holds where pieces keep the signs they have.

    `sign_of` tells a piece's sign on the data: 1, -1, or 0 if it has both.
    """

    def __init__(self, operators: Collection[str], sign_of: Callable[[Program], int]) -> None:
        super().__init__(operators)
        self.sign_of = cache(lambda piece: sign_of(self.program(piece)))
        self.sums: dict[Piece, Sum] = {}  # what each bracket holds

    def combine(self, operator: Operator, a: Sum, b: Sum | None = None, *rest: Sum) -> Sum:
        has_division = "div" in self._operators
        if operator.name == "sqrt":
            return self._root(a)
        if operator.name == "pow" and b and is_constant(b) and type(power := b[()]) is not float:
            is_modest = 0 < abs(float(power)) <= HIGHEST_POWER and (power > 0 or has_division)
            if is_modest and power % 1 == 0:
                return self._raise(a, int(power))
            if is_modest and power % 1 == _HALF and "sqrt" in self._operators:
                return self._raise(self._root(a), int(2 * power))
        if operator.name == "pow" and b and all(c < 0 for c in b.values()) and has_division:
            return self._raise(super().combine(operator, a, scaled(b, -1)), -1)
        return super().combine(operator, a, b, *rest)

    def _merged_powers(self, product: Product) -> Product:
        """With exp(u)**n*exp(v) as exp(n*u + v), and (x**a)**n as x**(n*a)."""
        growths = [factor for factor in product if factor[0][0][0] == SYMBOL["exp"]]
        factors: list[tuple[Piece, Power]] = []
        for piece, power in product:
            if piece[0][0] == SYMBOL["pow"] and power > 1:
                base, exponent = self._arguments_of(piece)
                written = map(self.write_sum, (base, scaled(exponent, power)))
                factors.append((join(SYMBOL["pow"], written), 1))
            elif piece[0][0] != SYMBOL["exp"] or growths == [(piece, 1)]:
                factors.append((piece, power))
        if growths and growths[0] not in factors:
            total = reduce(added, (scaled(self._arguments_of(p)[0], n) for p, n in growths))
            if any(total.values()):
                factors.append((join(SYMBOL["exp"], [self.write_sum(total)]), 1))
        return tuple(factors)

    def _arguments_of(self, piece: Piece) -> list[Sum]:
        call = self.program(piece)
        return [self.read(call.subtree(node)) for node in call.children(0)]

    def read(self, program: Program) -> Sum:
        """A parameter that is exactly a short binary fraction, such as 2.5, counts as exact."""
        for node, value in reversed([*zip(program.slots, program.parameters)]):
            if abs(value) <= _SMALL and not 8 * value % 1 and value:
                program = program.replace(node, as_program(int(8 * value)) / 8)
        return super().read(program)

    def _multiply(self, a: Sum, b: Sum) -> Sum:
        """A number stays outside a bracket of exact terms: (f - 32)/1.8."""
        if is_constant(b):
            a, b = b, a
        is_exact = not any(type(each) is float for each in b.values())
        if is_constant(a) and is_exact and (c := a[()]) not in (0, 1, -1):
            product, sign = self._as_term(b)
            return {product: c * sign}
        return super()._multiply(a, b)

    def _root(self, a: Sum) -> Sum:
        product, c = self._as_term(a)
        if c < 0 or any(power % 1 or self.sign_of(piece) < 1 for piece, power in product):
            return {((self._bracket(a), _HALF),): 1}
        factors = [(piece, power * _HALF) for piece, power in product]
        if isinstance(c, float):
            return {tuple(factors): c**0.5}
        wholes = (c.numerator, _HALF), (c.denominator, -_HALF)
        factors += [(write_number(whole), power) for whole, power in wholes if whole != 1]
        return {tuple(sorted(factors)): 1}

    def _call(self, operator: Operator, a: Sum) -> Sum:
        name, sign, angle = operator.name, 1, a.get(_HALF_TURN, 0)
        if name in ("sin", "cos") and angle and len(a) > 1 and not angle % _HALF:
            turned, turned_sign = _QUARTER_TURNS[int(2 * angle + (name == "cos")) % 4]
            if turned in self._operators:
                name, sign = turned, turned_sign
                a = {product: c for product, c in a.items() if product != _HALF_TURN}
        elif name in ("sin", "cos") and len(a) > 1 and (turns := round(angle)):
            a, sign = a | {_HALF_TURN: angle - turns}, (-1) ** (turns % 2)
        if name in _PARITIES and max((c for product, c in a.items() if product), default=0) < 0:
            a, sign = scaled(a, -1), sign * _PARITIES[name]
        return scaled(super()._call(OPERATORS.get(name, operator), a), sign)

    def _as_term(self, a: Sum) -> tuple[Product, Number]:
        """A bracket is positive if it can be."""
        if len(a) == 1:
            return next(iter(a.items()))
        sign = self.sign_of(self._bracket(a)) or 1
        return ((self._bracket(scaled(a, sign)), 1),), sign

    def _bracket(self, a: Sum) -> Piece:
        piece = self.write_sum(a)
        self.sums[piece] = a
        return piece

    def write_sum(self, a: Sum) -> Piece:
        """Positive terms first. A constant comes last, unless it is 1."""
        place_of_constant = -1 if a.get(()) == 1 and type(a[()]) is not float else 1
        first, *others = sorted(a, key=lambda p: (a[p] < 0, 0 if p else place_of_constant, p))
        written = self._write_term(first, a[first])
        for product in others:
            c, name = a[product], "add"
            if c < 0 and type(c) is not float and "sub" in self._operators:
                c, name = -c, "sub"
            written = join(SYMBOL[name], [written, self._write_term(product, c)])
        return written

    def _write_term(self, product: Product, c: Number) -> Piece:
        c, radicand, factors = _gather_numbers(self._merged_powers(product), c)
        roots = [(piece, 2 * power) for piece, power in factors if power % 1]
        factors = [(piece, power) for piece, power in factors if not power % 1]
        if roots or radicand != 1:
            side = -1 if radicand <= 1 and all(power < 0 for _, power in roots) else 1
            inside = [(piece, side * power) for piece, power in roots]
            written = self._write_fraction(inside, radicand**side)
            factors.append((join(SYMBOL["sqrt"], [written]), side))
        return self._write_fraction(factors, c)

    def _write_product(self, product: Product, c: Number = 1) -> Piece:
        return self._write_term(product, c)

    def _write_fraction(self, factors: list[tuple[Piece, Power]], c: Number) -> Piece:
        top, bottom = self._split(c, factors)
        above = self._write_side(top, [(power, piece) for piece, power in factors if power > 0])
        below = [(-power, piece) for piece, power in factors if power < 0]
        if bottom == 1 and not below:
            return above
        return join(SYMBOL["div"], [above, self._write_side(bottom, below)])

    def _split(self, c: Number, factors: list[tuple[Piece, Power]]) -> tuple[Number, Number]:
        """A coefficient's parts above and below the bar: x/2 and x/8.314, but 0.075*x and 2.5."""
        if not isinstance(c, float):
            is_decimal = not 10**_SHORT % c.denominator
            is_fraction = not is_decimal or (factors and c.denominator % 10)
            if c.denominator == 1 or (is_fraction and "div" in self._operators):
                return c.numerator, c.denominator
            c = float(c)
        has_short_inverse = c and count_digits(1 / c) <= _SHORT < count_digits(c)
        if has_short_inverse and "div" in self._operators and any(p > 0 for _, p in factors):
            return (1 if c > 0 else -1), 1 / abs(c)
        return c, 1

    def _write_side(self, c: Number, factors: list[tuple[Power, Piece]]) -> Piece:
        """The number, and then the factors from the shortest up."""
        pieces = [piece for power, piece in factors if power == 1]
        for power in sorted({power for power, _ in factors} - {1}):
            base = multiply_all([piece for each, piece in factors if each == power])
            pieces.append(self._write_power(base, power))
        pieces.sort(key=lambda piece: (len(piece[0]), piece))
        if pieces and pieces[0][0] == PARAMETER:  # a bracket that held nothing but a number
            c = c * pieces.pop(0)[1][0]
        if pieces and type(c) is not float and c == -1 and "neg" in self._operators:
            pieces[0] = join(SYMBOL["neg"], pieces[:1])
        elif not pieces or type(c) is float or c != 1:
            pieces.insert(0, write_number(c))
        return multiply_all(pieces)

    def _write_power(self, piece: Piece, power: Power) -> Piece:
        if power > 3 and "pow" in self._operators:
            return join(SYMBOL["pow"], [piece, write_number(power)])
        return super()._write_power(piece, power)


def count_digits(value: float) -> int:
    """Its significant digits, apart from the last few that fitting leaves uncertain."""
    return len(f"{abs(value):.10e}"[:12].rstrip("0")) - 1


def _gather_numbers(
    product: Product, c: Number
) -> tuple[Number, Fraction, list[tuple[Piece, Power]]]:
    """A term as a coefficient, a number under a root, and its other factors."""
    is_free = isinstance(c, float)
    numbers, factors = [], []
    for piece, power in product:
        if is_whole(piece[0][0]) and not power % 1:
            c *= Fraction(literal_value(piece[0])) ** int(power)
        elif (is_whole(piece[0][0]) and literal_value(piece[0]) > 0) or (
            is_free and piece[0] == PI
        ):
            numbers.append((literal_value(piece[0]), power))
        else:
            factors.append((piece, power))
    if is_free or not numbers:
        return c * prod(value ** float(power) for value, power in numbers), Fraction(1), factors
    square = Fraction(c) ** 2 * prod(Fraction(value) ** int(2 * power) for value, power in numbers)
    root, sign = Fraction(isqrt(square.numerator), isqrt(square.denominator)), -1 if c < 0 else 1
    return (sign * root, Fraction(1), factors) if root**2 == square else (sign, square, factors)
