"""S-expressions, as the genetic programming literature writes programs."""

import re

from genomial_codegen.notation.printer import Notation

_MARKS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "neg": "-"}

LISP = Notation(
    spellings={},
    function=lambda name: _MARKS.get(name, name),
    call=lambda name, arity: f"({name}{' {}' * arity})",
    has_compounds=True,
    number=repr,
    pi="pi",
)


def lisp_name(name: str) -> str:
    """A symbol, between bars unless it is a plain word."""
    if name.isidentifier() and name != "pi":
        return name
    return "|" + re.sub(r"[|\\]", r"\\\g<0>", name) + "|"
