"""Screening every gene at every site of all the parents, in a few matrix products.

Turning a node into `v + c*g` moves the output along `a*g`, and `v*(1 + c*g)` along `a*v*g`. With
`z` such a direction, `r` the unexplained residuals and `Q` the parent's basis, the best `c`, with
every old parameter refitted too, removes the share (z.r)**2 / (|r|**2 (|z|**2 - |Qz|**2)) of the
loss. The costly `|Qz|` is estimated on a few rows, and then worked out for a shortlist.

Arrays are float32, and their first axis runs over the parents.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.guided.edits.workshop import Workshop
from genomial.core.guided.linear import novel_part, orthonormalise, unit_rows
from genomial.core.guided.parent import Parent
from genomial.core.language.alphabet import SYMBOL
from genomial.core.products import matmul

_SUMS = (SYMBOL["add"], SYMBOL["sub"])
_ESTIMATING_ROWS = 128
MOST_GAIN = 0.999999  # as a share of the loss; float32 can tell no more
_SHORTLIST = 2  # genes for each site


class Place(NamedTuple):
    node: int
    scales: bool  # whether a gene scales the node, or is added to it


class Sites(NamedTuple):
    """The parents' places to grow at.

    Attributes:
        places: The same number for each. A parent with too few repeats them, for other genes.
        directions: `a*v` or `a`, at length 1. (parents, sites, rows)
        norms: Their lengths before that, in float64. (parents, sites)
        lengths: |z|**2. (parents, sites, genes)
        novelties: About |z|**2 - |Qz|**2. (parents, sites, genes)
    """

    parents: Sequence[Parent]
    places: list[list[Place]]
    directions: Floats
    norms: Floats
    lengths: Floats
    novelties: Floats


class Shortlist(NamedTuple):
    """The best few genes at each site, with their exact figures. (parents, entries)

    Attributes:
        pulls: z.r
        lengths: |z|**2
        novelties: |z|**2 - |Qz|**2
        explained: Qz. (parents, entries, basis)
    """

    sites: Indices
    genes: Indices
    pulls: Floats
    lengths: Floats
    novelties: Floats
    explained: Floats


def choose_sites(parents: Sequence[Parent], bases: Floats, shop: Workshop) -> Sites:
    count, library = shop.settings.sites, shop.library
    distinct = [_places(parent, shop) for parent in parents]
    places = [(own * count)[:count] for own in distinct]
    directions = np.array(
        [
            parent.adjoints[node] * parent.values[node] if scales else parent.adjoints[node]
            for parent, own in zip(parents, places)
            for node, scales in own
        ]
    )
    directions, norms = unit_rows(directions)
    lengths = matmul(directions * directions, library.squares.T).reshape(len(parents), count, -1)
    directions = directions.reshape(len(parents), count, -1)
    novelties = lengths * _novelty(parents, bases, directions, shop) + 1e-30
    for own, its_novelties in zip(distinct, novelties):
        if len(own) < count:  # the copies of a place share the genes out
            turns, place = np.divmod(np.arange(count)[:, None], len(own))
            copies = (count - 1 - place) // len(own) + 1
            its_novelties[np.arange(len(library.genes)) % copies != turns] = np.inf
    return Sites(parents, places, directions, norms.reshape(-1, count), lengths, novelties)


def shortlist(
    sites: Sites, bases: Floats, residuals: Floats, values: Floats, shop: Workshop
) -> Shortlist:
    """`values` says what a gain is worth, by each gene. (parents, genes)"""
    genes, shape = shop.library.values, sites.lengths.shape
    probes = (sites.directions * residuals[:, None]).reshape(-1, genes.shape[1])
    pulls = matmul(probes, genes.T).reshape(shape)
    gains = pulls * pulls / sites.novelties
    merits = (worth(gains) * values[:, None]).reshape(len(probes), -1)
    picks = []
    for _ in range(_SHORTLIST):
        picks.append((best := merits.argmax(axis=1)).reshape(shape[:2]))
        merits[np.arange(len(merits)), best] = -np.inf
    gene = np.concatenate(picks, axis=1)
    entries = np.arange(shape[0])[:, None], (site := np.arange(gene.shape[1]) % shape[1]), gene
    explained = matmul(sites.directions[:, site] * genes[gene], bases.transpose(0, 2, 1))
    lengths = sites.lengths[entries]
    return Shortlist(site, gene, pulls[entries], lengths, novel_part(lengths, explained), explained)


def gene_values(thrifts: Sequence[float], rooms: Indices, shop: Workshop) -> Floats:
    """For each parent, one over a random power of each gene's complexity; 0 if it has no room."""
    powers = -np.array(shop.dice.choices(thrifts, k=len(rooms)), np.float32)
    values: Floats = (shop.library.complexities + 3).astype(np.float32) ** powers[:, None]
    return values * (shop.library.sizes < rooms[:, None])


def worth(gain: Floats) -> Floats:
    """The fall in the logarithm of the loss."""
    return -np.log1p(-np.minimum(gain, MOST_GAIN))


def _places(parent: Parent, shop: Workshop) -> list[Place]:
    """The root and some others. Adding to a term, or scaling a factor, is left to the whole."""
    above = parent.above
    places = [(node, False) for node in range(1, len(above)) if above[node] not in _SUMS]
    places += [(node, True) for node in parent.branches if above[node] != SYMBOL["mul"]]
    return [Place(0, False), *map(Place._make, shop.some(places, shop.settings.sites - 1))]


def _novelty(
    parents: Sequence[Parent], bases: Floats, directions: Floats, shop: Workshop
) -> Floats:
    """1 - |Qz|**2 / |z|**2 for every site and gene, from a few rows."""
    rows, sites = slice(-_ESTIMATING_ROWS, None), directions.shape[1]
    directions, genes = directions[..., rows], shop.library.values[:, rows].T
    bases = orthonormalise(bases[..., rows].astype(float))[0].astype(np.float32)
    lengths = matmul((directions * directions).reshape(-1, len(genes)), genes * genes)
    shares = np.empty((len(parents), sites, genes.shape[1]), np.float32)
    for parent, basis, own, share in zip(parents, bases, directions, shares):
        probes = (basis[: len(parent.basis), None] * own).reshape(-1, len(genes))
        explained = matmul(probes, genes).reshape(len(parent.basis), *share.shape)
        np.einsum("ksg,ksg->sg", explained, explained, out=share)
    novelty: Floats = np.maximum(1 - shares / (lengths.reshape(shares.shape) + 1e-30), 0) + 1e-3
    return novelty
