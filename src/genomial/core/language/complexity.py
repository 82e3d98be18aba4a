"""How much there is to read in a formula.

Counting nodes alone rewards towers of divisions and roots, such as `a/(b - c/sqrt(sqrt(d)))`, over
sums of products that are easier to read. So count as a computer algebra system does: a run of sums
or of products is one operation, a root or a square is a power with an exponent, a division is a
power of -1, and a subtraction is a product with -1.
"""

import re
from functools import lru_cache

from genomial.core.language.alphabet import PARAMETER, SYMBOL

_ADD, _SUB, _MUL, _DIV = (SYMBOL[name] for name in ("add", "sub", "mul", "div"))
_SQUARE, _CUBE, _SQRT, _NEG = (SYMBOL[name] for name in ("square", "cube", "sqrt", "neg"))
_SUM, _PRODUCT = f"[{_ADD}{_SUB}]", f"[{_MUL}{_DIV}]"
_RUN_GOES_ON = re.compile(f"{_SUM}(?={_SUM})|{_PRODUCT}(?={re.escape(PARAMETER)}?{_PRODUCT})")


@lru_cache(maxsize=1 << 13)
def complexity(shape: str) -> int:
    """For a simplified shape, this is close to the node count of its SymPy form.

    >>> from genomial import Program
    >>> [complexity(Program(text, 3).shape) for text in ("mul mul $0 $1 $2", "div $0 sqrt $1")]
    [4, 7]
    """
    count = shape.count
    exponents = count(_SQUARE) + count(_CUBE) + count(_SQRT) + count(_NEG)
    inverses = count(_DIV) + count(_SUB)
    return len(shape) + exponents + 2 * inverses - len(_RUN_GOES_ON.findall(shape))
