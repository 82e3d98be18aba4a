"""The rules that end a call. Only the time limit reads the clock."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, Literal

import numpy as np

from genomial.core.checks import check_count
from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.program import Program
from genomial.core.search.finishing import REFIT, through_last_stage
from genomial.core.search.measuring import error_on
from genomial.core.search.sampling import MOST_SAMPLED
from genomial.inputs.settings import read_time_limit
from genomial.running.search import Search

StopReason = Literal[
    "exact",
    "generations",
    "time_limit",
    "stagnation",
    "validation",
    "budget",
    "callback",
    "interrupted",
    "merged",
]

BUDGET = 160  # generations, when the user sets no limit; a sample bounds what each one costs
PATIENCE = 50  # generations without progress, when the user sets no limit or gives validation rows
_PROGRESS = 2e-3  # the least change in error that counts, as a share of it
_POLISHING = 5  # generations that an exact fit gets to become shorter
# A long one gets more, above all if it has many parameters: with enough, anything fits.
_PER_PARAMETER, _PLAINLY_SHORT = 3, 10
_RETIMING = 1.5  # finishing is timed anew whenever the front's formulas have grown this much
_SNAPPING = 4  # about as much work as finishing this many more formulas
_MEASURING = 1.5  # finishing's other work on a formula, in passes that only take its error


@dataclass(frozen=True)
class Limits:
    """Checked limits on one call. None is no limit."""

    generations: int | None
    seconds: float | None
    stagnation: int | Literal["auto"] | None

    @classmethod
    def read(cls, generations: object, time_limit: object, stagnation: Any) -> Limits:
        if isinstance(stagnation, str) and stagnation != "auto":
            raise ValueError(
                f"stagnation_limit must be a count, 'auto' or None, not {stagnation!r}."
            )
        if stagnation is not None and stagnation != "auto":
            stagnation = check_count(stagnation, "stagnation_limit", 1)
        count = None if generations is None else check_count(generations, "generations", 0)
        return cls(count, read_time_limit(time_limit), stagnation)


class StopRules:
    """The rules of one call, which began when `perf_counter` read `began`.

    Generations count from `first`, so a resumed run ends where an unbroken one would have.
    """

    def __init__(self, search: Search, limits: Limits, began: float, first: int) -> None:
        self._search = search
        self._has_budget = limits.generations is None and limits.seconds is None
        most = BUDGET if self._has_budget else limits.generations
        self.last_generation = inf if most is None else first + most
        patience = limits.stagnation
        if patience == "auto":
            patience = PATIENCE if self._has_budget or search.validation else None
        self._patience = inf if patience is None else patience
        self._deadline = (
            None if limits.seconds is None else _Deadline(search, began, limits.seconds)
        )
        self._seen = self._progressed = first
        self._size, self._error = 0, inf

    def reason(self) -> StopReason | None:
        """Why the call should end now, if it should. Ask once before each generation."""
        is_last = len(self._search.standing.history) >= self.last_generation
        if self._is_exact():
            return "exact"
        if is_last and not self._has_budget:
            return "generations"
        if self._idle_generations() >= self._patience:
            return "validation" if self._search.validation else "stagnation"
        if is_last:
            return "budget"
        if self._deadline and self._deadline.is_near():
            return "time_limit"
        return None

    def _is_exact(self) -> bool:
        search, standing = self._search, self._search.standing
        rounding = search.problem.objective.exact_error
        best = standing.state.front[-1].program
        bulk = len(best) // 2 + _PER_PARAMETER * len(best.parameters)
        patience = max(_POLISHING, bulk - _PLAINLY_SHORT)
        recent = standing.history[max(standing.born, len(standing.history) - patience) :]
        if len(recent) < patience or any(record.error > rounding for record in recent):
            return False
        return recent[0].chosen_size == recent[-1].chosen_size and search.is_exact()

    def _idle_generations(self) -> int:
        for generation, _, size, error, *_ in self._search.standing.history[self._seen :]:
            self._seen = generation
            improved = error < self._error * (1 - _PROGRESS)
            # The search's own estimate rises when its sample grows or a shorter formula takes over.
            moved = size != self._size or error > self._error * (1 + _PROGRESS)
            if improved or (moved and not self._search.validation):
                self._size, self._error, self._progressed = size, error, self._seen
        return self._seen - self._progressed


class _Deadline:
    """Ends the search while there is still time to finish it."""

    def __init__(self, search: Search, began: float, seconds: float) -> None:
        self._search, self._began, self._seconds = search, began, seconds
        self._timed_nodes, self._seconds_per_node = 0, 0.0
        self._last_end = inf

    def is_near(self) -> bool:
        """Whether stopping now lands nearer the limit than one more generation would."""
        front = self._search.standing.state.front
        middle = front[len(front) // 2]
        if middle.size >= _RETIMING * self._timed_nodes:
            self._timed_nodes = middle.size
            # On a busy machine one timing can be far too long, which would end the call early.
            seconds = min(self._time_finishing(middle.program) for _ in range(2))
            self._seconds_per_node = seconds / _work(middle.size)
        work = sum(_work(formula.size) for formula in front) + _SNAPPING * _work(middle.size)
        finishing = self._seconds_per_node * work
        end = perf_counter() - self._began + finishing
        growth, self._last_end = max(0, end - self._last_end), end
        return end + growth / 2 > self._seconds

    def _time_finishing(self, program: Program) -> float:
        """Time the passes that finishing makes over the rows, for one formula."""
        problem = self._search.problem
        sample = problem.sample(MOST_SAMPLED)
        start = perf_counter()
        problem.evaluator.normal_equations(Batch.of([program]), sample, np.ones(1))
        fitted = perf_counter()
        error_on(problem.objective, problem.over_table(program), problem.evaluator)
        measured = perf_counter()
        through_last_stage([program], [inf], problem)
        staging = perf_counter() - measured
        return (
            (REFIT.iterations + 1) * (fitted - start) + _MEASURING * (measured - fitted) + staging
        )


def _work(size: int) -> int:
    """In nodes. Residuals and sums cost about as much as 12, whatever the formula."""
    return size + 12
