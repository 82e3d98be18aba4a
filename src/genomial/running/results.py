"""From where a search stands to the models that its user sees."""

from __future__ import annotations

from collections.abc import Collection
from operator import attrgetter

import numpy as np

from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.core.language.program import Program
from genomial.core.search.choice import choose
from genomial.core.search.finishing import finish
from genomial.core.search.measuring import measure, with_wholes
from genomial.core.search.pareto import spread_over_sizes
from genomial.core.search.problem import Problem
from genomial.core.search.strategy import Found, State
from genomial.models.fitting import fitted_models
from genomial.models.front import Front
from genomial.models.library import Library
from genomial.models.model import Model
from genomial.models.scores import Scorer
from genomial.running.standing import Standing
from genomial.warning import warn

MOST_KEPT = 100  # each costs a pass over all the rows, and a line in a saved file
_TREND_ROWS, _CLEAR_TREND = 2048, 0.4  # a correlation


@np.errstate(all="ignore")
def front_of(standing: Standing, problem: Problem, validation: Objective | None) -> Front:
    if validation and not standing.recipe.held_out:
        _warn_of_veto(standing.state, problem, validation)
    manner = standing.recipe.strategy.manner
    formulas, chosen, hall = finish(standing.state, problem, manner, validation)
    models = fitted_models([*formulas, *hall], standing.names, problem)
    return Front(models[: len(formulas)], models[formulas.index(chosen)], models[len(formulas) :])


@np.errstate(all="ignore")
def warn_of_unmet_demands(chosen: Model, problem: Problem) -> None:
    """A tolerance that is missed, or a trend that is kept only by leaving its input out."""
    chosen._warn_of_miss()
    for index, sign in problem.demands.trends:
        if index not in chosen.program.inputs:
            rows = problem.sample(_TREND_ROWS)
            misses = rows.target - values_of(chosen.program, rows.columns)
            against = -sign * np.corrcoef(rows.columns[index], misses)[0, 1] if len(rows) > 2 else 0
            if against > max(_CLEAR_TREND, 4 / np.sqrt(len(rows))):
                name, way = chosen.names[index], "falls" if sign > 0 else "rises"
                warn(
                    f"monotonic[{name!r}] is {sign}, but the target clearly {way} with that input, "
                    "so the formula leaves it out. Check the sign."
                )


@np.errstate(all="ignore")
def library_of(
    standing: Standing, front: Front, problem: Problem, validation: Objective | None
) -> Library:
    models = list(Library.of(front))
    others = _other_formulas(standing, problem, {model.program.shape for model in models})
    measured = measure([*others, standing.state.front[-1].program], problem, validation)[:-1]
    defined = [with_wholes(each) for each in measured if each.error < np.inf]
    defined = [f for f in defined if all(map(problem.keeps_trends, (f.program, f.rounded)))]
    models += fitted_models(
        sorted(defined, key=attrgetter("size", "error")), standing.names, problem
    )
    scorer = Scorer(problem.objective)
    scored = [(model, scorer.r2_of_fitted(model)) for model in models]
    return Library.of(front, [(model, r2) for model, r2 in scored if r2 > -np.inf])


def _other_formulas(standing: Standing, problem: Problem, known: Collection[str]) -> list[Program]:
    """The best of each shape that is not among those `known`, spread over the sizes."""
    strategy = standing.recipe.strategy
    held = [each for state in standing.states for each in strategy.held(state, problem, MOST_KEPT)]
    distinct: dict[str, Found] = {}
    for formula in sorted(held, key=attrgetter("error")):
        shape = problem.over_table(formula.program).shape
        if problem.size(formula.program) <= problem.max_size and shape not in known:
            distinct.setdefault(shape, formula)
    formulas = list(distinct.values())
    places = spread_over_sizes([f.size for f in formulas], [f.error for f in formulas])
    return [formulas[place].program for place in places[:MOST_KEPT]]


def _warn_of_veto(state: State, problem: Problem, rows: Objective) -> None:
    """One validation row can rule out the formula that the training rows favour."""
    programs = [problem.over_table(each.program) for each in state.front]
    favourite = programs[choose(programs, [each.error for each in state.front], problem)]
    if (undefined := ~np.isfinite(values_of(favourite, rows.columns))).any():
        warn(
            f"validation has a point in row {undefined.argmax()} where the best formula on the "
            "training rows is undefined, so another was chosen. If that row is wrong, drop it."
        )
