"""Everything that decides what a search does next, apart from its rows. It is plain frozen data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from genomial.core.language.program import Program
from genomial.core.search.demands import Demands
from genomial.core.search.pareto import pareto_front
from genomial.core.search.pooling import pooled
from genomial.core.search.problem import Origins
from genomial.core.search.strategy import AnyStrategy, State

Outline: TypeAlias = dict[int, float]  # a front's errors by size
Changes: TypeAlias = tuple[tuple[int, float | None], ...]

_STATISTICS = [f"{of}_{what}" for of in ("error", "size") for what in ("mean", "std", "min", "max")]
_RECENT_ERAS, _RICHEST_ERAS = 4, 4


@dataclass(frozen=True)
class Recipe:
    """The checked settings that a search's states depend on.

    `held_out` is a share of the rows, and `fingerprint` stands for a loss that is a function.
    """

    operators: tuple[str, ...]
    max_size: int
    loss: str
    strategy: AnyStrategy
    islands: int
    held_out: float | None
    fingerprint: float
    guesses: tuple[str, ...]
    demands: Demands


class Record(NamedTuple):
    """One generation's entry in the history.

    Attributes:
        generation: Counted from 1.
        error: The lowest on the front, as the search estimates it for unseen rows.
        chosen_size: Of the formula that would be chosen now.
        chosen_error: That formula's error: on the validation rows if any, and else as `error`.
        statistics: Of a population, if the strategy has one. See `summarise`.
        changes: Each size whose error on the front changed: to what, or to None if it left.
    """

    generation: int
    error: float
    chosen_size: int
    chosen_error: float
    statistics: tuple[float, ...]
    changes: Changes

    def as_dict(self) -> dict[str, float]:
        return dict(zip((*self._fields[:4], *_STATISTICS), (*self[:4], *self.statistics)))


@dataclass(frozen=True)
class Era:
    """The front that some generations on one table left behind, and that table's shifted inputs."""

    generations: int
    origins: Origins
    programs: tuple[Program, ...]


@dataclass(frozen=True, eq=False)
class Standing:
    """Where a search stands.

    Attributes:
        names: The inputs' names.
        is_named: Whether those are the user's own.
        recipe: Its settings.
        seed: Of all its random numbers.
        origins: Its problem's shifted inputs.
        born: The generations that had passed when it last got other rows or settings.
        history: A record for each generation, those included.
        eras: Fronts from those earlier times. The latest are last.
        states: One for each island.
    """

    names: tuple[str, ...]
    is_named: bool
    recipe: Recipe
    seed: int
    origins: Origins
    born: int
    history: tuple[Record, ...]
    eras: tuple[Era, ...]
    states: tuple[State, ...]

    @cached_property
    def state(self) -> State:
        """All the islands as one."""
        return pooled(self.states)

    def changes_to(self, state: State) -> Changes:
        """How that state's front differs from the one that the history has recorded so far."""
        if len(self.history) > self.born:
            before = _outline(self.state)
        else:  # the last front on record belongs to other rows or settings
            before = [{}, *outlines(self.history)][-1]
        after = _outline(state)
        sizes = sorted({size for size, _ in before.items() ^ after.items()})
        return tuple((size, after.get(size)) for size in sizes)

    def legacy(self) -> tuple[Era, ...]:
        """What it hands on to a search on other rows or settings."""
        programs = tuple(formula.program for formula in (*self.state.runners_up, *self.state.front))
        return *self.eras, Era(len(self.history) - self.born, self.origins, programs)


def outlines(history: Iterable[Record]) -> Iterator[Outline]:
    """The front after each generation, played back from the changes."""
    outline: Outline = {}
    for record in history:
        if record.changes:
            merged = outline | dict(record.changes)
            outline = {size: error for size, error in merged.items() if error is not None}
        yield outline


def _outline(state: State) -> Outline:
    """Three digits are enough to draw, and leave few changes to record."""
    return {each.size: float(f"{each.error:.3g}") for each in pareto_front(state.front)}


def summarise(state: State) -> tuple[float, ...]:
    """The mean, deviation, least and greatest of a population's finite errors and its sizes."""
    if (census := state.census) is None:
        return ()
    errors, sizes = census
    defined = errors[errors < np.inf] if errors.min() < np.inf else errors
    figures = [(each.mean(), each.std(), each.min(), each.max()) for each in (defined, sizes)]
    return tuple(np.nan_to_num(figures).ravel().tolist())


def worth_keeping(eras: tuple[Era, ...]) -> tuple[Era, ...]:
    """The latest, and those that learnt most: dull days must not push out months of work."""
    distinct = list({era.programs: era for era in eras}.values())
    older, recent = distinct[:-_RECENT_ERAS], distinct[-_RECENT_ERAS:]
    older.sort(key=lambda era: (era.generations + 1) * sum(map(len, era.programs)))
    return *older[-_RICHEST_ERAS:], *recent
