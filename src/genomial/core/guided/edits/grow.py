"""Growing a parent: adding a gene to one of its nodes, or scaling the node by one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import log
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices, Mask
from genomial.core.guided.edits.sites import MOST_GAIN, choose_sites, gene_values, shortlist, worth
from genomial.core.guided.edits.sprint import sprint
from genomial.core.guided.edits.workshop import TRUST, Child, Workshop
from genomial.core.guided.linear import stacked, unit_rows
from genomial.core.guided.parent import Parent
from genomial.core.language.program import apply

_THRIFT = (0.3, 1, 1.5, 6)  # gain is ranked over complexity to one of these powers, drawn anew
_SMALL = 12  # a parent of so few nodes is cheap to fit, so it tries every form of a factor


class _Graft(NamedTuple):
    """A gene at a node, its best coefficient, and how the old parameters make way for it.

    `direction` is the site's.
    """

    node: int
    gene: int
    coefficient: float
    steps: Floats
    direction: Floats


def grow(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    # A young archive has few parents, and each of them may have more children.
    quota = shop.settings.growths * shop.settings.parents // len(parents)
    if not (parents := [parent for parent in parents if parent.elite.size < shop.max_size]):
        return
    bases = stacked([parent.basis for parent in parents], np.float32)
    residuals, lengths = unit_rows(np.array([parent.unexplained for parent in parents]))
    sites = choose_sites(parents, bases, shop)
    values = gene_values(_THRIFT, shop.max_size - np.array([p.elite.size for p in parents]), shop)
    found = shortlist(sites, bases, residuals, values, shop)

    gains = np.minimum(found.pulls**2 / found.novelties, MOST_GAIN)
    merits = worth(gains) * np.take_along_axis(values, found.genes, axis=1)
    merits *= _is_hopeful(parents, found.genes, gains, shop)
    reaches = found.pulls / found.novelties * lengths[:, None]
    coefficients = reaches / (sites.norms[:, found.sites] * shop.library.norms[found.genes])
    for k, parent in enumerate(parents):
        for entry in islice(_ranked(merits[k].tolist(), gains[k].tolist(), shop), quota):
            site, gene = found.sites[entry], found.genes[k, entry]
            node, scales = sites.places[k][site]
            steps = -reaches[k, entry] * (
                found.explained[k, entry, : len(parent.basis)] @ parent.unmix
            )
            graft = _Graft(
                node, gene, float(coefficients[k, entry]), steps, sites.directions[k, site]
            )
            yield from (_scaled if scales else _added)(parent, graft, shop)
    if shop.settings.sprint > 1:
        yield from sprint(sites, bases, residuals, found, shop)


def _is_hopeful(parents: Sequence[Parent], genes: Indices, gains: Floats, shop: Workshop) -> Mask:
    errors = np.array([[parent.prospect] for parent in parents])
    complexities = shop.library.complexities[genes] + [[p.elite.complexity + 1] for p in parents]
    expected = errors * shop.markup(shop.library.luck[genes]) * np.sqrt(1 - gains)
    return np.asarray(expected < shop.bar(complexities))


def _ranked(merits: list[float], gains: list[float], shop: Workshop) -> Iterable[int]:
    """Best first, give or take. Equal gains betray one edit in two guises."""
    jittered = [(m * shop.dice.lognormvariate(0, 0.15), k) for k, m in enumerate(merits) if m > 0]
    distinct: dict[int, int] = {}
    for _, entry in sorted(jittered, reverse=True):
        distinct.setdefault(round(500 * log(gains[entry])), entry)
    return distinct.values()


def _added(parent: Parent, graft: _Graft, shop: Workshop) -> Iterator[Child]:
    node, gene, c = graft.node, shop.library.genes[graft.gene], graft.coefficient
    if 0.5 < abs(c) < 2 and shop.dice.random() < 0.5:
        plain = parent.program.subtree(node) + (gene if c > 0 else -1 * gene)
        yield Child(parent, parent.program.replace(node, plain), spare=0 if c > 0 else 2)
    trust = TRUST if node else 1.0
    start = parent.moved(trust * graft.steps)
    yield Child(parent, start.replace(node, start.subtree(node) + trust * c * gene))


def _scaled(parent: Parent, graft: _Graft, shop: Workshop) -> Iterator[Child]:
    """Factors that all begin as 1 + c*g, and at times a plain g or 1/g."""
    node, gene, c = graft.node, shop.library.genes[graft.gene], TRUST * graft.coefficient
    operators = shop.problem.operators
    start = parent.moved(TRUST * graft.steps)
    old = start.subtree(node)
    forms = [Child(parent, start.replace(node, old * (c * gene + 1)), spare=2)]
    if "div" in operators:
        forms.append(Child(parent, start.replace(node, old / (-c * gene + 1)), spare=2))
    if "exp" in operators:
        forms.append(Child(parent, start.replace(node, old * apply("exp", c * gene))))
    yield from forms if parent.elite.size <= _SMALL else [shop.dice.choice(forms)]

    weights = graft.direction**2
    typical = float(weights @ shop.library.values[graft.gene] * shop.library.norms[graft.gene])
    if typical and shop.dice.random() < 0.5:
        old = parent.program.subtree(node)
        rises = c * typical > 0 or "div" not in operators
        new = 1 / typical * old * gene if rises else typical * old / gene
        yield Child(parent, parent.program.replace(node, new), spare=2)
