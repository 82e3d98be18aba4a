"""Generational tree GP, as in Koza's book, DEAP and gplearn."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from genomial.core.checks import check_choice, check_count, check_number
from genomial.core.classic import selection, variation
from genomial.core.classic.evolution import MOST_ENTRANTS, Evolution, State, check_rates
from genomial.core.classic.forest import Forest
from genomial.core.classic.scoring import Individuals
from genomial.core.search.problem import Problem

if TYPE_CHECKING:
    from numpy.random import Generator

_RATES = ("crossover", "mutation", "point_mutation", "hoist_mutation", "constant_mutation")


@dataclass(frozen=True, kw_only=True)
class Koza(Evolution):
    """Each child comes from one variation, by its rate, or else is a copy."""

    #: Entrants in a tournament.
    tournament: int = 7
    #: How a tournament is decided: by error, with ties to the simpler, or by Pareto dominance.
    selection: Literal["plain", "lexicographic", "pareto"] = "plain"
    #: What each unit of complexity adds to the error in a tournament.
    parsimony: float = 0.0
    #: How many of the best are kept unchanged.
    elite: int = 1
    #: The rate of subtree crossover.
    crossover: float = 0.9
    #: The rate of subtree mutation.
    mutation: float = 0.05
    point_mutation: float = 0.0
    hoist_mutation: float = 0.0
    constant_mutation: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count(self.tournament, "tournament", 1, MOST_ENTRANTS)
        check_count(self.elite, "elite (with population)", 0, self.population - 1)
        check_choice(self.selection, "selection", ("plain", "lexicographic", "pareto"))
        check_number(self.parsimony, "parsimony", 0, 1e100)
        check_rates({name: getattr(self, name) for name in _RATES})

    @np.errstate(all="ignore")
    def step(self, state: State, problem: Problem, rng: Generator) -> State:
        trees, primitives = state.individuals.genes, self._primitives(problem)
        errors, complexities = state.census[0], self._complexities(state.individuals, problem)
        fitness, bias = errors + self.parsimony * complexities, self.branch_bias

        def parents(count: int) -> Forest:
            entry = count, self.tournament, rng
            if self.selection == "plain":
                return trees[selection.tournament(fitness, *entry)]
            if self.selection == "pareto":
                return trees[selection.pareto_tournament(fitness, complexities, *entry)]
            return trees[selection.lexicographic_tournament(fitness, complexities, *entry)]

        depths = self.mutation_depths
        variations = (
            (self.crossover, lambda t: variation.crossover(t, parents(len(t)), rng, bias)),
            (self.mutation, lambda t: variation.subtree_mutation(t, primitives, rng, depths, bias)),
            (self.point_mutation, lambda t: variation.point_mutation(t, primitives, rng)),
            (self.hoist_mutation, lambda t: variation.hoist_mutation(t, rng)),
            (self.constant_mutation, lambda t: variation.constant_mutation(t, rng)),
        )
        children = self._varied(parents(self.population - self.elite), variations, problem, rng)
        if self.elite:
            children += trees[selection.elite(errors, complexities, self.elite)]
        return self._scored(Individuals.of_trees(children), state, problem)
