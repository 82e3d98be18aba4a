"""A formula as a sum."""

from genomial.core.language.alphabet import SYMBOL
from genomial.core.language.program import Program

_ADD, _SUB, _NEG, _MUL, _DIV = (SYMBOL[name] for name in ("add", "sub", "neg", "mul", "div"))


def genes_of(program: Program) -> list[Program]:
    """Its outermost terms, without their signs and weights, or the bias."""
    found, waiting = [], [program]
    while waiting:
        term = waiting.pop()
        if term.shape[0] in (_ADD, _SUB, _NEG):
            waiting += [term.subtree(node) for node in reversed(term.children(0))]
        elif term.inputs:
            found.append(_without_weight(term))
    return found


def _without_weight(term: Program) -> Program:
    """The term less the first constant factor or divisor along its outermost products."""
    node = 0
    while term.shape[node] in (_MUL, _DIV):
        left, right = map(term.subtree, term.children(node))
        if not right.inputs:
            return term.replace(node, left)
        if not left.inputs:
            return term.replace(node, right if term.shape[node] == _MUL else 1 / right)
        node += 1
    return term
