"""The formulas that a search holds besides its front: an archive's, or a population's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from genomial.core.classic import evolution, scoring
from genomial.core.guided import strategy as guided
from genomial.core.language.program import Program
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.core.search.strategy import AnyStrategy, Found, State
from genomial.running.standing import Standing

MOST_KEPT = 100  # each costs a pass over all the rows, and a line in a saved file


def other_formulas(standing: Standing, problem: Problem, known: Collection[str]) -> list[Program]:
    """The best of each shape that is not among those `known`, spread over the sizes."""
    strategy = standing.recipe.strategy
    held = [each for state in standing.states for each in _held(state, strategy, problem)]
    distinct: dict[str, Found] = {}
    for formula in sorted(held, key=lambda each: each.error):
        shape = problem.over_table(formula.program).shape
        if problem.size(formula.program) <= problem.max_size and shape not in known:
            distinct.setdefault(shape, formula)
    formulas = list(distinct.values())
    places = _spread([each.size for each in formulas], [each.error for each in formulas])
    return [formulas[place].program for place in places]


def _held(state: State, strategy: AnyStrategy, problem: Problem) -> Sequence[Found]:
    if isinstance(state, guided.State):
        return state.archive + state.shelved
    assert isinstance(state, evolution.State) and isinstance(strategy, evolution.Evolution)
    places = _spread(state.sizes, state.errors)
    some = state.individuals.take(np.array(places))
    programs: Sequence[Program] = some.genes
    if strategy.linear_scaling:
        programs = scoring.weighted_programs(some, problem.sample(MOST_SAMPLED), problem.evaluator)
    return [evolution.Scored(p, len(p), state.errors[k]) for p, k in zip(programs, places)]


def _spread(sizes: Sequence[int], errors: Sequence[float]) -> list[int]:
    """Places: of the best at each size, then of the second best, and so on. Copies count once."""
    distinct = {pair: place for place, pair in enumerate(zip(errors, sizes))}
    ahead: Counter[int] = Counter()
    ranks = {}
    for (_, size), place in sorted(distinct.items()):
        ranks[place] = ahead[size]
        ahead[size] += 1
    return sorted(ranks, key=ranks.__getitem__)[:MOST_KEPT]
