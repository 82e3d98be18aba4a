"""Everything that decides what a search does next, apart from its rows. It is plain frozen data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from genomial.core.language.program import Program
from genomial.core.search.pooling import pooled
from genomial.core.search.problem import Origins
from genomial.core.search.strategy import AnyStrategy, State

_RECENT_ERAS, _RICHEST_ERAS = 4, 4


@dataclass(frozen=True)
class Recipe:
    """The checked settings that a search's states depend on. `held_out` is a share of the rows."""

    operators: tuple[str, ...]
    max_size: int
    loss: str
    strategy: AnyStrategy
    islands: int
    held_out: float | None


class Record(NamedTuple):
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
        eras: Fronts from those earlier times, oldest first.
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

    def legacy(self) -> tuple[Era, ...]:
        """What it hands on to a search on other rows or settings."""
        programs = tuple(formula.program for formula in (*self.state.runners_up, *self.state.front))
        return *self.eras, Era(len(self.history) - self.born, self.origins, programs)


def worth_keeping(eras: tuple[Era, ...]) -> tuple[Era, ...]:
    """The latest, and those that learnt most: dull days must not push out months of work."""
    older = eras[:-_RECENT_ERAS]
    ranked = sorted(older, key=lambda era: (era.generations + 1) * sum(map(len, era.programs)))
    return *(era for era in older if era in ranked[-_RICHEST_ERAS:]), *eras[-_RECENT_ERAS:]
