"""C99, in double and in single precision."""

from __future__ import annotations

from collections.abc import Callable
from math import pi

import numpy as np

from genomial_codegen.notation.printer import (
    ARITHMETIC,
    ATOMS,
    POWERS_AS_PRODUCTS,
    Binding,
    Notation,
    Spelling,
)

_MOST_FACTORS = 8  # a higher power as a product would round worse than pow does


def _notation(suffix: str, number: Callable[[float], str]) -> Notation:
    """Without the suffix on every number and function, a `float` program computes in `double`."""
    one = number(1)

    def as_product(exponent: float) -> Spelling | None:
        if exponent % 1 or not 0 < abs(exponent) <= _MOST_FACTORS:
            return None
        product = "*".join(["{0}"] * int(abs(exponent)))
        return Spelling(product if exponent > 0 else f"{one}/({product})", Binding.PRODUCT, ATOMS)

    spellings = {
        **ARITHMETIC,
        **POWERS_AS_PRODUCTS,
        "abs": Spelling(f"fabs{suffix}({{}})"),
        "sign": Spelling(f"({{0}} > 0 ? {one} : {{0}} < 0 ? -{one} : {{0}})"),
        # Unlike fmin and fmax, these pass a NaN on, as NumPy does.
        "min": Spelling("({0} >= {1} ? {1} : {0} < {1} ? {0} : {0} + {1})"),
        "max": Spelling("({0} <= {1} ? {1} : {0} > {1} ? {0} : {0} + {1})"),
    }
    return Notation(spellings, number, number(pi), lambda name: name + suffix, as_product)


def _float(value: float) -> str:
    """The fewest digits that give the nearest `float` back."""
    return f"{float(np.format_float_scientific(np.float32(value)))!r}f"


C = _notation("", lambda value: repr(float(value)))
C_FLOAT = _notation("f", _float)
