"""Stepping a search's islands, here or on joblib's workers.

Workers run ahead for a slice of time, and bring back every state that they passed. The run loop
takes those one generation at a time, so neither the workers nor the clock can affect a result.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from importlib import import_module
from itertools import count
from math import ceil, inf
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from genomial.core.search.problem import Problem
from genomial.core.search.strategy import AnyStrategy, State
from genomial.running.standing import Standing

MIGRATION_PERIOD = 20  # generations
_SLICE_SECONDS = 1.0


class Horizon(NamedTuple):
    """How far workers may run ahead.

    Attributes:
        generation: The last that can be needed.
        deadline: When the call is to end, by `perf_counter`.
        seconds: How long the run loop may be kept waiting.
    """

    generation: float = inf
    deadline: float = inf
    seconds: float = _SLICE_SECONDS


class _Island(NamedTuple):
    """What a worker needs besides a state."""

    problem: Problem
    strategy: AnyStrategy
    seed: int
    number: int

    def step(self, state: State, generation: int, neighbour: State | None) -> State:
        if neighbour is not None:
            migrants = [formula.program for formula in neighbour.front]
            state = self.strategy.welcome(state, migrants, self.problem)
        rng = rng_for(self.seed, self.number, generation)
        stepped: State = self.strategy.step(state, self.problem, rng)
        return stepped


def rng_for(seed: int, island: int, generation: int) -> np.random.Generator:
    return np.random.default_rng([seed, island, generation])


def require_joblib() -> Any:
    try:
        return import_module("joblib")
    except ImportError:
        raise ImportError(
            "n_jobs needs joblib. Install genomial's `parallel` extra, or leave n_jobs unset."
        ) from None


def generations(
    standing: Standing, problem: Problem, n_jobs: int, horizon: Horizon
) -> Generator[tuple[State, ...], None, None]:
    """The islands' states in each further generation. Close it to release the workers."""
    states, done = standing.states, len(standing.history)
    strategy, seed = standing.recipe.strategy, standing.seed
    islands = [_Island(problem, strategy, seed, number) for number in range(len(states))]
    if n_jobs != 1 and len(islands) > 1:
        yield from _in_parallel(islands, states, done, n_jobs, horizon)
    else:
        for generation in count(done + 1):
            neighbours = _neighbours(states, generation - 1)
            steps = zip(islands, states, neighbours)
            yield (states := tuple(each.step(state, generation, n) for each, state, n in steps))


def _neighbours(states: Sequence[State], done: int) -> list[State | None]:
    """Now and then each island takes in the front of the one before it, in a ring."""
    is_due = len(states) > 1 and done and done % MIGRATION_PERIOD == 0
    return [states[number - 1] if is_due else None for number in range(len(states))]


def _in_parallel(
    islands: list[_Island], states: tuple[State, ...], done: int, n_jobs: int, horizon: Horizon
) -> Iterator[tuple[State, ...]]:
    joblib = require_joblib()
    workers = max(2, min(joblib.effective_n_jobs(n_jobs), len(islands)))
    ahead: list[list[State]] = [[] for _ in islands]
    with joblib.Parallel(n_jobs=workers, batch_size=1) as parallel:
        while True:
            migration = done - done % MIGRATION_PERIOD + MIGRATION_PERIOD
            last = int(min(migration, max(horizon.generation, done + 1)))
            behind = [k for k, queue in enumerate(ahead) if done + len(queue) < last]
            seconds = min(horizon.seconds, (horizon.deadline - perf_counter()) / 2)
            seconds /= ceil(len(behind) / workers)
            neighbours = _neighbours(states, done)
            trips = (
                joblib.delayed(_run_ahead)(
                    islands[k],
                    ahead[k][-1] if ahead[k] else states[k],
                    None if ahead[k] else neighbours[k],
                    range(done + len(ahead[k]) + 1, last + 1),
                    seconds,
                )
                for k in behind
            )
            for k, passed in zip(behind, parallel(list(trips))):
                ahead[k] += passed
            while all(ahead):
                done += 1
                yield (states := tuple(queue.pop(0) for queue in ahead))


def _run_ahead(
    island: _Island, state: State, neighbour: State | None, numbers: range, seconds: float
) -> list[State]:
    """At least one generation, and more while the time lasts."""
    end, passed = perf_counter() + seconds, []
    for generation in numbers:
        passed.append(state := island.step(state, generation, neighbour))
        neighbour = None
        if perf_counter() >= end:
            break
    return passed
