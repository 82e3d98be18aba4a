"""The protocol between the run loop and a way of searching."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, TypeAlias, TypeVar

from genomial.core.arrays import Floats, Indices
from genomial.core.language.program import Program
from genomial.core.search.problem import Problem

if TYPE_CHECKING:
    from numpy.random import Generator

HALL_OF_FAME = 10  # formulas


class Manner(NamedTuple):
    """How a strategy's formulas are finished.

    Attributes:
        polishes: Whether they are refitted and snapped, or left as they were found.
        takes_the_best: Whether the choice goes by error alone, or trades it against size.
    """

    polishes: bool
    takes_the_best: bool


class Found(Protocol):
    """A formula that a search has kept."""

    @property
    def program(self) -> Program: ...
    @property
    def size(self) -> int: ...
    @property
    def error(self) -> float:
        """What the search expects of it on new rows."""

    @property
    def fitted_error(self) -> float:
        """Its error on the rows that the search fitted."""


class State(Protocol):
    """Frozen plain data of bounded size. Nothing else affects what the search does next."""

    @property
    def front(self) -> Sequence[Found]:
        """The best formulas so far, in order of falling error."""

    @property
    def runners_up(self) -> Sequence[Found]:
        """Others that may prove better on all the rows, or read better once they are snapped."""

    @property
    def rows(self) -> int:
        """On how many rows they were fitted."""

    @property
    def census(self) -> tuple[Floats, Indices] | None:
        """The errors and sizes of its whole population, if it has one."""


S = TypeVar("S", bound=State)


class Strategy(Protocol[S]):
    """Pure functions: the same arguments always give the same state."""

    default_max_size: ClassVar[int]
    largest_max_size: ClassVar[int]
    state_type: ClassVar[type]
    manner: ClassVar[Manner]

    def start(self, problem: Problem, rng: Generator, guesses: Sequence[Program] = ()) -> S:
        """The state before the first generation."""

    def step(self, state: S, problem: Problem, rng: Generator) -> S:
        """The state one generation later."""

    def welcome(self, state: S, migrants: Sequence[Program], problem: Problem) -> S:
        """The state with formulas from another island among its own."""

    def held(self, state: S, problem: Problem, most: int) -> Sequence[Found]:
        """The formulas that it is working on, or about `most` of them if there are many."""

    def is_sound(self, state: S, n_inputs: int) -> bool:
        """Whether a state from a file is safe to step, on a problem with so many inputs."""


AnyStrategy: TypeAlias = Strategy[Any]
