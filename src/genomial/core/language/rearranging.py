"""The most readable of a formula's equivalent forms, by factoring and multiplying out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from math import copysign

from genomial.core.language.algebra import Number, Product, Sum, merge, scaled
from genomial.core.language.alphabet import SYMBOL
from genomial.core.language.complexity import complexity
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program, substitute
from genomial.core.language.textbook import Textbook, count_digits

_SUMS = SYMBOL["add"] + SYMBOL["sub"]
_PRODUCTS = "".join(SYMBOL[name] for name in ("mul", "div", "square", "cube"))
_RIDDLES = [SYMBOL[name] for name in ("asin", "acos", "atan", "tanh")]
_PER_RIDDLE = 9
_IDENTITIES = [
    (parse(left, ["u"]).shape[:-1], parse(right, ["u"]))
    for left, right in (
        ("tanh(u)", "1 - 2/(1 + exp(2*u))"),
        ("tanh(u)", "2/(1 + exp(-2*u)) - 1"),
        ("cos(asin(u))", "sqrt(1 - u**2)"),
        ("cos(u)", "1 - 2*sin(u/2)**2"),
        ("sin(u)**2", "1 - cos(u)**2"),
        ("cos(u)**2", "1 - sin(u)**2"),
    )
]
_MANY_DIGITS = 10
_DETOUR = 12  # how much harder to read than the best a form may be, and still lead somewhere
_MOST_TERMS = 8


def rearrange(
    program: Program, algebra: Textbook, is_allowed: Callable[[Program], bool], effort: int
) -> Program:
    """Search best first through about `effort` forms. The program is kept if none is allowed."""
    best, least = program, effort_to_read(program) + 1 if is_allowed(program) else float("inf")
    queue: list[tuple[float, int, Program]] = []
    seen: set[Program] = set()
    forms = [program]
    while True:
        for form in map(algebra.rewrite, forms):
            if (key := form.rounded(_MANY_DIGITS)) not in seen:
                seen.add(key)
                heappush(queue, (cost := effort_to_read(form), len(seen), form))
                if cost < least and is_allowed(form):
                    best, least = form, cost
        effort -= len(forms)
        if effort <= 0 or not queue or queue[0][0] > least + _DETOUR:
            return best
        forms = list(_neighbours(heappop(queue)[2], algebra))


def effort_to_read(program: Program) -> float:
    """Digits count too: the natural way to scale a law's constants keeps them short."""
    shape = program.shape
    digits = sum(min(count_digits(value), _MANY_DIGITS) for value in program.parameters)
    awkward = shape.count(SYMBOL["neg"]) + _PER_RIDDLE * count_riddles(program)
    return len(shape) + (complexity(shape) + digits + awkward) / 2


def count_riddles(program: Program) -> int:
    """Its functions that let a plain formula be put shortly but obscurely, as in cos(asin(x))."""
    return sum(map(program.shape.count, _RIDDLES))


def _neighbours(program: Program, algebra: Textbook) -> Iterator[Program]:
    shape, inner = program.shape, set()
    for node, symbol in enumerate(shape):
        for call, equal in _IDENTITIES:
            if shape.startswith(call, node):
                argument = program.subtree(node + len(call))
                yield program.replace(node, substitute(equal, [argument].__getitem__))
        kind = _SUMS if symbol in _SUMS else _PRODUCTS if symbol in _PRODUCTS else ""
        inner |= {child for child in program.children(node) if shape[child] in kind}
        if kind and node not in inner:
            with suppress(ArithmeticError, ValueError):  # a number has left the literals' range
                total = algebra.read(program.subtree(node))
                for form in (_factored if len(total) > 1 else _multiplied_out)(total, algebra):
                    yield program.replace(node, algebra.program(algebra.write_sum(form)))


def _factored(total: Sum, algebra: Textbook) -> Iterator[Sum]:
    """With a term or a factor pulled out of all the terms, or out of those that have it."""

    def pulled(terms: Sum, product: Product, c: Number) -> Sum:
        inverse = tuple((piece, -power) for piece, power in product)
        rest = {merge(p, inverse): _quotient(each, c) for p, each in terms.items()}
        bracket = algebra.write_sum(rest)
        return {merge(product, ((bracket, 1),)): c}

    factors = sorted({factor for product in total for factor in product})
    pivots: list[tuple[Product, Number]] = [*total.items(), ((), -1)]
    pivots += [((), c) for c in total.values()] + [((factor,), 1) for factor in factors]
    common = {piece: min(dict(each).get(piece, 0) for each in total) for piece, _ in factors}
    pivots.append((tuple(factor for factor in common.items() if factor[1]), 1))
    for product, c in dict.fromkeys(pivots):
        is_safe = all(
            power <= common.get(piece, 0) or algebra.sign_of(piece) for piece, power in product
        )
        if is_safe and (product or c != 1):  # what may be 0 is never made a denominator
            yield pulled(total, product, c)
    for factor in factors:
        having = {product: c for product, c in total.items() if factor in product}
        if 1 < len(having) < len(total):
            others = {product: c for product, c in total.items() if product not in having}
            yield others | pulled(having, (factor,), 1)


def _multiplied_out(term: Sum, algebra: Textbook) -> Iterator[Sum]:
    """With all its other factors moved into a bracket, or only one of them."""
    ((product, c),) = term.items()
    for piece, power in product:
        if len(inside := algebra.sums.get(piece, {})) < 2:
            continue
        if isinstance(c, float) and (c > 0 or power % 2 == 1):
            root = copysign(abs(c) ** float(1 / power), c)
            bracket = algebra.write_sum(scaled(inside, root))
            yield {merge(merge(product, ((piece, -power),)), ((bracket, power),)): 1}
        if power >= 1:
            rest = merge(product, ((piece, -1),))
            if len(inside) <= _MOST_TERMS:
                yield {merge(p, rest): each for p, each in scaled(inside, c).items()}
        for other, other_power in product:
            share = Fraction(other_power) / power
            is_safe = algebra.sign_of(other) > 0 or (power == 1 and share > 0)
            if other != piece and not share % 1 and is_safe:
                moved = {merge(p, ((other, share),)): each for p, each in inside.items()}
                outside = merge(product, ((piece, -power), (other, -other_power)))
                yield {merge(outside, ((algebra.write_sum(moved), power),)): c}


def _quotient(a: Number, b: Number) -> Number:
    """Exactly 1 or -1 for equal sizes, so that a free coefficient goes when it is pulled out."""
    if abs(a) == abs(b):
        return 1 if a == b else -1
    return a / b if isinstance(a, float) or isinstance(b, float) else Fraction(a) / b
