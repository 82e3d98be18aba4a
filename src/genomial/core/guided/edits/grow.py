"""Growing a parent: adding a gene to one of its nodes, or scaling the node by one.

Turning a node into `v + c*g` moves the output along `a*g`, and `v*(1 + c*g)` along `a*v*g`. With
`z` such a direction, `r` the unexplained residuals and `Q` the parent's basis, the best `c`, with
every old parameter refitted too, removes the share (z.r)**2 / (|r|**2 (|z|**2 - |Qz|**2)) of the
loss. The costly `|Qz|` is first estimated on a few rows, and then worked out for a shortlist.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.genes import dot_all, unit_rows
from genomial.core.guided.parent import Parent, orthonormalise
from genomial.core.language.alphabet import SYMBOL
from genomial.core.language.program import apply
from genomial.core.products import matmul

_SUMS = (SYMBOL["add"], SYMBOL["sub"])
_ESTIMATING_ROWS = 128
_THRIFT = (0.3, 1, 1.5, 6)  # gain is ranked over complexity to one of these powers, drawn anew
_SMALL = 12  # a parent of so few nodes is cheap to fit, so it tries every form of a factor
_TRUST = 0.3  # the share of the linear step that a child starts from, where the edit is not linear


class _Sites(NamedTuple):
    """Places to grow at, with their unit `directions` (a or a*v, float32) and those `norms`."""

    nodes: list[int]
    scales: list[bool]
    directions: Floats
    norms: Floats


class _Graft(NamedTuple):
    """A gene at a site, its best coefficient, and how the old parameters make way for it."""

    site: int
    gene: int
    coefficient: float
    steps: Floats


def grow(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    # A young archive has few parents, and each of them may have more children.
    quota = shop.settings.growths * shop.settings.parents // len(parents)
    parents = [parent for parent in parents if parent.elite.size < shop.max_size]
    all_sites = [_choose_sites(parent, shop) for parent in parents]
    residuals = [unit_rows(parent.unexplained[None])[0] for parent in parents]
    pulls = dot_all([s.directions * r for s, r in zip(all_sites, residuals)], shop.library.values)
    lengths = dot_all([sites.directions**2 for sites in all_sites], shop.library.squares)
    for parent, sites, pull, length in zip(parents, all_sites, pulls, lengths):
        for graft in islice(_best_grafts(parent, sites, pull, length, shop), quota):
            build = _scaled if sites.scales[graft.site] else _added
            yield from build(parent, sites, graft, shop)


def _choose_sites(parent: Parent, shop: Workshop) -> _Sites:
    """The root and some others. Adding to a term, or scaling a factor, is left to the whole."""
    above = parent.above
    places = [(node, False) for node in range(1, len(above)) if above[node] not in _SUMS]
    places += [(node, True) for node in parent.branches if above[node] != SYMBOL["mul"]]
    nodes, scales = map(list, zip((0, False), *shop.some(places, shop.settings.sites - 1)))
    directions = parent.adjoints[nodes]
    for direction, node, is_scaled in zip(directions, nodes, scales):
        if is_scaled:
            direction *= parent.values[node]
    return _Sites(nodes, scales, *unit_rows(directions))


def _best_grafts(
    parent: Parent, sites: _Sites, pull: Floats, length: Floats, shop: Workshop
) -> Iterator[_Graft]:
    """`pull` is z.r / |r| and `length` is |z|**2, for every site and gene."""
    library = shop.library
    value = (library.complexities + 3.0) ** -shop.dice.choice(_THRIFT)
    value[library.sizes >= shop.max_size - parent.elite.size] = 0
    rough_gain = pull**2 / (length * _novelty(parent, sites, shop) + 1e-30)
    site, gene = _best_of_each_row(
        _worth(rough_gain) * value.astype(np.float32), 2 * shop.settings.sites
    )

    explained = matmul(
        sites.directions[site] * library.values[gene], parent.basis.T.astype(np.float32)
    )
    pull, length = pull[site, gene], length[site, gene]
    novel = np.maximum(length - np.einsum("ij,ij->i", explained, explained), 0) + 2e-6 * length
    gain = np.minimum(pull**2 / (novel + 1e-30), 0.999999)
    merit = _worth(gain) * value[gene] * [shop.dice.lognormvariate(0, 0.15) for _ in gene]
    hopeful = (merit > 0) & (
        shop.shortfall(parent, library.complexities[gene] + 1, library.luck[gene], 1 - gain) < 1
    )

    reach = pull / novel * np.linalg.norm(parent.unexplained)
    coefficients = reach / (sites.norms[site] * library.norms[gene])
    gains_seen: set[int] = set()
    for k in np.flatnonzero(hopeful)[np.argsort(-merit[hopeful])].tolist():
        # Equal gains betray one edit in two guises.
        if (rounded := round(500 * float(np.log(gain[k])))) not in gains_seen and coefficients[k]:
            gains_seen.add(rounded)
            steps = -reach[k] * (explained[k] @ parent.unmix)
            yield _Graft(site[k], gene[k], float(coefficients[k]), steps)


def _novelty(parent: Parent, sites: _Sites, shop: Workshop) -> Floats:
    """1 - |Qz|**2 / |z|**2 for every site and gene, from a few rows."""
    rows = slice(-_ESTIMATING_ROWS, None)
    basis = orthonormalise(parent.basis[:, rows])[0].astype(np.float32)
    directions = sites.directions[:, rows]
    probes = (basis[:, None, :] * directions).reshape(-1, directions.shape[1])
    length = matmul(directions**2, shop.library.squares[:, rows].T)
    explained = matmul(probes, shop.library.values[:, rows].T).reshape(len(basis), *length.shape)
    share = np.einsum("psg,psg->sg", explained, explained) / (length + 1e-30)
    novelty: Floats = np.maximum(1 - share, 0) + 1e-3
    return novelty


def _worth(gain: Floats) -> Floats:
    """The fall in the logarithm of the loss."""
    return -np.log1p(-np.minimum(gain, 0.999999))


def _best_of_each_row(merits: Floats, in_all: int) -> tuple[Indices, Indices]:
    rows, columns = np.arange(len(merits)), []
    for _ in range(in_all // len(rows)):
        columns.append(merits.argmax(axis=1))
        merits[rows, columns[-1]] = -np.inf
    return np.tile(rows, len(columns)), np.concatenate(columns)


def _added(parent: Parent, sites: _Sites, graft: _Graft, shop: Workshop) -> Iterator[Child]:
    node, gene, c = sites.nodes[graft.site], shop.library.genes[graft.gene], graft.coefficient
    if 0.5 < abs(c) < 2 and shop.dice.random() < 0.5:
        plain = parent.program.subtree(node) + (gene if c > 0 else -1 * gene)
        yield Child(parent, parent.program.replace(node, plain), spare=0 if c > 0 else 2)
    trust = _TRUST if node else 1.0
    start = parent.moved(trust * graft.steps)
    yield Child(parent, start.replace(node, start.subtree(node) + trust * c * gene))


def _scaled(parent: Parent, sites: _Sites, graft: _Graft, shop: Workshop) -> Iterator[Child]:
    """Factors that all begin as 1 + c*g, and at times a plain g or 1/g."""
    node, gene, c = (
        sites.nodes[graft.site],
        shop.library.genes[graft.gene],
        _TRUST * graft.coefficient,
    )
    operators = shop.problem.operators
    start = parent.moved(_TRUST * graft.steps)
    old = start.subtree(node)
    forms = [Child(parent, start.replace(node, old * (c * gene + 1)), spare=2)]
    if "div" in operators:
        forms.append(Child(parent, start.replace(node, old / (-c * gene + 1)), spare=2))
    if "exp" in operators:
        forms.append(Child(parent, start.replace(node, old * apply("exp", c * gene))))
    yield from forms if parent.elite.size <= _SMALL else [shop.dice.choice(forms)]

    weights = sites.directions[graft.site] ** 2
    typical = float(weights @ shop.library.values[graft.gene] * shop.library.norms[graft.gene])
    if typical and shop.dice.random() < 0.5:
        old = parent.program.subtree(node)
        rises = c * typical > 0 or "div" not in operators
        new = 1 / typical * old * gene if rises else typical * old / gene
        yield Child(parent, parent.program.replace(node, new), spare=2)
