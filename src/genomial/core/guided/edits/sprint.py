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
    sites: Sites, bases: Floats, left: Floats, found: Shortlist, shop: Workshop
) -> Iterator[Child]:
    """`left` holds the unexplained residuals at length 1, and `found` the shortlist for them."""
    library, everyone = shop.library, np.arange(len(sites.parents))
    sizes, complexities, errors = np.array(
        [
            (p.elite.size, p.elite.complexity, p.elite.fitted_error * p.overfit)
            for p in sites.parents
        ]
    ).T
    rooms, complexities = shop.max_size - _NODES + 1 - sizes, complexities.astype(int)
    values, is_running = gene_values(_THRIFT, rooms, shop), np.ones(len(everyone), bool)
    trail = np.empty((len(everyone), 0, 2), int)  # each step's site and gene
    for step in range(shop.settings.sprint):
        if step:
            values *= library.sizes < rooms[:, None]
            found = shortlist(sites, bases, left, values, shop)
        gains = (
            found.pulls**2
            / found.novelties
            * (found.novelties > _LEAST_NOVELTY * found.lengths + 1e-20)
        )
        merits = worth(gains) - library.luck[found.genes] / left.shape[1]
        merits *= values[everyone[:, None], found.genes]
        best = merits.argmax(axis=1)
        is_running &= merits[everyone, best] > 0
        site, gene = found.sites[best], found.genes[everyone, best]
        trail = np.concatenate([trail, np.column_stack([site, gene])[:, None]], axis=1)

        novel = sites.directions[everyone, site] * library.values[gene]
        novel -= np.einsum("pk,pkn->pn", found.explained[everyone, best], bases)
        novel /= np.sqrt(np.einsum("pn,pn->p", novel, novel))[:, None]
        bases = np.concatenate([bases, novel[:, None]], axis=1)
        left = left - np.einsum("pn,pn->p", novel, left)[:, None] * novel
        share = np.sqrt(np.einsum("pn,pn->p", left, left))
        left /= share[:, None]

        rooms -= (
            library.sizes[gene] + _NODES + [2 * own[k].scales for own, k in zip(sites.places, site)]
        )
        complexities += library.complexities[gene] + 1
        errors *= share * shop.markup(library.luck[gene])
        for k in (
            np.flatnonzero(is_running & (errors < shop.bar(complexities))).tolist() if step else ()
        ):
            yield _child(sites, k, trail[k], bases[k, -step - 1 :], shop)
        is_running &= errors < _PACE * shop.record(complexities)
        if not is_running.any():
            return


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
