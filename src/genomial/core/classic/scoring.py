"""Scoring individuals: one tree as it is, or a bias plus genes weighted by least squares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.classic.forest import Forest, joined
from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.fitting import Pace, damped_steps, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import PARAMETER
from genomial.core.language.program import Program, as_program
from genomial.core.products import matmul, weighted_sums

NODES_PER_WEIGHT = 3  # the weight, its product, and the sum that takes the term in
_VALUES_AT_A_TIME = 1 << 17  # they then stay in the CPU's cache
_RIDGE = 1e-13
_FLAT = 1e-24  # a gene whose variance is this share of its square holds only rounding errors


@dataclass(frozen=True)
class Individuals:
    """Each has `counts[k]` of the `genes`, in order. A plain tree is one gene."""

    genes: Forest
    counts: tuple[int, ...]

    @classmethod
    def of_trees(cls, trees: Forest) -> Individuals:
        return cls(trees, (1,) * len(trees))

    @classmethod
    def of_members(cls, pool: Forest, members: Indices) -> Individuals:
        """From rows of places in `pool`, padded with -1."""
        return cls(pool[members[members >= 0]], tuple((members >= 0).sum(axis=1).tolist()))

    @cached_property
    def members(self) -> Indices:
        """Each one's places in `genes`, padded with -1."""
        counts = np.array(self.counts, int)[:, None]
        steps = np.arange(counts.max(initial=1))
        return np.where(steps < counts, counts.cumsum(axis=0) - counts + steps, -1)

    @cached_property
    def keys(self) -> Indices:
        """Equal for individuals with the same genes in the same order."""
        turns = (2 * np.nonzero(self.members >= 0)[1] + 1).astype(np.uint64)
        return self.total(self.genes.keys * turns)

    def novel(self, others: Individuals) -> tuple[Individuals, Indices]:
        """The distinct others that are not among these, and each one's place in `self + those`."""
        known, keys = len(self.counts), np.concatenate([self.keys, others.keys])
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        is_new = firsts >= known
        places = np.where(is_new, known + is_new.cumsum() - 1, firsts)
        return others.take(firsts[is_new] - known), places[kinds[known:]]

    def with_parameters(self, values: Floats, are_weighted: bool) -> Individuals:
        """From all their formulas' parameters. A weighted one has a bias, and a weight per gene."""
        is_parameter = self.genes.codes == ord(PARAMETER)
        places = np.arange(is_parameter.sum())
        if are_weighted:
            skipped = np.zeros(len(is_parameter), int)
            skipped[self.genes.roots] = 1
            skipped[self.genes.roots[self.members[:, 0]]] = 2
            places += skipped.cumsum()[is_parameter]
        numbers = self.genes.numbers.copy()
        numbers[is_parameter] = values[places]
        return Individuals(replace(self.genes, numbers=numbers), self.counts)

    def total(self, by_gene: Indices) -> Indices:
        return np.add.reduceat(by_gene, self.members[:, 0])

    def take(self, places: Indices) -> Individuals:
        return self.of_members(self.genes, self.members[places])

    def __add__(self, other: Individuals) -> Individuals:
        return Individuals(joined([self.genes, other.genes]), self.counts + other.counts)


def plain_errors(trees: Forest, rows: Objective, evaluator: Evaluator) -> Floats:
    return np.asarray(evaluator.losses(trees.batch(), rows) ** (1 / rows.loss.degree))


def weighted_errors(
    individuals: Individuals, rows: Objective, evaluator: Evaluator
) -> tuple[Floats, Floats, Floats]:
    """Each one's error, its genes' weights (padded with 0) and its bias."""
    batch, members = individuals.genes.batch(), individuals.members
    step = max(1, _VALUES_AT_A_TIME // (len(rows) * members.shape[1]))
    errors = np.empty(len(members))
    biases = np.empty(len(members))
    weights = np.empty(members.shape)
    target = rows.target - rows.mean
    for part in (slice(start, start + step) for start in range(0, len(members), step)):
        is_gene = members[part] >= 0
        genes = slice(members[part][0, 0], members[part].max() + 1)
        values = evaluator.values(batch.part(genes), rows.columns)
        if is_gene.all():
            values = values.reshape(*is_gene.shape, len(rows))
        else:
            values, flat = np.zeros((*is_gene.shape, len(rows))), values
            values[is_gene] = flat
        means = weighted_sums(values, rows.shares)
        values -= means[..., None]
        weighted = values * rows.shares
        grams, pulls = matmul(weighted, values.transpose(0, 2, 1)), weighted_sums(weighted, target)
        variances = np.einsum("bii->bi", grams)
        usable = np.where((variances > _FLAT * means**2) & (variances < np.inf), variances, 0)
        grams, pulls = (np.where(np.isfinite(each), each, 0) for each in (grams, pulls))
        weights[part] = damped_steps(grams, pulls, usable, np.full(len(grams), _RIDGE))
        biases[part] = rows.mean - (weights[part] * means).sum(axis=1)
        errors[part] = rows.error(target - np.einsum("bg,bgn->bn", weights[part], values))
    return errors, weights, biases


def weighted_programs(
    individuals: Individuals, rows: Objective, evaluator: Evaluator
) -> list[Program]:
    _, weights, biases = weighted_errors(individuals, rows, evaluator)
    programs = []
    for places, own, bias in zip(individuals.members.tolist(), weights.tolist(), biases.tolist()):
        program = as_program(bias)
        for place, weight in zip(places, own):
            if place >= 0:
                program += weight * individuals.genes[place]
        programs.append(program)
    return programs


def with_fitted_constants(
    programs: Sequence[Program], rows: Objective, evaluator: Evaluator, iterations: int
) -> list[Program]:
    fit = fit_parameters(programs, rows, evaluator, Pace(iterations, tolerance=1e-4, damping=1e-3))
    return fit.batch.programs(len(rows.columns))
