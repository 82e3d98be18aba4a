"""Growing parents by several genes at once: matching pursuit in their linearised models.

Each step takes the graft that removes most of what the earlier ones left. A step costs far less
than a generation, so a young search reaches long formulas at once. A parent drops out when it falls
behind the archive.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.guided.edits.sites import Shortlist, Sites, gene_values, shortlist, worth
from genomial.core.guided.edits.workshop import TRUST, Child, Workshop

_THRIFT = (0.3, 1)  # gain is ranked over complexity to one of these powers
_LEAST_NOVELTY = 1e-4
_PACE = 0.98  # the share of the archive's best error that a sprint must get below to go on
_NODES = 3  # that a graft takes, besides its gene


def sprint(
    sites: Sites, bases: Floats, residuals: Floats, found: Shortlist, shop: Workshop
) -> Iterator[Child]:
    """`residuals` are the unexplained ones at length 1, and `found` is the shortlist for them."""
    library, parents, everyone = shop.library, sites.parents, np.arange(len(sites.parents))
    rooms = shop.max_size - _NODES + 1 - np.array([parent.elite.size for parent in parents])
    complexities = np.array([parent.elite.complexity for parent in parents])
    errors = np.array([parent.prospect for parent in parents])
    values, is_running = gene_values(_THRIFT, rooms, shop), np.ones(len(parents), bool)
    trail: list[tuple[Indices, Indices]] = []  # each step's sites and genes
    for step in range(shop.settings.sprint):
        if step:
            values *= library.sizes < rooms[:, None]
            found = shortlist(sites, bases, residuals, values, shop)
        merits = _merits(found, values, residuals.shape[1], shop)
        best = merits.argmax(axis=1)
        is_running &= merits[everyone, best] > 0
        trail.append((site := found.sites[best], gene := found.genes[everyone, best]))
        directions = sites.directions[everyone, site] * library.values[gene]
        bases, residuals, share = _deflated(
            bases, residuals, directions, found.explained[everyone, best]
        )

        rooms -= (
            library.sizes[gene] + _NODES + [2 * own[k].scales for own, k in zip(sites.places, site)]
        )
        complexities += library.complexities[gene] + 1
        errors *= share * shop.markup(library.luck[gene])
        if step:  # the child of one graft is `grow`'s
            for k in np.flatnonzero(is_running & (errors < shop.bar(complexities))).tolist():
                yield _child(sites, k, np.array(trail)[..., k], bases[k, -step - 1 :], shop)
        is_running &= errors < _PACE * shop.record(complexities)
        if not is_running.any():
            return


def _merits(found: Shortlist, values: Floats, rows: int, shop: Workshop) -> Floats:
    """Each entry's gain, less its luck, times the value of its gene."""
    is_novel = found.novelties > _LEAST_NOVELTY * found.lengths + 1e-20
    gains = (
        worth(found.pulls**2 / found.novelties * is_novel) - shop.library.luck[found.genes] / rows
    )
    return np.asarray(gains * np.take_along_axis(values, found.genes, axis=1))


def _deflated(
    bases: Floats, residuals: Floats, directions: Floats, explained: Floats
) -> tuple[Floats, Floats, Floats]:
    """The bases with the directions in them, the new residuals at length 1, and how they shrank."""
    novel = directions - np.einsum("pk,pkn->pn", explained, bases)
    novel /= np.sqrt(np.einsum("pn,pn->p", novel, novel))[:, None]
    residuals = residuals - np.einsum("pn,pn->p", novel, residuals)[:, None] * novel
    share = np.sqrt(np.einsum("pn,pn->p", residuals, residuals))
    return np.concatenate([bases, novel[:, None]], axis=1), residuals / share[:, None], share


def _child(sites: Sites, k: int, trail: Indices, basis: Floats, shop: Workshop) -> Child:
    """Of parent k. `basis` spans what the grafts add to its own."""
    parent, library, (site, gene) = sites.parents[k], shop.library, trail.T
    directions = sites.directions[k, site] * library.values[gene]
    overlaps = np.triu(np.einsum("in,jn->ij", basis, directions))
    amounts = TRUST * np.linalg.solve(overlaps, basis @ parent.unexplained)
    program = parent.moved(-(parent.basis @ (amounts @ directions)) @ parent.unmix)
    coefficients = (amounts / (sites.norms[k, site] * library.norms[gene])).tolist()
    places = [sites.places[k][each] for each in site]
    # From the last node back, so that the earlier ones stay where they are.
    for (node, scales), g, c in sorted(zip(places, gene, coefficients), reverse=True):
        old, new = program.subtree(node), c * library.genes[g]
        program = program.replace(node, old * (new + 1) if scales else old + new)
    return Child(parent, program, spare=2 * sum(place.scales for place in places))
