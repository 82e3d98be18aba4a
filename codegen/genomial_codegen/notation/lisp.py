"""S-expressions, as the genetic programming literature writes programs."""

import re

from genomial.core.language.operators import OPERATORS
from genomial_codegen.notation.printer import Notation, Spelling

_MARKS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "neg": "-"}

LISP = Notation(
    spellings={
        name: Spelling(f"({_MARKS.get(name, name)}{' {}' * operator.arity})")
        for name, operator in OPERATORS.items()
    },
    number=repr,
    pi="pi",
)


def lisp_name(name: str) -> str:
    """A symbol, between bars unless it is a plain word."""
    if name.isidentifier() and name != "pi":
        return name
    return "|" + re.sub(r"[|\\]", r"\\\g<0>", name) + "|"
