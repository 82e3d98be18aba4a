"""A search in progress: a strategy's state, and what is needed to step it and to finish it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from genomial.core.evaluation.losses import LOSSES
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.core.language.program import Program
from genomial.core.search.choice import choose, choose_most_accurate
from genomial.core.search.finishing import error_on, finish, measure, refit
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.core.search.strategy import State, Strategy
from genomial.inputs.training import Data, hold_out
from genomial.models.front import Front
from genomial.models.model import fitted_models
from genomial.running.backends import evaluator_named
from genomial.warning import warn

if TYPE_CHECKING:
    from numpy.random import Generator

_ISLAND = 0


@dataclass(frozen=True)
class Task:
    """The checked arguments that say what is searched for. A search belongs to one task."""

    data: Data
    validation: Data | float | None
    operators: tuple[str, ...]
    max_size: int
    loss: str
    strategy: Strategy[Any]
    backend: str


class Record(TypedDict):
    """One generation's entry in the history.

    Attributes:
        generation: Counted from 1.
        error: The lowest on the front, as the search estimates it for unseen rows.
        chosen_size: Of the formula that would be chosen now.
        chosen_error: That formula's error: on the validation rows if any, and else as `error`.
    """

    generation: int
    error: float
    chosen_size: int
    chosen_error: float


class Search:
    """A search that goes on from `earlier` keeps its history, and starts from its front."""

    def __init__(self, task: Task, seed: int, earlier: Search | None = None) -> None:
        self.task, self.seed = task, seed
        self.history: list[Record] = list(earlier.history) if earlier else []
        rng = self._rng(0)
        training, held = task.data, task.validation
        if isinstance(held, float):
            training, held = hold_out(training, held, rng)
        loss, evaluator = LOSSES[task.loss], evaluator_named(task.backend)
        self.validation = None if held is None else held.objective(loss)
        objective = training.objective(loss)
        self.problem = Problem.of(objective, task.operators, task.max_size, evaluator, rng)
        guesses = (
            [self.problem.adopt(f.program, earlier.problem) for f in earlier.state.front]
            if earlier
            else []
        )
        self.state: State = task.strategy.start(self.problem, rng, guesses)
        self.born = len(self.history)
        self._validated: dict[Program, float] = {}
        self._checked: tuple[Program | None, bool] = None, False
        self._finished: tuple[State, Front] | None = None

    def step(self) -> None:
        generation = len(self.history) + 1
        state = self.task.strategy.step(self.state, self.problem, self._rng(generation))
        programs = [each.program for each in state.front]
        errors = [each.error for each in state.front]
        if self.validation:
            errors = self._validation_errors(self.validation, programs)
            place = choose_most_accurate(programs, errors, self.validation)
        else:
            place = choose(programs, errors, self.problem.objective)
        record = Record(
            generation=generation,
            error=state.front[-1].error,
            chosen_size=state.front[place].size,
            chosen_error=errors[place],
        )
        self.state = state
        self.history.append(record)

    def front(self) -> Front:
        """The present state, finished. It is worked out once for each state."""
        if self._finished is None or self._finished[0] is not self.state:
            self._finished = self.state, self._finish()
        return self._finished[1]

    def is_exact(self) -> bool:
        """Whether the last formula, which fits the sample exactly, fits every row exactly too."""
        program = self.state.front[-1].program
        if self._checked[0] != program:
            sample = self.problem.sample(MOST_SAMPLED).tempered(program)
            error = measure(refit([program], sample, self.problem)[0], self.problem)[0].error
            self._checked = program, error <= self.problem.objective.exact_error
        return self._checked[1]

    def _finish(self) -> Front:
        if self.validation and isinstance(self.task.validation, Data):
            self._warn_of_veto(self.validation)
        formulas, chosen = finish(self.state, self.problem, self.validation)
        models = fitted_models(formulas, self.task.data.names, self.problem)
        return Front(models, models[formulas.index(chosen)])

    def _warn_of_veto(self, rows: Objective) -> None:
        """One validation row can rule out the formula that the training rows favour."""
        programs = [self.problem.over_table(each.program) for each in self.state.front]
        errors = [each.error for each in self.state.front]
        favourite = programs[choose(programs, errors, self.problem.objective)]
        if (undefined := ~np.isfinite(values_of(favourite, rows.columns))).any():
            warn(
                f"validation has a point in row {undefined.argmax()} where the best formula on the "
                "training rows is undefined, so another was chosen. If that row is wrong, drop it."
            )

    def _validation_errors(self, rows: Objective, programs: list[Program]) -> list[float]:
        """Most of a front lasts from one generation to the next, so its errors are remembered."""
        known, problem = self._validated, self.problem
        self._validated = {
            p: known[p] if p in known else error_on(rows, problem.over_table(p), problem.evaluator)
            for p in programs
        }
        return [self._validated[program] for program in programs]

    def _rng(self, generation: int) -> Generator:
        return np.random.default_rng([self.seed, _ISLAND, generation])
