"""Merging a program's constants and putting it in a canonical order."""

from collections.abc import Collection

from genomial.core.language.algebra import Algebra
from genomial.core.language.operators import OPERATORS
from genomial.core.language.program import Program


def simplify(program: Program, operators: Collection[str] = OPERATORS) -> Program:
    """A program with the same values wherever this one is defined, and no more nodes.

    It brings in no operator but `add`, `mul` and those of `operators`.

    >>> print(simplify(Program("add mul 2.0 add $1 1.5 sub mul $0 $0 1.0", 2)))
    add add square $0 mul 2.0 $1 2.0
    """
    simplified = Algebra(operators).rewrite(program)
    return simplified if len(simplified.shape) <= len(program.shape) else program
