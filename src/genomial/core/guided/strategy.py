"""The guided search: one generation, from archive to archive."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import log, log10
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING, ClassVar
from zlib import crc32

import numpy as np

from genomial.core.evaluation.evaluator import Batch
from genomial.core.guided.admission import admit
from genomial.core.guided.archive import Archive, Elite, are_sound, entry_bars, select, take_turns
from genomial.core.guided.baseline import linear_formulas, rescaled
from genomial.core.guided.edits.bend import bend
from genomial.core.guided.edits.grow import grow
from genomial.core.guided.edits.shrink import pin
from genomial.core.guided.edits.swap import swap
from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.genes import build_library
from genomial.core.guided.judging import rejudge
from genomial.core.guided.laws.hunt import Hunt, pursue
from genomial.core.guided.parent import linearise
from genomial.core.guided.relevance import likely_inputs
from genomial.core.guided.settings import Settings
from genomial.core.language.program import Program, as_program
from genomial.core.language.rearranging import count_riddles
from genomial.core.search.choice import count_curves
from genomial.core.search.pareto import pareto_front
from genomial.core.search.problem import Problem
from genomial.core.search.strategy import Manner

if TYPE_CHECKING:
    from numpy.random import Generator

_EDITS = (grow, bend, pin, swap)
_YOUNG = 4  # generations, in which there is little worth swapping
_FIRST_DOUBLING = 7  # the generation at which the sample first grows
_LARGE_TABLE = 10_000  # rows; each tenfold more doubles the sample once more
_OPENING_ROWS = 2048  # for linear formulas, and for judging those of an earlier search
_ANCHOR_PERIOD = 4  # generations
_FLOOR_PERIOD, _MOST_ROWS_AT_FLOOR = 10, 8192  # at the noise floor the sample doubles this often
_GROWN, _SHORT, _NO_BETTER = 8, 32, 1.004  # an age, a complexity, and a ratio of errors
_HUNT_PERIOD = 14  # generations between its rounds, without a sign of a law
_ACCURATE = 0.02  # of the target's spread
_TOO_SHORT_TO_HUNT = 18  # an exact formula of this complexity is unlikely to get simpler
_LEAST_ROOM = 9
_SCOUT_SIZES = (16, 24, 36, 50)
_OVERSIZE = 1  # nodes by which a child may seem too large, since `spare` is a guess
_REMEMBERED_SHAPES = 4096
_RUNNER_UP, _MOST_RUNNERS_UP = 1.01, 8
_SECOND_CHANCE = 0.1  # that a shape is fitted again, perhaps from a better start


@dataclass(frozen=True, eq=False)
class State:
    """Where a guided search stands.

    Attributes:
        age: Generations so far.
        rows: The size of the sample that the errors refer to.
        anchor: The formula by which a robust loss tells the sample's outliers.
        max_size: The most nodes in a child. It is lower during a scouting run.
        archive: The formulas being worked on.
        shelved: During a scouting run, the main archive.
        front: The best formulas ever seen, of those within the problem's `max_size`.
        tried: Checksums of the shapes that were fitted last.
        hunt: The side search for an exact law.
    """

    age: int
    rows: int
    anchor: Program
    max_size: int
    archive: Archive
    shelved: Archive
    front: Archive
    tried: tuple[int, ...]
    hunt: Hunt

    @property
    def census(self) -> None:
        return None

    @property
    def runners_up(self) -> list[Elite]:
        """Short formulas that only noise may have kept off the front."""
        bar = self.front[-1].error * _RUNNER_UP
        shapes = {elite.program.shape for elite in self.front}
        close = {e.program.shape: e for e in self.shelved + self.archive if e.error <= bar}
        others = (elite for shape, elite in close.items() if shape not in shapes)
        return sorted(others, key=attrgetter("complexity"))[:_MOST_RUNNERS_UP]


@dataclass(frozen=True, kw_only=True)
class Guided(Settings):
    """The default strategy. Pass one as `strategy` to change its settings."""

    default_max_size: ClassVar[int] = 64
    largest_max_size: ClassVar[int] = 256
    state_type: ClassVar[type] = State
    manner: ClassVar[Manner] = Manner(polishes=True, takes_the_best=False)

    @np.errstate(all="ignore")
    def start(self, problem: Problem, rng: Generator, guesses: Sequence[Program] = ()) -> State:
        """An archive of linear formulas, and of those guesses that the problem allows."""
        allowed = [guess for guess in guesses if problem.allows(guess)]
        anchor = allowed[-1] if allowed else as_program(problem.objective.centre)
        sample = problem.sample(opening_rows := min(self.most_rows, _OPENING_ROWS)).tempered(anchor)
        linear = linear_formulas(sample, problem.max_size)
        scaled = rescaled(allowed, sample, problem.evaluator) if allowed else ()
        # On few rows, the long formulas of an earlier search would look overfitted and be lost.
        rows = _or_all(opening_rows if allowed else self.first_rows, problem)
        return self._from_programs([*allowed, *scaled, *linear], rows, anchor, problem)

    @np.errstate(all="ignore")
    def step(self, state: State, problem: Problem, rng: Generator) -> State:
        dice = Random(int(rng.integers(1 << 62)))
        state = self._scout(self._resample(state, problem), problem, dice)
        sample = problem.sample(state.rows).tempered(state.anchor)
        if _is_hunting(state, problem):
            hunt, formulas = pursue(state.hunt, state.front[-1], problem, dice, rng)
            state = self._joined(replace(state, hunt=hunt), formulas, problem)
        screen = problem.sample(min(state.rows, self.screening_rows)).tempered(state.anchor)

        elites, archive = take_turns(rng, state.archive, self.parents)
        parents = linearise(elites, screen, problem.evaluator)
        donors = [elite.program for elite in archive + state.front]
        inputs = likely_inputs(dice, donors, screen.columns, dice.choice(parents).unexplained)
        library = build_library(dice, inputs, donors, screen.columns, problem, self)
        bars = entry_bars(archive, self.per_complexity)
        shop = Workshop(dice, problem, sample, self, library, state.max_size, *bars)

        edits = _EDITS if state.age >= _YOUNG else _EDITS[:-1]
        children = [child for edit in edits for child in edit(parents, shop)]
        children, tried = _untried(children, state.tried, shop)
        newcomers = admit(children, archive, shop)
        return replace(
            state,
            age=state.age + 1,
            archive=select([*archive, *newcomers], self.per_complexity),
            front=_front([*state.front, *newcomers], problem),
            tried=tried,
        )

    @np.errstate(all="ignore")
    def welcome(self, state: State, migrants: Sequence[Program], problem: Problem) -> State:
        """A scouting run is to start afresh, so they wait for it with the shelved archive."""
        if not state.shelved:
            return self._joined(state, migrants, problem)
        joined = self._joined(replace(state, archive=state.shelved), migrants, problem)
        return replace(joined, archive=state.archive, shelved=joined.archive)

    def held(self, state: State, problem: Problem, most: int) -> Archive:
        return state.archive + state.shelved

    def is_sound(self, state: State, n_inputs: int) -> bool:
        counts = (
            0 <= state.age < 2**53
            and 0 < state.rows < 2**53
            and 0 < state.max_size <= self.largest_max_size + 2
        )
        return (
            counts
            and bool(state.archive and state.front)
            and are_sound(state.archive + state.shelved + state.front, n_inputs)
            and state.anchor.fits(n_inputs)
            and state.hunt.is_sound(n_inputs)
        )

    def _joined(self, state: State, formulas: Sequence[Program], problem: Problem) -> State:
        sample = problem.sample(state.rows).tempered(state.anchor)
        newcomers = rejudge(formulas, sample, problem) if formulas else []
        archive = select([*state.archive, *newcomers], self.per_complexity)
        return replace(state, archive=archive, front=_front([*state.front, *newcomers], problem))

    def _sample_rows(self, state: State, problem: Problem) -> int:
        """Few rows while gains are large, and more as they get small or noise hides them."""
        age = state.age
        doublings = 1 + int(log(age / _FIRST_DOUBLING, 3)) if age >= _FIRST_DOUBLING else 0
        if doublings > 1:  # a huge table can tell small gains, so the sample grows further
            doublings += int(max(0, log10(len(problem.objective) / _LARGE_TABLE)))
        rows = max(state.rows, min(self.first_rows << doublings, self.most_rows))
        if age % _FLOOR_PERIOD == 0 and not state.shelved and _is_at_noise_floor(state):
            rows = max(rows, min(2 * state.rows, _MOST_ROWS_AT_FLOOR))
        return _or_all(rows, problem)

    def _resample(self, state: State, problem: Problem) -> State:
        """Judge everything again if the sample is due to grow, or its outliers to be told anew."""
        best = state.front[-1].program
        is_due = problem.objective.loss.is_robust and state.age % _ANCHOR_PERIOD == 0
        is_stale = is_due and not state.shelved and best.shape != state.anchor.shape
        if (rows := self._sample_rows(state, problem)) == state.rows and not is_stale:
            return state
        programs = [elite.program for elite in state.archive + state.shelved + state.front]
        fresh = self._from_programs(programs, rows, best, problem)
        return replace(fresh, age=state.age, hunt=state.hunt)

    def _from_programs(
        self, programs: list[Program], rows: int, anchor: Program, problem: Problem
    ) -> State:
        distinct = list(dict.fromkeys([as_program(problem.objective.centre), *programs]))
        elites = rejudge(distinct, problem.sample(rows).tempered(anchor), problem)
        archive, front = select(elites, self.per_complexity), _front(elites, problem)
        return State(0, rows, anchor, _room(problem), archive, (), front, (), Hunt())

    def _scout(self, state: State, problem: Problem, dice: Random) -> State:
        """Now and then shelve the archive and start afresh. Merge the two afterwards."""
        phase = state.age % (self.between_scouting + self.scouting)
        if phase == self.between_scouting:
            return replace(
                state,
                max_size=min(dice.choice(_SCOUT_SIZES), _room(problem)),
                archive=state.front[:1],
                shelved=state.archive,
                tried=(),
            )
        if phase == 0 and state.shelved:
            archive = select(state.shelved + state.archive, self.per_complexity)
            return replace(state, max_size=_room(problem), archive=archive, shelved=())
        return state


def _is_hunting(state: State, problem: Problem) -> bool:
    """Most tables hold no law, so the hunt gets much time only where there are signs of one."""
    best, objective = state.front[-1], problem.objective
    if best.error <= objective.exact_error:
        return best.complexity > _TOO_SHORT_TO_HUNT or count_riddles(best.program) > 0
    is_accurate = best.fitted_error < _ACCURATE * objective.spread
    return is_accurate or _is_at_noise_floor(state) or state.age % _HUNT_PERIOD == 0


def _is_at_noise_floor(state: State) -> bool:
    """Whether long formulas, having had time to appear, do no better than short ones."""
    short = min((e.error for e in state.front if e.complexity <= _SHORT), default=np.inf)
    return state.age >= _GROWN and short < _NO_BETTER * state.front[-1].error


def _or_all(rows: int, problem: Problem) -> int:
    everything = len(problem.objective)
    return everything if 1.5 * rows > everything else rows


def _room(problem: Problem) -> int:
    """Edits bring constants that later ones remove, so formulas may pass `max_size` on the way."""
    return max(problem.max_size + 2, _LEAST_ROOM)


def _front(elites: Iterable[Elite], problem: Problem) -> Archive:
    """The front, worst first, with the linear formulas' own front: a wary choice may want those."""
    allowed = [elite for elite in elites if elite.size <= problem.max_size]
    curves = count_curves(Batch.of([elite.program for elite in allowed]))
    linear = [elite for elite, count in zip(allowed, curves) if not count]
    fronts = (pareto_front(group, attrgetter("complexity")) for group in (allowed, linear))
    return tuple(sorted(dict.fromkeys(chain(*fronts)), key=attrgetter("error"), reverse=True))


def _untried(
    children: list[Child], tried: tuple[int, ...], shop: Workshop
) -> tuple[list[Child], tuple[int, ...]]:
    """The children that are worth fitting, and the record with their shapes in it."""
    fresh, known = [], dict.fromkeys(tried)
    for child in children:
        shape = child.program.shape
        checksum = crc32(shape.encode())
        is_new = checksum not in known or shop.dice.random() < _SECOND_CHANCE
        if is_new and len(shape) - child.spare <= shop.max_size + _OVERSIZE:
            known[checksum] = None
            fresh.append(child)
    return fresh, tuple(known)[-_REMEMBERED_SHAPES:]
