"""Crossover and mutation. Each takes programs, and gives one child for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from genomial.core.arrays import Indices, Mask
from genomial.core.classic.forest import Forest
from genomial.core.classic.growing import Primitives, ramped
from genomial.core.evaluation.evaluator import arities_of
from genomial.core.language.alphabet import FIRST_INPUT, MAX_INPUTS, PARAMETER
from genomial.core.language.program import Program

if TYPE_CHECKING:
    from numpy.random import Generator


def crossover(
    mothers: Sequence[Program],
    fathers: Sequence[Program],
    rng: Generator,
    branch_bias: float | None = None,
) -> Forest:
    """Each mother with one subtree replaced by one of the father's.

    `branch_bias` is the chance that a cut is at an operator; by default all nodes are as likely.
    """
    hosts, donors = Forest.of(mothers), Forest.of(fathers)
    if len(hosts) != len(donors):
        raise ValueError(f"mothers has {len(hosts)} programs but fathers {len(donors)}. Pair them.")
    return hosts.grafted(_cuts(hosts, rng, branch_bias), donors, _cuts(donors, rng, branch_bias))


def subtree_mutation(
    programs: Sequence[Program],
    primitives: Primitives,
    rng: Generator,
    depths: tuple[int, int] = (0, 4),
    branch_bias: float | None = None,
) -> Forest:
    """Each with one subtree replaced by a new random tree."""
    hosts = Forest.of(programs)
    new = ramped(primitives, len(hosts), depths, rng)
    return hosts.grafted(_cuts(hosts, rng, branch_bias), new, new.roots)


def hoist_mutation(programs: Sequence[Program], rng: Generator) -> Forest:
    """Each with one subtree replaced by a part of itself."""
    trees = Forest.of(programs)
    sites = _cuts(trees, rng, branch_bias=1)
    return trees.grafted(sites, trees, sites + rng.integers(trees.spans[sites]))


def point_mutation(programs: Sequence[Program], primitives: Primitives, rng: Generator) -> Forest:
    """Each with one node replaced by a random one that takes as many arguments."""
    trees = Forest.of(programs).over(primitives.definitions)
    sites, codes, numbers = _cuts(trees, rng), trees.codes.copy(), trees.numbers.copy()
    arities = arities_of(codes[sites])
    leaves = sites[arities == 0]
    codes[leaves], numbers[leaves] = primitives.leaves(len(leaves), rng)
    for arity in np.unique(offered := arities_of(primitives.codes)):
        nodes = sites[arities == arity]
        codes[nodes] = rng.choice(primitives.codes[offered == arity], len(nodes))
    n_inputs = max(trees.n_inputs, primitives.n_inputs)
    return replace(trees, codes=codes, numbers=numbers, n_inputs=n_inputs)


def input_mutation(programs: Sequence[Program], rng: Generator) -> Forest:
    """Each with one input, if it has any, replaced by a random one."""
    trees = Forest.of(programs)
    sites, codes = _among(trees, trees.codes - FIRST_INPUT < MAX_INPUTS, rng), trees.codes.copy()
    sites = sites[sites >= 0]
    codes[sites] = FIRST_INPUT + rng.integers(max(1, trees.n_inputs), size=len(sites))
    return replace(trees, codes=codes)


def constant_mutation(
    programs: Sequence[Program], rng: Generator, deviation: float = 0.1
) -> Forest:
    """Each with one parameter, if it has any, moved by a Gaussian step."""
    trees = Forest.of(programs)
    sites, numbers = _among(trees, trees.codes == ord(PARAMETER), rng), trees.numbers.copy()
    sites = sites[sites >= 0]
    numbers[sites] += rng.normal(0, deviation, len(sites))
    return replace(trees, numbers=numbers)


def within_limits(
    children: Sequence[Program], parents: Sequence[Program], max_depth: int, max_size: int
) -> Forest:
    """Each child, or its parent if the child is too deep or too large."""
    trees = Forest.of(children)
    if len(trees) != len(parents):
        raise ValueError(
            f"children has {len(trees)} programs but parents {len(parents)}. Pair them."
        )
    is_past = (trees.depths > max_depth) | (trees.sizes > max_size)
    if not is_past.any():
        return trees
    places = np.where(is_past, len(trees) + is_past.cumsum() - 1, np.arange(len(trees)))
    return (trees + Forest.of(parents)[is_past])[places]


def gene_crossover(mothers: ArrayLike, fathers: ArrayLike, rng: Generator) -> Indices:
    """Multigene individuals, as rows of gene numbers padded with -1, exchange whole genes.

    Each parent gives each gene with chance 0.5, and at least one. Random ones of the overflow go.
    """
    genes = np.hstack([mothers, fathers])
    draws = np.where(genes < 0, np.inf, rng.random(genes.shape))
    for half in np.split(draws, 2, axis=1):
        half[half > np.maximum(0.5, half.min(axis=1, keepdims=True))] = np.inf
    order = np.argsort(draws, axis=1)[:, : genes.shape[1] // 2]
    return np.take_along_axis(np.where(draws < np.inf, genes, -1), order, axis=1)


def _cuts(trees: Forest, rng: Generator, branch_bias: float | None = None) -> Indices:
    """A random node of each tree."""
    if branch_bias is None:
        return np.asarray(trees.roots + rng.integers(trees.sizes))
    wants_branch = (rng.random(len(trees)) < branch_bias) & (trees.sizes > 1)
    return _among(trees, (trees.spans > 1) == np.repeat(wants_branch, trees.sizes), rng)


def _among(trees: Forest, is_wanted: Mask, rng: Generator) -> Indices:
    """A random wanted node of each tree, or -1 where there is none."""
    wanted = np.append(np.flatnonzero(is_wanted), -1)
    firsts = wanted[:-1].searchsorted(trees.roots)
    counts = np.diff(firsts, append=len(wanted) - 1)
    return np.asarray(wanted[np.where(counts, firsts + rng.integers(np.maximum(counts, 1)), -1)])
