"""What the classic strategies share: their settings, their state, scoring and keeping records."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate, compress, pairwise
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.checks import check_choice, check_count, check_share
from genomial.core.classic import scoring
from genomial.core.classic.forest import Forest, joined
from genomial.core.classic.growing import (
    MOST_DEPTH,
    Constants,
    Primitives,
    check_constants,
    check_depths,
    ramped,
)
from genomial.core.classic.scoring import NODES_PER_WEIGHT, Individuals
from genomial.core.classic.variation import within_limits
from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.alphabet import by_code
from genomial.core.language.program import Program, as_program, variable
from genomial.core.language.terms import genes_of
from genomial.core.search.pareto import pareto_front, spread_over_sizes
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.core.search.strategy import HALL_OF_FAME, Manner

if TYPE_CHECKING:
    from numpy.random import Generator

MOST_POPULATION, MOST_ENTRANTS = 100_000, 1000
_UNDEFINED = float(np.finfo(float).max)  # stands for an infinite error, which JSON lacks
_WEIGHTED = 1.0 + 2.0 * variable(0, 1)


class Scored(NamedTuple):
    program: Program
    size: int
    error: float

    @property
    def fitted_error(self) -> float:
        return self.error


@dataclass(frozen=True)
class State:
    """Where a classic search stands.

    Attributes:
        individuals: The population.
        errors: Theirs. They are also the cache of scores for the next generation.
        sizes: Of their formulas, weights included.
        front: The best formula ever seen at each size.
        runners_up: The hall of fame.
        rows: How many the errors refer to.
    """

    individuals: Individuals
    errors: tuple[float, ...]
    sizes: tuple[int, ...]
    front: tuple[Scored, ...]
    runners_up: tuple[Scored, ...]
    rows: int

    @property
    def census(self) -> tuple[Floats, Indices]:
        errors = np.array(self.errors)
        return np.where(errors < _UNDEFINED, errors, np.inf), np.array(self.sizes)


@dataclass(frozen=True, kw_only=True)
class Evolution:
    """The settings of every classic strategy."""

    default_max_size: ClassVar[int] = 1024
    largest_max_size: ClassVar[int] = 4096
    state_type: ClassVar[type] = State
    manner: ClassVar[Manner] = Manner(polishes=False, takes_the_best=True)

    #: Individuals in a generation.
    population: int = 1000
    #: The range of depths of the first trees. A lone leaf has depth 0.
    first_depths: tuple[int, int] = (2, 6)
    #: That of the trees which subtree mutation brings in.
    mutation_depths: tuple[int, int] = (0, 4)
    #: A deeper child is replaced by its parent.
    max_depth: int = 17
    #: The chance that a cut is at an operator. With None, all nodes are as likely.
    branch_bias: float | None = 0.9
    #: The range of random constants, or None. Two `int`s give whole numbers.
    constants: Constants = (-1.0, 1.0)
    #: The share of leaves that are constants. With None, they count as one more input.
    constant_share: float | None = None
    #: Whether a tree gets a scale and an offset by least squares.
    linear_scaling: bool = False
    #: Levenberg-Marquardt steps on each new individual's constants.
    fitting_steps: int = 0
    #: What selection takes for complexity: nodes, or the sum of all the subtrees' sizes.
    complexity: Literal["size", "expressional"] = "size"

    def __post_init__(self) -> None:
        check_count(self.population, "population", 2, MOST_POPULATION)
        check_count(self.max_depth, "max_depth", 1, MOST_DEPTH)
        if self.first_depths == type(self).first_depths:  # the default gives way to the limit
            depths = tuple(min(depth, self.max_depth) for depth in self.first_depths)
            object.__setattr__(self, "first_depths", depths)
        check_depths(self.first_depths, "first_depths (with max_depth)", self.max_depth)
        check_depths(self.mutation_depths, "mutation_depths")
        check_constants(self.constants, self.constant_share)
        check_count(self.fitting_steps, "fitting_steps", 0, 1000)
        check_choice(self.complexity, "complexity", ("size", "expressional"))
        if self.branch_bias is not None:
            check_share(self.branch_bias, "branch_bias")
        if not isinstance(self.linear_scaling, bool):
            raise TypeError(f"linear_scaling must be True or False, not {self.linear_scaling!r}.")
        for field in fields(self):  # equal settings must compare equal, also after saving
            if isinstance(value := getattr(self, field.name), list):
                object.__setattr__(self, field.name, tuple(value))

    @np.errstate(all="ignore")
    def start(self, problem: Problem, rng: Generator, guesses: Sequence[Program] = ()) -> State:
        """Random individuals, of which the guesses that the problem allows replace the worst."""
        if self._room(problem) < 1:
            raise ValueError("max_size must be at least 5 here: a scale and an offset take 4.")
        rows = problem.sample(MOST_SAMPLED)
        constant = (Scored(as_program(rows.centre), 1, max(rows.spread, rows.exact_error)),)
        empty = State(Individuals(Forest.of([]), ()), (), (), constant, (), len(rows))
        state = self._scored(self._first_individuals(problem, rng), empty, problem)
        return self.welcome(state, guesses, problem)

    @np.errstate(all="ignore")
    def welcome(self, state: State, migrants: Sequence[Program], problem: Problem) -> State:
        """They compete for the front as they are, and replace the worst of the population."""
        programs = list(dict.fromkeys(map(problem.over_table, filter(problem.allows, migrants))))
        if not programs:
            return state
        rows, trees = problem.sample(MOST_SAMPLED), Forest.of(programs)
        errors = _floored(scoring.plain_errors(trees, rows, problem.evaluator), problem)
        sizes = trees.sizes + _surcharges(trees, problem)
        state = _recorded(state, errors, sizes, lambda places: trees[places], problem)
        best = [self._genes_of(programs[k], problem) for k in np.argsort(errors).tolist()]
        if not (best := [genes for genes in best if genes][: self.population // 2]):
            return state
        genes = replace(Forest.of(gene for each in best for gene in each), n_inputs=trees.n_inputs)
        kept = state.individuals.take(np.argsort(state.errors, kind="stable")[: -len(best)])
        return self._scored(kept + Individuals(genes, tuple(map(len, best))), state, problem)

    def held(self, state: State, problem: Problem, most: int) -> list[Scored]:
        places = spread_over_sizes(state.sizes, state.errors)[:most]
        programs = self._programs(state.individuals.take(np.array(places)), problem)
        return [Scored(each, len(each), state.errors[k]) for each, k in zip(programs, places)]

    def is_sound(self, state: State, n_inputs: int) -> bool:
        genes, counts = state.individuals.genes, state.individuals.counts
        programs = [*genes, *(each.program for each in state.front + state.runners_up)]
        return (
            0 < len(counts) == len(state.errors) == len(state.sizes) <= self.population
            and 0 < min(counts) <= max(counts) <= self._most_genes
            and sum(counts) == len(genes)
            and bool(state.front)
            and min(each.error for each in state.front + state.runners_up) > 0
            and all(each.n_inputs <= n_inputs for each in programs)
        )

    @property
    def _most_genes(self) -> int:
        return 1

    def _first_individuals(self, problem: Problem, rng: Generator) -> Individuals:
        trees = ramped(self._primitives(problem), self.population, self.first_depths, rng)
        return Individuals.of_trees(trees)

    def _room(self, problem: Problem) -> int:
        """The most nodes in one tree."""
        return problem.max_size - self.linear_scaling * (NODES_PER_WEIGHT + 1)

    def _primitives(self, problem: Problem) -> Primitives:
        inputs, room = len(problem.objective.columns), self._room(problem)
        return Primitives(problem.entries, inputs, self.constants, self.constant_share, room)

    def _complexities(self, individuals: Individuals, problem: Problem) -> Indices:
        genes, is_size = individuals.genes, self.complexity == "size"
        counts = genes.sizes if is_size else genes.expressional_complexities
        return individuals.total(counts + _surcharges(genes, problem))

    def _varied(
        self,
        parents: Forest,
        variations: Sequence[tuple[float, Callable[[Forest], Forest]]],
        problem: Problem,
        rng: Generator,
    ) -> Forest:
        """Each parent, of a random order, goes through at most one variation, by its rate."""
        rates = [rate for rate, _ in variations]
        counts = rng.multinomial(len(parents), np.divide([*rates, 0], max(1, sum(rates))))
        groups = [parents[start:end] for start, end in pairwise([0, *accumulate(counts)])]
        varied = [vary(group) for (_, vary), group in zip(variations, groups) if group]
        children = joined([*varied, groups[-1]])
        return within_limits(children, parents, self.max_depth, self._room(problem))

    def _genes_of(self, program: Program, problem: Problem) -> list[Program]:
        """A formula as the genes of an individual, or none if it cannot be one."""
        genes = genes_of(program) if self.linear_scaling else [program]
        genes = genes if 0 < len(genes) <= self._most_genes else [program]
        size = sum(map(len, genes)) + NODES_PER_WEIGHT * (len(genes) - 1)
        is_within = size <= self._room(problem) and max(g.depth for g in genes) <= self.max_depth
        return genes if is_within else []

    def _scored(self, individuals: Individuals, state: State, problem: Problem) -> State:
        """The state with these as its population. Only those that are new to it are evaluated."""
        new, places = state.individuals.novel(individuals)
        if self.fitting_steps and new.counts:
            new = self._fitted(new, problem)
            individuals = (state.individuals + new).take(places)
        rows = problem.sample(MOST_SAMPLED)
        if self.linear_scaling:
            errors = scoring.weighted_errors(new, rows, problem.evaluator)[0]
            sizes = 1 + new.total(new.genes.sizes + NODES_PER_WEIGHT)
        else:
            errors = scoring.plain_errors(new.genes, rows, problem.evaluator)
            sizes = new.genes.sizes
        per_weight = self.linear_scaling * problem.demands.surcharge(_WEIGHTED)
        if problem.demands.costs and new.counts:
            sizes = np.add(sizes, new.total(_surcharges(new.genes, problem) + per_weight))
        if problem.demands.trends and new.counts:
            errors[~problem.may_keep_trends(Batch.of(self._programs(new, problem)))] = np.inf
        errors = _floored(errors, problem)
        recorded = _recorded(
            state, errors, sizes, lambda some: self._programs(new.take(some), problem), problem
        )
        return replace(
            recorded,
            individuals=individuals,
            errors=tuple(np.concatenate([state.errors, errors])[places].tolist()),
            sizes=tuple(np.concatenate([state.sizes, sizes])[places].astype(int).tolist()),
        )

    def _survivors(self, state: State, places: Indices) -> State:
        errors, sizes = (
            tuple(np.take(each, places).tolist()) for each in (state.errors, state.sizes)
        )
        return replace(
            state, individuals=state.individuals.take(places), errors=errors, sizes=sizes
        )

    def _programs(self, individuals: Individuals, problem: Problem) -> Sequence[Program]:
        if not self.linear_scaling:
            return individuals.genes
        rows = problem.sample(MOST_SAMPLED)
        return scoring.weighted_programs(individuals, rows, problem.evaluator)

    def _fitted(self, individuals: Individuals, problem: Problem) -> Individuals:
        """Whole formulas are fitted, weights and all, and the genes take their constants back."""
        programs, rows = list(self._programs(individuals, problem)), problem.sample(MOST_SAMPLED)
        fitted = scoring.with_fitted_constants(
            programs, rows, problem.evaluator, self.fitting_steps
        )
        values = np.array([value for program in fitted for value in program.parameters])
        return individuals.with_parameters(values, are_weighted=self.linear_scaling)


def check_rates(rates: Mapping[str, object]) -> None:
    """What they leave of 1 is the share of plain copies."""
    if (total := sum(check_share(rate, name) for name, rate in rates.items())) > 1 + 1e-9:
        named = " + ".join(f"{name}={rate}" for name, rate in rates.items() if rate)
        raise ValueError(f"the rates {named} add up to {total:g}. Lower them to a total of 1.")


def _floored(errors: Floats, problem: Problem) -> Floats:
    """Errors at the level of rounding are equal, so that the simpler formula wins."""
    return np.fmin(np.maximum(errors, problem.objective.exact_error), _UNDEFINED)


def _surcharges(trees: Forest, problem: Problem) -> Indices:
    """What costs add to each tree's nodes."""
    if not problem.demands.costs or not len(trees):
        return np.zeros(len(trees), int)
    prices = {
        problem.operators[name].symbol: cost
        for name, cost in problem.demands.costs
        if name in problem.operators
    }
    extra = by_code(lambda symbol: prices.get(symbol, 1) - 1, 0)
    return np.add.reduceat(extra.take(trees.codes, mode="clip"), trees.roots)


def _recorded(
    state: State,
    errors: Floats,
    sizes: Indices,
    build: Callable[[Indices], Sequence[Program]],
    problem: Problem,
) -> State:
    """With those of some new formulas that belong on the front or in the hall of fame.

    One whose trends cannot be proved is kept out, and its entry in `errors` becomes the worst.
    """
    front, hall = state.front, state.runners_up
    # Merged with the old front by size, a record is what beats everything before it.
    all_sizes = np.concatenate([[each.size for each in front], sizes])
    all_errors = np.concatenate([[each.error for each in front], errors])
    order = np.lexsort((all_errors, all_sizes))
    best = np.minimum.accumulate(np.append(_UNDEFINED, all_errors[order]))
    records = order[best[1:] < best[:-1]] - len(front)
    famous = np.lexsort((sizes, errors))[:HALL_OF_FAME]
    famous = famous[errors[famous] < (hall[-1].error if len(hall) == HALL_OF_FAME else _UNDEFINED)]
    if not len(places := np.union1d(records[records >= 0], famous)):
        return state
    new = list(map(Scored, build(places), sizes[places].tolist(), errors[places].tolist()))
    is_proved = np.array([problem.keeps_trends(each.program) for each in new])
    errors[places[~is_proved]], new = _UNDEFINED, list(compress(new, is_proved))
    distinct = {each.program: each for each in (*new, *hall)}.values()
    ranked = sorted(distinct, key=lambda each: (each.error, each.size))
    return replace(state, front=pareto_front([*front, *new]), runners_up=(*ranked[:HALL_OF_FAME],))
