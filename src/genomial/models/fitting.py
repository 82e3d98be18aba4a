"""Models from formulas and rows: measuring them, and fitting their parameters first."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from genomial.backends import evaluator_named
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.polishing import fit_precisely, standard_errors
from genomial.core.language.program import Program
from genomial.core.search.demands import Demands
from genomial.core.search.measuring import Finished, measure
from genomial.core.search.problem import Problem
from genomial.core.search.tolerance import cheapest_within
from genomial.inputs.numbers import refuse
from genomial.models.model import Model
from genomial.models.prediction import predict_columns


def fitted_models(
    formulas: Iterable[Finished], names: tuple[str, ...], problem: Problem
) -> list[Model]:
    loss, ranges = problem.objective.loss.name, tuple(map(tuple, problem.objective.box.tolist()))
    return [
        Model(
            f.program,
            names,
            loss,
            f.error,
            f.max_error,
            _ranges=ranges,
            _rounded=f.rounded,
            _demands=problem.demands,
        )
        for f in formulas
    ]


def measured(program: Program, like: Model, rows: Objective) -> Model:
    """Another formula over a model's inputs, as it stands on these rows."""
    problem = _problem(rows, Demands(costs=like._demands.costs))
    return fitted_models(measure([program], problem), like.names, problem)[0]


def refitted(model: Model, rows: Objective) -> Model:
    if (undefined := ~(abs(predict_columns(model.program, rows.columns)) < 1e150)).any():
        remedy = "Drop those rows, or start from other parameters."
        refuse(undefined[None], "X", None, "a point where the formula is undefined or huge", remedy)
    problem = _problem(rows, model._demands)
    (formula,) = measure([fit_precisely(model.program, rows, problem.evaluator)], problem)
    if model.tolerance:
        formula = cheapest_within([formula], model.tolerance, problem, None)
    if not problem.keeps_trends(formula.program):
        raise ValueError(
            "refitted to these rows, the formula can no longer be proved monotonic. Search "
            "again on them, or refit Model(model.program, model.names) to do without."
        )
    (result,) = fitted_models([formula], model.names, problem)
    result._warn_of_miss()
    return replace(result, standard_errors=standard_errors(result.program, rows, problem.evaluator))


@np.errstate(all="ignore")
def _problem(rows: Objective, demands: Demands) -> Problem:
    return Problem.of(rows, (), 1, evaluator_named("auto"), np.random.default_rng(0), demands)
