"""The numbers behind the pictures. Plots and reports both draw these."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.inputs.tables import read_matching
from genomial.models.model import Model
from genomial.models.prediction import predict_columns
from genomial_codegen.export.formula import printable
from genomial_codegen.notation.readable import READABLE

_MINUS = "\N{MINUS SIGN}"
_MARKS = {
    "add": "+",
    "sub": _MINUS,
    "neg": _MINUS,
    "mul": "\N{MULTIPLICATION SIGN}",
    "div": "\N{DIVISION SIGN}",
}
_LONGEST_LABEL, _PADDING = 24, 3  # in characters


class Curve(NamedTuple):
    x: Floats
    y: Floats


class Node(NamedTuple):
    """A node of a drawn tree. `x` is in characters from the root, whose `parent` is itself."""

    label: str
    kind: str
    x: float
    depth: int
    parent: int


def read_inputs(model: Model, X: Any) -> Objective:
    """Rows that have no target."""
    columns = read_matching(X, model.names)
    return model._rows(columns.T, np.ones(columns.shape[1]))


def sampled(rows: Objective, most: int) -> Objective:
    """At most so many of the rows, the same ones every time."""
    if len(rows) <= most:
        return rows
    return rows.take(np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False)))


def evenly(count: int, most: int) -> Indices:
    """At most so many of `count` places, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def spans(model: Model, rows: Objective | None) -> Floats | None:
    """Each input's least, typical and greatest value, if rows or ranges tell. (inputs, 3)"""
    if rows is not None:
        return np.quantile(rows.columns, [0, 0.5, 1], axis=1).T
    if model._ranges is None:
        return None
    return np.array([(low, (low + high) / 2, high) for low, high in model._ranges])


def response(model: Model, index: int, spans: Floats, points: int) -> Curve:
    """The prediction as one input crosses its span, while the others stay at typical values."""
    columns = np.repeat(spans[:, 1:2], points, axis=1)
    columns[index] = np.linspace(spans[index, 0], spans[index, 2], points)
    return Curve(columns[index], predict_columns(model.program, columns))


def error_characteristic(residuals: Floats, points: int) -> Curve:
    """Each tolerance, and the share of the rows within it. An undefined row is within none."""
    misses = np.sort(abs(residuals[np.isfinite(residuals)]))
    places = evenly(len(misses), points)
    return Curve(np.append(0, misses[places]), np.append(0, (places + 1) / len(residuals)))


def tree(model: Model) -> list[Node]:
    """The nodes in prefix order, with subtrees pushed as close as their outlines allow."""
    program = model._shown
    labels = _labels(program, model.names)
    outlines: dict[int, Floats] = {}  # a subtree's left and right edge at each depth, from its root
    offsets, parents = np.zeros(len(program)), [0] * len(program)
    for node in reversed(range(len(program))):
        below, children = np.empty((0, 2)), list(program.children(node))
        for child in children:
            outline, parents[child] = outlines.pop(child), node
            shared = min(len(below), len(outline))
            offsets[child] = (below[:shared, 1] - outline[:shared, 0]).max(initial=0)
            outline = outline + offsets[child]
            outline[:shared, 0] = below[:shared, 0]
            below = np.vstack([outline, below[len(outline) :]])
        middle = offsets[children].max(initial=0) / 2
        offsets[children] -= middle
        reach = (len(labels[node][0]) + _PADDING) / 2
        outlines[node] = np.vstack([(-reach, reach), below - middle])
    nodes = [Node(*labels[0], x=0, depth=0, parent=0)]
    for label, offset, parent in zip(labels[1:], offsets[1:].tolist(), parents[1:]):
        nodes.append(Node(*label, nodes[parent].x + offset, nodes[parent].depth + 1, parent))
    return nodes


def _labels(program: Program, names: Sequence[str]) -> list[tuple[str, str]]:
    """Each node's text and kind."""

    def on_input(index: int) -> list[tuple[str, str]]:
        name = printable(names[index])
        return [(name if len(name) <= _LONGEST_LABEL else f"{name[:_LONGEST_LABEL]}…", "input")]

    return program.fold(
        on_input,
        lambda number: [(READABLE.number(number).replace("-", _MINUS), "number")],
        lambda operator, *arguments: [
            (_MARKS.get(operator.name, operator.name), "operator"),
            *(label for argument in arguments for label in argument),
        ],
        [("π", "number")],
    )
