"""Checks on the `Regressor`'s arguments. They run when a search starts."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from genomial.core.checks import check_choice, check_count, check_limit
from genomial.core.classic.koza import Koza
from genomial.core.classic.multigene import Multigene
from genomial.core.classic.nsga2 import NSGA2
from genomial.core.guided.strategy import Guided
from genomial.core.language.vocabulary import in_order, read_vocabulary
from genomial.core.search.strategy import AnyStrategy

DEFAULT_OPERATORS = (
    *("add", "sub", "mul", "div", "neg", "square", "cube", "sqrt"),
    *("pow", "exp", "log", "sin", "cos", "tanh", "asin"),
)
MOST_ISLANDS = 256
ISLANDS_FOR_WORKERS = 4  # fixed, so that the result does not depend on the machine

_STRATEGIES: dict[str, type[AnyStrategy]] = {
    "guided": Guided,
    "koza": Koza,
    "nsga2": NSGA2,
    "multigene": Multigene,
}


def read_operators(operators: object) -> tuple[str, ...]:
    if operators is None:
        operators = DEFAULT_OPERATORS
    if isinstance(operators, str) or not isinstance(operators, Collection):
        raise TypeError(f"operators must be a list such as ['div', 'sin'], not {operators!r}.")
    for entry in operators:
        if not isinstance(entry, str):
            raise TypeError(
                f"operators must hold names, or definitions such as 'soft(z) = log(1 + exp(z))', "
                f"not {entry!r:.60}."
            )
    read_vocabulary(entries := in_order(map(str, operators)))
    return entries


def read_strategy(strategy: object) -> AnyStrategy:
    if isinstance(strategy, Guided | Koza | NSGA2 | Multigene):
        return strategy
    return _STRATEGIES[check_choice(strategy, "strategy", _STRATEGIES)]()


def name_of(strategy: AnyStrategy) -> str:
    return next(name for name, kind in _STRATEGIES.items() if isinstance(strategy, kind))


def read_n_jobs(n_jobs: object) -> int:
    """As in joblib, -1 is one worker for each core and -2 is one fewer."""
    if n_jobs is None:
        return 1
    if not (count := check_count(n_jobs, "n_jobs", -MOST_ISLANDS)):
        raise ValueError("n_jobs cannot be 0. Give a number of workers, or -1 for all cores.")
    return count


def read_islands(islands: object, n_jobs: object = None, so_far: int = 1) -> int:
    """Left open, a search keeps the islands that it has."""
    if islands is not None:
        return check_count(islands, "islands", 1, MOST_ISLANDS)
    return ISLANDS_FOR_WORKERS if so_far == 1 and read_n_jobs(n_jobs) != 1 else so_far


def read_max_size(max_size: object, strategy: AnyStrategy) -> int:
    if max_size is None:
        return strategy.default_max_size
    return check_count(max_size, "max_size", 1, strategy.largest_max_size)


def read_time_limit(time_limit: object) -> float | None:
    return None if time_limit is None else check_limit(time_limit, "time_limit", " seconds")


def read_seed(random_state: object) -> int:
    """The seed of a whole search. NumPy's global random state is never used."""
    if random_state is None:
        random_state = np.random.default_rng()
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(8), "little")
    return check_count(random_state, "random_state", 0)
