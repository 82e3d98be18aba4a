"""Bending a subtree: putting it through a function, or trading the function it has for another.

The nodes that want it most are those where the direction `a*v**2` would remove most loss. There a
few random functions `f` are tried as `p*f(v) + q`, with `p` and `q` chosen to stay close to `v`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.guided.curves import curves_among, describe, random_curve
from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.parent import Parent
from genomial.core.language.operators import Operator
from genomial.core.language.program import variable
from genomial.core.products import matmul

_NODES_PER_BEND = 3
_CURVES_PER_BEND = 8
_HOPE = 1.3  # a child is built if its loss is expected to be below this many times its parent's
_PRICE_OF_A_NODE = 1.01
_ARGUMENT = variable(0, 1)


def bend(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    if operators := curves_among(shop.problem.operators):
        for parent in parents:
            nodes = shop.some(parent.branches, _NODES_PER_BEND * shop.settings.bends)
            weights = parent.adjoints[nodes] ** 2
            weights /= weights.sum(axis=1, keepdims=True) + 1e-300
            for k in np.argsort(-_gain_of_squaring(parent, nodes, weights))[: shop.settings.bends]:
                yield from _bent(parent, nodes[k], weights[k], operators, shop)


def _gain_of_squaring(parent: Parent, nodes: list[int], weights: Floats) -> Floats:
    """The loss removed along `a*v**2`, where `v**2` is first freed of its straight part."""
    values = parent.values[nodes]
    values -= np.einsum("ij,ij->i", weights, values)[:, None]
    values /= np.sqrt(np.einsum("ij,ij,ij->i", weights, values, values))[:, None] + 1e-300
    squares = values * values
    squares -= 1 + values * np.einsum("ij,ij,ij->i", weights, squares, values)[:, None]
    directions = squares * parent.adjoints[nodes]
    gains: Floats = (directions @ parent.unexplained) ** 2 / _novel_lengths(directions, parent)
    return gains


def _bent(
    parent: Parent, node: int, weights: Floats, operators: list[Operator], shop: Workshop
) -> Iterator[Child]:
    operator = parent.program.operators.get(parent.program.shape[node])
    is_curve = operator in operators and node + 1 in parent.branches
    is_traded = is_curve and shop.dice.random() < 0.5
    inner = node + 1 if is_traded else node
    column = parent.values[inner, None]
    for part in describe([_ARGUMENT], column):
        curves = [
            random_curve(shop.dice, each, part)
            for each in shop.dice.choices(operators, k=_CURVES_PER_BEND)
        ]
        curves += [_ARGUMENT] * is_traded
        new = shop.problem.evaluator.values(Batch.of(curves), column)
        new_means, old_mean = new @ weights, parent.values[node] @ weights
        new -= new_means[:, None]
        old = parent.values[node] - old_mean
        slopes = new @ (weights * old) / (new**2 @ weights)
        residuals = parent.unexplained - (slopes[:, None] * new - old) * parent.adjoints[node]
        left = _novel_lengths(residuals, parent) / (parent.unexplained @ parent.unexplained)

        prices = _PRICE_OF_A_NODE ** np.array([len(curve.shape) for curve in curves])
        best = np.where(np.isnan(left), np.inf, left * prices).argmin()
        if left[best] < _HOPE:
            curve, slope = curves[best], float(slopes[best])
            call = curve.replace(curve.shape.index(_ARGUMENT.shape), parent.program.subtree(inner))
            graft = slope * call + float(old_mean - slope * new_means[best])
            yield Child(parent, parent.program.replace(node, graft), spare=3)


def _novel_lengths(vectors: Floats, parent: Parent) -> Floats:
    """The squared length of each vector, less what refitting the parameters could take up."""
    explained = matmul(vectors, parent.basis.T)
    lengths: Floats = 1.0001 * np.einsum("ij,ij->i", vectors, vectors) + 1e-300
    lengths -= np.einsum("ij,ij->i", explained, explained)
    return lengths
