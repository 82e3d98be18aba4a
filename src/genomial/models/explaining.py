"""One prediction, step by step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.parsing import quote
from genomial.core.language.program import Program, assemble, subtree_ends, variable
from genomial.inputs.tables import read_matching
from genomial.models.model import Model
from genomial.models.table import Table
from genomial_codegen.notation.printer import write
from genomial_codegen.notation.readable import READABLE


def explain(model: Model, row: Any) -> Table:
    """The inputs' values, and then each distinct operation after those that it needs."""
    columns, shown = read_matching(row, model.names), model._shown
    if columns.shape[1] != 1:
        raise ValueError(f"row holds {columns.shape[1]:,} rows. Pass one at a time.")
    values = NumpyEvaluator().trace(model.program, columns)[0][:, 0].tolist()
    names, ends = list(map(quote, model.names)), subtree_ends(shown.shape)
    steps = Table(
        {"step": "input", "calculation": names[index], "value": columns[index].item()}
        for index in shown.inputs
    )
    known: dict[tuple[str, str], str] = {}
    results: dict[int, str] = {}  # each operation's step, by node
    for node in sorted(range(len(shown)), key=lambda node: (ends[node], -node)):
        if node and not shown.children(node):
            continue
        text = _calculation(shown, node, names, results)
        if (key := (text, repr(values[node]))) not in known:
            known[key] = f"[{len(known) + 1}]"
            steps.append({"step": known[key], "calculation": text, "value": values[node]})
        results[node] = known[key]
    return steps


def _calculation(
    program: Program, node: int, names: Sequence[str], results: Mapping[int, str]
) -> str:
    """One operation as a tiny program of its own, whose inputs are names and earlier results."""
    if not (children := program.children(node)):
        return write(program, READABLE, names)
    shape, labels = program.shape[node], [""] * len(children)
    parameters: list[float] = []
    for place, child in enumerate(children):
        argument = variable(place, len(children))
        if child in results:
            labels[place] = results[child]
        elif (leaf := program.subtree(child)).inputs:
            labels[place] = names[leaf.inputs[0]]
        else:
            argument = leaf
        shape += argument.shape
        parameters += argument.parameters
    operation = assemble(shape, tuple(parameters), len(labels), program.definitions)
    return write(operation, READABLE, labels)
