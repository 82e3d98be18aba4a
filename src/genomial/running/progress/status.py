"""A search at one moment, as text that any display can lay out."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple, Protocol

import numpy as np

from genomial.core.language.program import Program
from genomial.core.search.strategy import Found
from genomial.running.search import Search
from genomial_codegen.export.formula import Formula, printable

_DIGITS = 4


class Point(NamedTuple):
    size: int
    error: float
    program: Program


class Row(NamedTuple):
    is_chosen: bool
    size: int
    error: float
    formula: str


@dataclass(frozen=True)
class Status:
    """It shows the search's own estimates, since finishing a front takes a pass over all rows.

    Attributes:
        seconds: Since the call began.
        share: How much of the call's nearest limit is used, from 0 to 1.
    """

    search: Search
    seconds: float
    share: float

    @cached_property
    def front(self) -> list[Point]:
        """The search ranks by complexity, so some of its front are beaten in size and in error."""
        kept: list[Point] = []
        for formula in reversed(self.search.standing.state.front):
            if (size := self._size(formula)) < (kept[-1].size if kept else inf):
                kept.append(Point(size, formula.error, formula.program))
        return kept[::-1]

    @property
    def error_name(self) -> str:
        return self.search.problem.objective.loss.error_name

    def headline(self, news: str | None = None) -> str:
        best, generation = self.front[-1], len(self.search.standing.history)
        news = news or f"best {self.error_name} about {best.error:.4g} at size {best.size}"
        return f"{self.seconds:6.1f} s  generation {generation:<5} {printable(news)}"

    def rows(self, most: int) -> list[Row]:
        """Formulas from all along the front. The one that would be chosen now is among them."""
        front, standing = self.front, self.search.standing
        nodes = standing.history[-1].chosen_size
        size = max(self._size(each) for each in standing.state.front if each.size == nodes)
        chosen = max(bisect_right([point.size for point in front], size) - 1, 0)
        places = np.linspace(len(front) - 1, 0, min(most, len(front))).round().astype(int)[::-1]
        places[abs(places - chosen).argmin()] = chosen
        return [Row(k == chosen, *front[k][:2], self._text(front[k].program)) for k in places]

    def _size(self, formula: Found) -> int:
        """As a model counts it: with any costs."""
        problem = self.search.problem
        return problem.size(formula.program) + problem.demands.surcharge(formula.program)

    def _text(self, program: Program) -> str:
        program = self.search.problem.over_table(program.rounded(_DIGITS))
        return printable(Formula(program, self.search.standing.names, None, None).text())


class Display(Protocol):
    """Somewhere to show a status, at most once in `interval` seconds."""

    interval: float

    def show(self, status: Status) -> None: ...

    def end(self, status: Status, news: str) -> None:
        """Leave what should stay in view after the call."""
