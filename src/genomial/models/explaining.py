"""One prediction, step by step."""

from __future__ import annotations

from typing import Any

from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.parsing import quote
from genomial.core.language.program import subtree_ends, variable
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
    values, ends = (
        NumpyEvaluator().trace(model.program, columns)[0][:, 0],
        subtree_ends(shown.shape),
    )
    labels, steps = list(map(quote, model.names)), Table()
    for index in shown.inputs:
        steps.append(
            {"step": "input", "calculation": labels[index], "value": columns[index].item()}
        )
    known: dict[tuple[str, str], int] = {}
    label_of: dict[int, int] = {}  # by node. A step's result serves later ones as a further input
    for node in sorted(range(len(shown)), key=lambda node: (ends[node], -node)):
        if node and not shown.children(node):
            continue
        operation = shown.subtree(node)
        for child in reversed(shown.children(node)):
            if child in label_of:
                operation = operation.replace(child - node, variable(label_of[child], len(labels)))
        text, value = write(operation, READABLE, labels), values[node].item()
        label_of[node] = known.setdefault((text, repr(value)), len(labels))
        if label_of[node] == len(labels):
            labels.append(f"[{len(known)}]")
            steps.append({"step": labels[-1], "calculation": text, "value": value})
    return steps
