"""The archive: the best few formulas of each complexity, from which parents are drawn."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.language.program import MAX_NODES, Program
from genomial.core.search.demands import MOST_COST

if TYPE_CHECKING:
    from numpy.random import Generator

_ENTRY = 1.12  # a newcomer's error may be this many times the best at its complexity
_EXIT = 1.25  # and it leaves at this many
_GREED = 130  # a parent's odds fall by e for each 1/_GREED that its error lies above the best
_LOVE_OF_SIMPLICITY = 0.4  # and as this power of its complexity


class Elite(NamedTuple):
    """A kept formula.

    Attributes:
        program: Over the problem's inputs.
        size: Its nodes.
        complexity: What it competes on. See `Problem.complexity`.
        error: Its expected error on new rows: by leaving one out, and charged for its luck.
        fitted_error: Its plain error on the sample.
        luck: The part of its charge that follows from its shape. See `luck.py`.
        turns: How often it has been a parent.
    """

    program: Program
    size: int
    complexity: int
    error: float
    fitted_error: float
    luck: float
    turns: int = 0


Archive: TypeAlias = tuple[Elite, ...]


def select(elites: Iterable[Elite], per_complexity: int) -> Archive:
    """The best distinct shapes of each complexity, if they come near the best so simple."""
    kept: list[Elite] = []
    best = inf
    ranked = sorted(elites, key=attrgetter("complexity", "error", "size"))
    for _, rivals in groupby(ranked, key=attrgetter("complexity")):
        shapes: set[str] = set()
        for elite in rivals:
            best = min(best, elite.error)
            if len(shapes) == per_complexity or elite.error > best * _EXIT:
                break
            if elite.program.shape not in shapes:
                shapes.add(elite.program.shape)
                kept.append(elite)
    return tuple(kept)


def are_sound(elites: Iterable[Elite], n_inputs: int) -> bool:
    return all(
        elite.program.fits(n_inputs)
        and min(elite.size, elite.complexity, elite.error, elite.fitted_error) > 0
        and max(elite.size, elite.complexity / MOST_COST) <= MAX_NODES
        and 0 <= elite.turns < 2**53
        for elite in elites
    )


def entry_bars(archive: Archive, per_complexity: int) -> tuple[Floats, Floats]:
    """By complexity, the error that a newcomer must get below, and the least so far.

    The last entries hold beyond.
    """
    best = np.full(archive[-1].complexity + 2, inf)
    np.minimum.at(best, [e.complexity for e in archive], [e.error for e in archive])
    records = np.minimum.accumulate(best)
    bars = records * _ENTRY
    for complexity, rivals in groupby(archive, key=attrgetter("complexity")):
        errors = [elite.error for elite in rivals]
        if len(errors) == per_complexity:
            bars[complexity] = min(bars[complexity], errors[-1])
    return bars, records


def take_turns(rng: Generator, archive: Archive, count: int) -> tuple[list[Elite], Archive]:
    """Parents, and the archive with their turns counted. Good, fresh and simple ones come first."""
    complexities, errors, turns = np.array([(e.complexity, e.error, e.turns) for e in archive]).T
    excess = np.log(errors / np.minimum.accumulate(errors))
    log_odds = -_GREED * excess - np.log1p(turns) - _LOVE_OF_SIMPLICITY * np.log(complexities)
    places = np.argsort(-log_odds - rng.gumbel(size=len(archive)))[:count].tolist()
    counted = list(archive)
    for place in places:
        counted[place] = archive[place]._replace(turns=archive[place].turns + 1)
    return [archive[place] for place in places], tuple(counted)
