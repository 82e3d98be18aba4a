"""When progress is shown, and where."""

from __future__ import annotations

import sys
from math import inf
from time import perf_counter

from genomial.running.progress.notebook import Notebook, is_in_notebook
from genomial.running.progress.status import Display, Status
from genomial.running.progress.streams import Lines, Terminal, can_redraw
from genomial.running.search import Search

_PATIENCE = 70  # a slow display waits this many times as long as it took, which bounds its cost


class Reporter:
    """The progress of one call, which began when `perf_counter` read `began`.

    `generations` holds where the count starts and where it ends, and `seconds` is the time limit.
    """

    def __init__(
        self, search: Search, began: float, generations: tuple[int, float], seconds: float | None
    ) -> None:
        self._search, self._began, self._generations = search, began, generations
        self._seconds, self._next_time = seconds or inf, began
        self._display = _fitting_display()

    def update(self) -> None:
        if (start := perf_counter()) >= self._next_time:
            self._display.show(self._status())
            taken = perf_counter() - start
            self._next_time = start + max(self._display.interval, _PATIENCE * taken)

    def end(self, news: str) -> None:
        self._display.end(self._status(), news)

    def _status(self) -> Status:
        seconds, (first, last) = perf_counter() - self._began, self._generations
        done = (len(self._search.standing.history) - first) / max(last - first, 1)
        return Status(self._search, seconds, min(max(done, seconds / self._seconds), 1.0))


def _fitting_display() -> Display:
    if is_in_notebook():
        return Notebook()
    return Terminal(sys.stderr) if sys.stderr and can_redraw(sys.stderr) else Lines(sys.stderr)
