"""Bending a subtree: putting it through a function, or trading the function it has for another.

The nodes that want it most are those where the direction `a*v**2` would remove most loss. There a
few random functions `f` are tried as `p*f(v) + q`, with `p` and `q` chosen to stay close to `v`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.guided.curves import curves_among, describe, random_curve
from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.linear import stacked
from genomial.core.guided.parent import Parent
from genomial.core.language.program import variable
from genomial.core.products import matmul

_NODES_PER_BEND = 3
_CURVES_PER_BEND = 8
_HOPE = 1.3  # a child is built if its loss is expected to be below this many times its parent's
_PRICE_OF_A_NODE = 1.01


class _Bend(NamedTuple):
    """The node to replace, and the subtree that goes into the function: itself, or its argument."""

    parent: Parent
    node: int
    inner: int


def bend(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    operators = curves_among(shop.problem.operators)
    parents = [parent for parent in parents if parent.branches] * shop.settings.bends
    if not operators or not parents:
        return
    bends = []
    for parent, node in zip(parents, _neediest_nodes(parents, shop)):
        is_curve = parent.program.operators.get(parent.program.shape[node]) in operators
        is_traded = is_curve and node + 1 in parent.branches and shop.dice.random() < 0.5
        bends.append(_Bend(parent, node, node + is_traded))
    columns = np.array([each.parent.values[each.inner] for each in bends])
    parts = describe([variable(k, 0) for k in range(len(bends))], columns)
    if not parts:
        return
    bends, curves = [bends[part.program.inputs[0]] for part in parts], []
    for each, part in zip(bends, parts):
        drawn = shop.dice.choices(operators, k=_CURVES_PER_BEND)
        curves += [random_curve(shop.dice, operator, part) for operator in drawn]
        if each.inner != each.node:
            curves[-1] = part.program
    new = shop.problem.evaluator.values(Batch.of(curves), columns)
    slopes, offsets, left = _best_lines(bends, new.reshape(len(bends), _CURVES_PER_BEND, -1))

    prices = _PRICE_OF_A_NODE ** np.array([len(curve.shape) for curve in curves])
    bests = np.where(np.isnan(left), np.inf, left * prices.reshape(left.shape)).argmin(axis=1)
    for k, ((parent, node, inner), best) in enumerate(zip(bends, bests.tolist())):
        if left[k, best] < _HOPE:
            curve, argument = curves[k * _CURVES_PER_BEND + best], parts[k].program.shape
            call = curve.replace(curve.shape.index(argument), parent.program.subtree(inner))
            graft = float(slopes[k, best]) * call + float(offsets[k, best])
            yield Child(parent, parent.program.replace(node, graft), spare=3)


def _neediest_nodes(parents: Sequence[Parent], shop: Workshop) -> list[int]:
    """By the loss removed along `a*v**2`, where `v**2` is first freed of its straight part."""
    nodes = [shop.dice.choices(parent.branches, k=_NODES_PER_BEND) for parent in parents]
    adjoints = np.array([parent.adjoints[own] for parent, own in zip(parents, nodes)])
    values = np.array([parent.values[own] for parent, own in zip(parents, nodes)])
    weights = _weights(adjoints)
    values -= _mean(values, weights)
    values /= np.sqrt(_mean(values * values, weights)) + 1e-300
    squares = values * values
    squares -= 1 + values * _mean(squares * values, weights)
    directions = squares * adjoints
    pulls = np.einsum("pkn,pn->pk", directions, [parent.unexplained for parent in parents])
    gains = np.nan_to_num(pulls**2 / _novel_lengths(directions, parents))
    return [own[best] for own, best in zip(nodes, gains.argmax(axis=1))]


def _best_lines(bends: Sequence[_Bend], new: Floats) -> tuple[Floats, Floats, Floats]:
    """For each curve `p` and `q`, and the share of the loss then left. (bends, curves)"""
    parents = [each.parent for each in bends]
    adjoints = np.array([parent.adjoints[node, None] for parent, node, _ in bends])
    old = np.array([parent.values[node, None] for parent, node, _ in bends])
    unexplained = np.array([parent.unexplained[None] for parent in parents])
    weights = _weights(adjoints)
    new_means, old_means = _mean(new, weights), _mean(old, weights)
    new -= new_means
    old -= old_means
    slopes = _mean(new, weights * old) / _mean(new * new, weights)
    new *= slopes
    new *= adjoints
    new -= unexplained + old * adjoints
    left = _novel_lengths(new, parents) / np.einsum("pkn,pkn->pk", unexplained, unexplained)
    return slopes[..., 0], (old_means - slopes * new_means)[..., 0], left


def _weights(adjoints: Floats) -> Floats:
    squares = adjoints * adjoints
    return np.asarray(squares / (squares.sum(axis=-1, keepdims=True) + 1e-300))


def _mean(values: Floats, weights: Floats) -> Floats:
    return np.asarray(np.einsum("pkn,pkn->pk", values, weights))[..., None]


def _novel_lengths(vectors: Floats, parents: Sequence[Parent]) -> Floats:
    """The squared length of each vector, less what refitting its parent could take up."""
    explained = matmul(vectors, stacked([p.basis for p in parents], float).transpose(0, 2, 1))
    lengths: Floats = 1.0001 * np.einsum("pkn,pkn->pk", vectors, vectors) + 1e-300
    lengths -= np.einsum("pkb,pkb->pk", explained, explained)
    return lengths
