"""What is searched for: the `Regressor`'s arguments, checked against the data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from genomial.backends import evaluator_named
from genomial.core.evaluation.losses import Loss
from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.core.language.vocabulary import in_order, read_vocabulary
from genomial.core.search.demands import Demands
from genomial.core.search.guessing import fitted_guesses, probed_inside_if_needed
from genomial.core.search.problem import Problem
from genomial.inputs import settings
from genomial.inputs.demands import check_attainable, read_costs, read_tolerance, read_trends
from genomial.inputs.losses import check_target, fingerprint, read_loss
from genomial.inputs.training import Data, hold_out, read_validation
from genomial.running.guesses import (
    check_guesses,
    needed_operators,
    parse_guesses,
    read_guesses,
)
from genomial.running.standing import Recipe


class Setup(NamedTuple):
    """All that follows from a task and a seed. `guesses` has the fitted versions of each."""

    problem: Problem
    validation: Objective | None
    guesses: list[list[Program]]


@dataclass(frozen=True)
class Task:
    """A search belongs to one task."""

    data: Data
    validation: Data | None
    recipe: Recipe
    loss: Loss
    backend: str

    @classmethod
    def read(cls, params: Mapping[str, Any], data: Data, islands_so_far: int = 1) -> Task:
        """From `get_params`."""
        strategy, loss = settings.read_strategy(params["strategy"]), read_loss(params["loss"])
        max_size = settings.read_max_size(params["max_size"], strategy)
        check_target(loss, data.target)
        validation = read_validation(params["validation"], data.names, loss)

        entries = settings.read_operators(params["operators"])
        texts = read_guesses(params["guesses"], data.names)
        guesses = parse_guesses(texts, data.names, read_vocabulary(entries))
        if params["operators"] is None:
            entries = in_order([*entries, *(name for g in guesses for name in needed_operators(g))])
        check_guesses(guesses, operators := read_vocabulary(entries), max_size)

        demands = Demands(
            read_costs(params["costs"], operators),
            read_tolerance(params["tolerance"]),
            read_trends(params["monotonic"], data.names),
        )
        if demands.tolerance:
            check_attainable(
                demands.tolerance, demands.trends, data.columns, data.target, data.names
            )
        recipe = Recipe(
            operators=entries,
            max_size=max_size,
            loss=loss.name,
            strategy=strategy,
            islands=settings.read_islands(params["islands"], params["n_jobs"], islands_so_far),
            held_out=validation if isinstance(validation, float) else None,
            fingerprint=fingerprint(loss, data.target),
            guesses=texts,
            demands=demands,
        )
        given = validation if isinstance(validation, Data) else None
        return cls(data, given, recipe, loss, params["backend"])

    def check_unchanged(self) -> None:
        for data in filter(None, (self.data, self.validation)):
            data.check_unchanged()

    @np.errstate(all="ignore")
    def set_up(self, seed: int) -> Setup:
        recipe, rng = self.recipe, np.random.default_rng(seed)
        training, held = self.data, self.validation
        box = training.objective(self.loss).box if recipe.held_out else None
        if recipe.held_out:
            training, held = hold_out(training, recipe.held_out, rng)
        objective = training.canonical().objective(self.loss)
        evaluator = evaluator_named(self.backend)
        problem = Problem.of(
            objective, recipe.operators, recipe.max_size, evaluator, rng, recipe.demands, box
        )
        guesses = parse_guesses(recipe.guesses, training.names, problem.operators)
        fitted = [fitted_guesses(guess, problem, rng) for guess in guesses]
        validation = held.objective(self.loss) if held else None
        return Setup(probed_inside_if_needed(fitted, problem), validation, fitted)
