"""Progress lines on standard error, for `verbose=True`."""

from __future__ import annotations

import sys
from time import perf_counter

from genomial.running.search import Search

_SECONDS_BETWEEN_LINES = 0.5


class Progress:
    def __init__(self, search: Search, began: float) -> None:
        self._search, self._began, self._next_line = search, began, began

    def update(self) -> None:
        if perf_counter() >= self._next_line:
            self._next_line = perf_counter() + _SECONDS_BETWEEN_LINES
            best = self._search.standing.state.front[-1]
            error_name = self._search.problem.objective.loss.error_name
            self._say(f"best {error_name} about {best.error:.4g} at size {best.size}")

    def close(self, reason: str) -> None:
        self._say(f"stopped ({reason}) and chose {self._search.front().chosen}")

    def _say(self, news: str) -> None:
        seconds, generation = perf_counter() - self._began, len(self._search.standing.history)
        print(f"{seconds:6.1f} s  generation {generation:<5} {news}", file=sys.stderr, flush=True)
