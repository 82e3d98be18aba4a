"""Swapping a subtree for a gene.

Without the subtree the residuals are `t = r + a*v`. The graft `c*g` explains them along `a*g`,
helped by the parameters outside the subtree, so each gene's worth is one least-squares fit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.linear import dot_all, novel_part, orthonormalise
from genomial.core.guided.luck import shape_luck
from genomial.core.guided.parent import Parent
from genomial.core.language.program import subtree_ends

_GENES_PER_GAP = 3
_NO_CHANGE = 0.003  # a gene that keeps the loss within this share is the old subtree again
_OFFSET_CHANCE = 0.3


class _Gap(NamedTuple):
    """A parent without one subtree.

    Attributes:
        helpers: The parameters that may move to make up for it.
        has_offset: Whether the graft gets a constant term, which is then the last helper.
        unmix: As `Parent.unmix`, for the helpers.
        helped: The coordinates of `t` in the helpers' basis.
        missing: The length of the rest of `t`.
        reach: The length of `a`.
        probes: The basis, then the rest of `t` at unit length, all times `a / reach`.
    """

    parent: Parent
    node: int
    helpers: list[int]
    has_offset: bool
    unmix: Floats
    helped: Floats
    missing: float
    reach: float
    probes: Floats


def swap(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    gaps = [
        _cut(parent, node, has_offset=shop.dice.random() < _OFFSET_CHANCE)
        for parent in parents
        for node in shop.some(parent.branches, shop.settings.swaps)
    ]
    weights = [(gap.parent.adjoints[gap.node, None] / gap.reach) ** 2 for gap in gaps]
    projections = dot_all([gap.probes for gap in gaps], shop.library.values)
    for gap, projection, length in zip(gaps, projections, dot_all(weights, shop.library.squares)):
        yield from _fill(gap, projection, length[0], shop)


def _cut(parent: Parent, node: int, has_offset: bool) -> _Gap:
    adjoint, end = parent.adjoints[node], subtree_ends(parent.program.shape)[node]
    removed = adjoint * parent.values[node]
    jacobian = parent.adjoints[parent.slots]
    # A coefficient of the subtree would bring it straight back, so it cannot help.
    overlap = (jacobian @ removed) ** 2 / (np.einsum("ij,ij->i", jacobian, jacobian) + 1e-300)
    is_free = (overlap < 0.99999 * (removed @ removed)).tolist()
    helpers = [k for k, slot in enumerate(parent.slots) if is_free[k] and not node <= slot < end]
    rows = [parent.slots[k] for k in helpers] + [node] * has_offset
    basis, unmix = orthonormalise(parent.adjoints[rows])

    wanted = parent.residuals + removed
    helped = basis @ wanted
    wanted -= helped @ basis
    missing, reach = np.sqrt(wanted @ wanted) + 1e-300, np.sqrt(adjoint @ adjoint) + 1e-300
    probes = np.vstack([basis, wanted / missing]) * (adjoint / reach)
    return _Gap(parent, node, helpers, has_offset, unmix, helped, missing, reach, probes)


def _fill(gap: _Gap, projection: Floats, length: Floats, shop: Workshop) -> Iterator[Child]:
    parent, library = gap.parent, shop.library
    explained, pull = projection[:-1], projection[-1]
    novel = novel_part(length, explained.T)
    left = (1 - pull**2 / novel) * (gap.missing**2 / (parent.residuals @ parent.residuals + 1e-300))

    old = parent.program.subtree(gap.node)
    added = library.complexities - shop.problem.complexity(old)
    luck = library.luck - shape_luck(Batch.of([old]), shop.problem.n_inputs)
    expected = parent.prospect * shop.markup(luck) * np.sqrt(np.maximum(left, 1e-9))
    shortfall = expected / shop.bar(parent.elite.complexity + added + 1)
    is_no_change = (abs(left - 1) < _NO_CHANGE) & (added >= -2)
    shortfall[is_no_change | (library.sizes - len(old) > shop.max_size - parent.elite.size)] = (
        np.inf
    )
    for gene in np.argsort(shortfall)[:_GENES_PER_GAP].tolist():
        if not shortfall[gene] < 1:
            return
        amount = float(pull[gene] / novel[gene]) * gap.missing
        moves = (gap.helped - amount * explained[:, gene]) @ gap.unmix
        graft = float(amount / (gap.reach * library.norms[gene])) * library.genes[gene]
        if gap.has_offset:
            graft += float(moves[-1])
        steps = np.zeros(len(parent.slots))
        steps[gap.helpers] = moves[: len(gap.helpers)]
        yield Child(parent, parent.moved(steps).replace(gap.node, graft), spare=1)
