"""Hypothesis strategies for programs and models. This module needs `hypothesis`."""

from __future__ import annotations

from collections.abc import Sequence

from hypothesis import strategies as st

from genomial.core.checks import check_choice
from genomial.core.language.operators import OPERATORS
from genomial.core.language.program import Program
from genomial.models.model import Model


def programs(
    n_inputs: int = 3, operators: Sequence[str] = tuple(OPERATORS), max_leaves: int = 12
) -> st.SearchStrategy[Program]:
    """Programs with inputs, modest parameters and literals. They may be undefined on any row."""
    inputs = st.sampled_from([f"${index}" for index in range(n_inputs)])
    parameters = st.floats(-4, 4).filter(lambda value: abs(value) > 0.01).map(repr)
    literals = st.sampled_from(["-2", "-1", "0", "1", "2", "3", "pi"])
    names = st.sampled_from([check_choice(name, "operator", OPERATORS) for name in operators])

    @st.composite
    def calls(draw: st.DrawFn, arguments: st.SearchStrategy[str]) -> str:
        name = draw(names)
        return " ".join([name, *(draw(arguments) for _ in range(OPERATORS[name].arity))])

    leaves = st.one_of(inputs, inputs, parameters, literals)
    texts = st.recursive(leaves, calls, max_leaves=max_leaves)
    return texts.map(lambda text: Program(text, n_inputs))


def models(
    names: Sequence[str] = ("a", "b", "c"),
    operators: Sequence[str] = tuple(OPERATORS),
    max_leaves: int = 12,
) -> st.SearchStrategy[Model]:
    """Unfitted models of those programs."""
    return programs(len(names), operators, max_leaves).map(lambda each: Model(each, tuple(names)))
