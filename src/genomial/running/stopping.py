"""The rules that end a call. Only the time limit reads the clock."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Literal

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.program import Program
from genomial.core.search.finishing import REFIT, error_on
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.running.search import Search

StopReason = Literal[
    "exact", "generations", "time_limit", "stagnation", "validation", "budget", "interrupted"
]

BUDGET = 120  # generations, when the user sets no limit; a sample bounds what each one costs
PATIENCE = 50  # generations without progress, when the user sets no limit or gives validation rows
_PROGRESS = 2e-3  # the least change in error that counts, as a share of it
_POLISHING = 6  # generations that an exact fit gets to become shorter
# It gets one more for each node past a count. Parameters weigh more: with many, anything fits.
_PLAINLY_SHORT, _NODES_PER_PARAMETER = 20, 3
_RETIMING = 1.5  # finishing is timed anew whenever the front's formulas have grown this much
_SNAPPING = 4  # about as much work as finishing this many more formulas
_MEASURING = 1.5  # finishing's other work on a formula, in passes that only take its error


@dataclass(frozen=True)
class Limits:
    """Checked limits on one call. None is no limit."""

    generations: int | None
    seconds: float | None
    stagnation: int | Literal["auto"] | None


class StopRules:
    """The rules of one call, which began when `perf_counter` read `began`."""

    def __init__(self, search: Search, limits: Limits, began: float) -> None:
        self._search, self._limits = search, limits
        self._has_budget = limits.generations is None and limits.seconds is None
        self._patience = limits.stagnation
        if self._patience == "auto":
            self._patience = PATIENCE if self._has_budget or search.validation else None
        self._deadline = (
            None if limits.seconds is None else _Deadline(search, began, limits.seconds)
        )
        self._first = self._progressed = len(search.history)
        self._size, self._error = 0, inf

    def reason(self) -> StopReason | None:
        """Why the call should end now, if it should. Ask once before each generation."""
        search = self._search
        done = len(search.history) - self._first
        if self._is_exact():
            return "exact"
        if done == self._limits.generations:
            return "generations"
        if done and self._idle_generations() == self._patience:
            return "validation" if search.validation else "stagnation"
        if self._has_budget and done == BUDGET:
            return "budget"
        if self._deadline and self._deadline.is_near():
            return "time_limit"
        return None

    def _is_exact(self) -> bool:
        search = self._search
        rounding = search.problem.objective.exact_error
        best = search.state.front[-1].program
        doubt = len(best) + _NODES_PER_PARAMETER * len(best.parameters) - _PLAINLY_SHORT
        patience = _POLISHING + max(0, doubt)
        recent = search.history[max(search.born, len(search.history) - patience) :]
        if len(recent) < patience or any(record["error"] > rounding for record in recent):
            return False
        return recent[0]["chosen_size"] == recent[-1]["chosen_size"] and search.is_exact()

    def _idle_generations(self) -> int:
        record = self._search.history[-1]
        size, error = record["chosen_size"], record["chosen_error"]
        improved = error < self._error * (1 - _PROGRESS)
        # The search's own estimate rises when its sample grows or a shorter formula takes over.
        moved = size != self._size or error > self._error * (1 + _PROGRESS)
        if improved or (moved and not self._search.validation):
            self._size, self._error, self._progressed = size, error, record["generation"]
        return record["generation"] - self._progressed


class _Deadline:
    """Ends the search while there is still time to finish it."""

    def __init__(self, search: Search, began: float, seconds: float) -> None:
        self._search, self._began, self._seconds = search, began, seconds
        self._timed_nodes, self._seconds_per_node = 0, 0.0
        self._last_end = inf

    def is_near(self) -> bool:
        """Whether stopping now lands nearer the limit than one more generation would."""
        front = self._search.state.front
        middle = front[len(front) // 2]
        if middle.size >= _RETIMING * self._timed_nodes:
            self._timed_nodes = middle.size
            self._seconds_per_node = self._time_finishing(middle.program) / _work(middle.size)
        work = sum(_work(formula.size) for formula in front) + _SNAPPING * _work(middle.size)
        finishing = self._seconds_per_node * work
        end = perf_counter() - self._began + finishing
        growth, self._last_end = max(0, end - self._last_end), end
        return end + growth / 2 > self._seconds

    def _time_finishing(self, program: Program) -> float:
        """Time the two passes that finishing makes over the rows, for one formula."""
        problem = self._search.problem
        sample = problem.sample(MOST_SAMPLED)
        start = perf_counter()
        problem.evaluator.normal_equations(Batch.of([program]), sample, np.ones(1))
        fitted = perf_counter()
        error_on(problem.objective, problem.over_table(program), problem.evaluator)
        return (REFIT.iterations + 1) * (fitted - start) + _MEASURING * (perf_counter() - fitted)


def _work(size: int) -> int:
    """In nodes. Residuals and sums cost about as much as 12, whatever the formula."""
    return size + 12
