"""NSGA-II on error and complexity, as in SymReg and genoxide."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from genomial.core.checks import check_share
from genomial.core.classic.evolution import Evolution, State
from genomial.core.classic.scoring import Individuals
from genomial.core.classic.selection import crowded_order, tournament
from genomial.core.classic.variation import crossover, subtree_mutation
from genomial.core.search.problem import Problem
from genomial.core.search.strategy import Manner

if TYPE_CHECKING:
    from numpy.random import Generator

_SPARE = 2  # times as many children are bred, since duplicates do not count


@dataclass(frozen=True, kw_only=True)
class NSGA2(Evolution):
    """Parents and children compete for a place, by Pareto rank and crowding, without duplicates."""

    default_max_size: ClassVar[int] = 1028  # 1,024 and the scaling
    manner: ClassVar[Manner] = Manner(polishes=False, takes_the_best=False)

    linear_scaling: bool = True
    #: The chance that a child comes from subtree crossover.
    crossover: float = 0.9
    #: The chance that it then has a subtree mutation.
    mutation: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_share(self.crossover, "crossover")
        check_share(self.mutation, "mutation")

    @np.errstate(all="ignore")
    def step(self, state: State, problem: Problem, rng: Generator) -> State:
        trees = state.individuals.genes
        primitives = self._primitives(problem)
        bias = self.branch_bias
        places = np.argsort(
            crowded_order(state.census[0], self._complexities(state.individuals, problem))
        )
        variations = (
            (
                self.crossover,
                lambda t: crossover(t, trees[tournament(places, len(t), 2, rng)], rng, bias),
            ),
            (
                self.mutation,
                lambda t: subtree_mutation(t, primitives, rng, self.mutation_depths, bias),
            ),
        )
        children = trees[tournament(places, _SPARE * self.population, 2, rng)]
        for variation in variations:
            shuffled = children[rng.permutation(len(children))]
            children = self._varied(shuffled, [variation], problem, rng)

        both = trees + children[rng.permutation(len(children))]
        distinct = np.sort(np.unique(both.keys, return_index=True)[1])
        distinct = distinct[: distinct.searchsorted(len(trees)) + self.population]
        state = self._scored(Individuals.of_trees(both[distinct]), state, problem)
        order = crowded_order(state.census[0], self._complexities(state.individuals, problem))
        return self._survivors(state, order[: self.population])
