"""A formula as a sum."""

from genomial.core.language.alphabet import SYMBOL
from genomial.core.language.program import Program


def genes_of(program: Program) -> list[Program]:
    """Its outermost terms, without their weights or the bias."""
    genes, waiting = [], [program]
    while waiting:
        shape = (term := waiting.pop()).shape
        if shape[0] in (SYMBOL["add"], SYMBOL["sub"]):
            waiting += [term.subtree(node) for node in reversed(term.children(0))]
        elif term.inputs:
            genes.append(term.without_coefficient())
    return genes
