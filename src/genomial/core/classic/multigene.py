"""Multigene GP, as in GPTIPS: a bias plus a few shallow trees, weighted by least squares."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from genomial.core.arrays import Indices
from genomial.core.checks import check_count, check_share
from genomial.core.classic import selection, variation
from genomial.core.classic.evolution import MOST_ENTRANTS, Evolution, State, check_rates
from genomial.core.classic.forest import Forest
from genomial.core.classic.growing import Constants, ramped
from genomial.core.classic.scoring import NODES_PER_WEIGHT, Individuals
from genomial.core.search.problem import Problem

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_GENES = 64
_SUBTREE, _INPUT, _CONSTANT = 0.9, 0.05, 0.05  # the shares of each kind of mutation


@dataclass(frozen=True, kw_only=True)
class Multigene(Evolution):
    """The defaults are those of GPTIPS 2, whose depth of 4 counts the root and is 3 here."""

    population: int = 100
    first_depths: tuple[int, int] = (0, 3)
    mutation_depths: tuple[int, int] = (0, 3)
    max_depth: int = 3
    branch_bias: float | None = None
    constants: Constants = (-10.0, 10.0)
    constant_share: float | None = 0.1
    linear_scaling: bool = True
    #: The most trees in an individual.
    genes: int = 4
    #: Entrants in a tournament. Ties go to the simpler.
    tournament: int = 10
    #: The share of tournaments that are decided by Pareto dominance.
    pareto_share: float = 0.0
    #: The share of the population that is kept unchanged.
    elite_share: float = 0.15
    #: The rates of crossover and of mutation. The rest are copies.
    crossover: float = 0.84
    mutation: float = 0.14
    #: The share of crossovers that exchange whole genes.
    gene_crossover: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count(self.genes, "genes", 1, _MOST_GENES)
        check_count(self.tournament, "tournament", 1, MOST_ENTRANTS)
        for name in ("pareto_share", "elite_share", "gene_crossover"):
            check_share(getattr(self, name), name)
        check_rates({"crossover": self.crossover, "mutation": self.mutation})
        if not self.linear_scaling:
            raise ValueError("linear_scaling cannot be off: Multigene always weights its genes.")

    @np.errstate(all="ignore")
    def step(self, state: State, problem: Problem, rng: Generator) -> State:
        old, primitives = state.individuals, self._primitives(problem)
        members = np.full((len(old.counts), self.genes), -1)
        members[:, : old.members.shape[1]] = old.members
        scores = state.census[0], self._complexities(old, problem)

        def parents(count: int) -> Indices:
            plain = selection.lexicographic_tournament(*scores, count, self.tournament, rng)
            by_front = np.flatnonzero(rng.random(count) < self.pareto_share)
            plain[by_front] = selection.pareto_tournament(
                *scores, len(by_front), self.tournament, rng
            )
            return np.asarray(members[plain])

        def one_gene_each(rows: Indices) -> tuple[Indices, Indices]:
            return np.arange(len(rows)), rng.integers((rows >= 0).sum(axis=1))

        def crossed(genes: Forest) -> Forest:
            fathers = parents(len(genes))
            donors = old.genes[fathers[one_gene_each(fathers)]]
            return variation.crossover(genes, donors, rng, self.branch_bias)

        def mutated(genes: Forest) -> Forest:
            return variation.subtree_mutation(
                genes, primitives, rng, self.mutation_depths, self.branch_bias
            )

        elite = members[selection.elite(*scores, int(self.elite_share * self.population))]
        whole_rate = self.crossover * self.gene_crossover
        whole = rng.binomial(self.population - len(elite), whole_rate)
        swapped = variation.gene_crossover(parents(whole), parents(whole), rng)

        children = parents(self.population - len(elite) - whole)
        scale = 1 / max(1 - whole_rate, 1e-9)
        variations = (
            (scale * (self.crossover - whole_rate), crossed),
            (scale * self.mutation * _SUBTREE, mutated),
            (scale * self.mutation * _INPUT, lambda t: variation.input_mutation(t, rng)),
            (scale * self.mutation * _CONSTANT, lambda t: variation.constant_mutation(t, rng)),
        )
        picked = one_gene_each(children)
        genes = self._varied(old.genes[children[picked]], variations, problem, rng)
        children[picked] = len(old.genes) + np.arange(len(genes))
        new = self._trimmed(old.genes + genes, np.vstack([elite, swapped, children]), problem)
        return self._scored(new, state, problem)

    @property
    def _most_genes(self) -> int:
        return self.genes

    def _first_individuals(self, problem: Problem, rng: Generator) -> Individuals:
        count = self.population * self.genes
        pool = ramped(self._primitives(problem), count, self.first_depths, rng)
        has_gene = np.arange(self.genes) <= rng.integers(self.genes, size=(self.population, 1))
        members = np.where(has_gene, np.arange(count).reshape(has_gene.shape), -1)
        return self._trimmed(pool, members, problem)

    def _trimmed(self, pool: Forest, members: Indices, problem: Problem) -> Individuals:
        """Without the genes that would take a formula past `max_size`."""
        sizes = 1 + np.cumsum(pool.sizes[members] + NODES_PER_WEIGHT, axis=1)
        return Individuals.of_members(pool, np.where(sizes <= problem.max_size, members, -1))
