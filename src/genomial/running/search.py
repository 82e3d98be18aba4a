"""A search in progress: where it stands, and the rows needed to step it and to finish it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from genomial.core.evaluation.objective import Objective
from genomial.core.language.program import Program
from genomial.core.search.calibration import Calibration, calibrate
from genomial.core.search.finishing import likely_choice, refit
from genomial.core.search.measuring import error_on, measure
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.core.search.strategy import State
from genomial.models.front import Front
from genomial.models.library import Library
from genomial.models.model import Model
from genomial.running.guesses import check_fitted
from genomial.running.islands import rng_for
from genomial.running.results import front_of, library_of
from genomial.running.standing import Era, Recipe, Record, Standing, summarise, worth_keeping
from genomial.running.task import Setup, Task


class Search:
    """Its only lasting change is a new `standing`, so an interruption cannot leave it torn."""

    standing: Standing

    def __init__(self, task: Task, seed: int) -> None:
        """Use `begin` or `resume`."""
        self.task, self._seed = task, seed
        self._validated: dict[Program, float] = {}
        self._checked: tuple[Program | None, bool] = None, False
        self._finished: tuple[Standing, Front] | None = None
        self._calibrated: tuple[Model, Calibration] | None = None
        self._stocked: tuple[Standing, Library] | None = None

    @classmethod
    @np.errstate(all="ignore")
    def begin(
        cls, task: Task, seed: int, history: tuple[Record, ...] = (), eras: tuple[Era, ...] = ()
    ) -> Search:
        """A search that starts from the formulas of `eras`, scored on its own rows."""
        search, recipe, data = cls(task, seed), task.recipe, task.data
        problem = search.problem
        guesses = [problem.adopt(each, era.origins) for era in eras for each in era.programs]
        check_fitted(search._setup.guesses, problem, is_new=not eras)
        guesses += [each for versions in search._setup.guesses for each in versions]
        states = tuple(
            recipe.strategy.start(problem, rng_for(seed, island, 0), guesses)
            for island in range(recipe.islands)
        )
        eras = tuple(replace(era, programs=tuple(map(problem.spelt, era.programs))) for era in eras)
        past = len(history), history, worth_keeping(eras)
        search.standing = Standing(
            data.names, data.is_named, recipe, seed, problem.origins, *past, states
        )
        return search

    @classmethod
    def resume(cls, task: Task, standing: Standing) -> Search:
        """Go on exactly. The task must have the standing's rows and recipe."""
        search = cls(task, standing.seed)
        if search.problem.origins != standing.origins:  # only an edited file can do this
            return cls.begin(task, standing.seed, standing.history, standing.legacy())
        search.standing = standing
        return search

    @property
    def problem(self) -> Problem:
        return self._setup.problem

    @property
    def validation(self) -> Objective | None:
        return self._setup.validation

    @property
    def digest(self) -> str:
        return self.task.data.digest

    @property
    def validation_digest(self) -> str | None:
        return self.task.validation.digest if self.task.validation else None

    @np.errstate(all="ignore")
    def advance(self, states: tuple[State, ...]) -> None:
        """Take the islands' next states, and record the generation."""
        moved = replace(self.standing, states=states)
        front = moved.state.front
        programs, errors = [each.program for each in front], [each.error for each in front]
        if self.validation:
            errors = self._validation_errors(self.validation, programs)
        manner = moved.recipe.strategy.manner
        place = likely_choice(moved.state, errors, self.problem, manner, self.validation)
        chosen, statistics = (front[place].size, errors[place]), summarise(moved.state)
        changes = self.standing.changes_to(moved.state)
        record = Record(len(moved.history) + 1, front[-1].error, *chosen, statistics, changes)
        self.standing = replace(moved, history=(*moved.history, record))

    def front(self, standing: Standing | None = None) -> Front:
        """The present standing, or an earlier one, finished. It is worked out once."""
        standing, finished = standing or self.standing, self._finished
        if finished is None or finished[0] is not standing:
            self.task.check_unchanged()
            self._finished = finished = standing, front_of(standing, self.problem, self.validation)
        return finished[1]

    def calibration(self, model: Model) -> Calibration:
        """For the intervals of one of its models. The last is remembered."""
        if self._calibrated is None or self._calibrated[0] is not model:
            self.task.check_unchanged()
            self._calibrated = model, calibrate(model.program, self.problem, self.validation)
        return self._calibrated[1]

    def stored(self, front: Front) -> Stored:
        calibration = self.calibration(front.chosen)
        return Stored(self.standing, self.digest, self.validation_digest, front, calibration)

    def library(self) -> Library:
        """The front and the other formulas that it holds, measured on first use."""
        standing, stocked = self.standing, self._stocked
        if stocked is None or stocked[0] is not standing:
            self.task.check_unchanged()
            self._stocked = stocked = (
                standing,
                library_of(standing, self.front(), self.problem, self.validation),
            )
        return stocked[1]

    def named_rows(self) -> dict[str, Objective]:
        """The rows that it trains on, with their repeats if it can, and those that validate."""
        self.task.check_unchanged()
        whole = self.task.data.objective(self.problem.objective.loss)
        rows = {"training": self.problem.objective if self.task.recipe.held_out else whole}
        return rows | ({"validation": self.validation} if self.validation else {})

    def is_exact(self) -> bool:
        """Whether the last formula, which fits the sample exactly, fits every row exactly too."""
        program, problem = self.standing.state.front[-1].program, self.problem
        if self._checked[0] != program:
            sample = problem.sample(MOST_SAMPLED).tempered(program)
            error = measure(refit([program], sample, problem)[0], problem)[0].error
            self._checked = program, error <= problem.objective.exact_error
        return self._checked[1]

    def __getstate__(self) -> dict[str, Any]:
        """The problem is built again where it is needed, with the backend that works there."""
        return {name: value for name, value in vars(self).items() if name != "_setup"}

    @cached_property
    def _setup(self) -> Setup:
        return self.task.set_up(self._seed)

    def _validation_errors(self, rows: Objective, programs: Sequence[Program]) -> list[float]:
        """Most of a front lasts from one generation to the next, so its errors are remembered."""
        known, problem = self._validated, self.problem
        self._validated = {
            p: known[p] if p in known else error_on(rows, problem.over_table(p), problem.evaluator)
            for p in programs
        }
        return [self._validated[program] for program in programs]


@dataclass(frozen=True, eq=False)
class Stored:
    """A search without its rows, as a file holds it. Digests tell those rows when they return.

    `kept` has the library's models with their R². A checkpoint spares itself the work of those.
    """

    standing: Standing
    digest: str
    validation_digest: str | None
    finished: Front
    calibrated: Calibration
    kept: tuple[tuple[Model, float], ...] = ()

    def front(self) -> Front:
        return self.finished

    def calibration(self, model: Model) -> Calibration:
        return self.calibrated

    def stored(self, front: Front) -> Stored:
        return self

    def library(self) -> Library:
        return Library.of(self.finished, self.kept)

    def named_rows(self) -> dict[str, Objective]:
        return {}

    def is_for(self, digest: str, recipe: Recipe) -> bool:
        return (self.digest, self.standing.recipe) == (digest, recipe)


def continued(earlier: Search | Stored, task: Task) -> Search:
    """Exactly, on the same rows and recipe; and else from the earlier formulas."""
    standing = earlier.standing
    if isinstance(earlier, Search) and earlier.task == task:
        return earlier
    if standing.recipe == task.recipe and earlier.digest == task.data.digest:
        return Search.resume(task, standing)
    return Search.begin(task, standing.seed, standing.history, standing.legacy())
