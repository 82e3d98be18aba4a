"""Choosing parents and survivors. Lower is better, NaN is worst, and each gives places."""

from __future__ import annotations

from bisect import bisect
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from genomial.core.arrays import Floats, Indices
from genomial.core.checks import check_count

if TYPE_CHECKING:
    from numpy.random import Generator


def tournament(errors: ArrayLike, count: int, size: int, rng: Generator) -> Indices:
    """The winners of `count` tournaments, each among `size` drawn with replacement."""
    scores = _comparable(errors)
    entrants = _entrants(scores, count, size, rng)
    return np.asarray(entrants[np.arange(count), scores[entrants].argmin(axis=1)])


def lexicographic_tournament(
    errors: ArrayLike, complexities: ArrayLike, count: int, size: int, rng: Generator
) -> Indices:
    """Ties go to the simpler."""
    order = np.lexsort((np.asarray(complexities), _comparable(errors)))
    return tournament(np.argsort(order), count, size, rng)


def pareto_tournament(
    errors: ArrayLike, complexities: ArrayLike, count: int, size: int, rng: Generator
) -> Indices:
    """The winner is any entrant that no other beats on both counts."""
    scores, costs = _undefined_last(errors, complexities)
    entrants = _entrants(scores, count, size, rng)
    entrants = np.take_along_axis(entrants, np.lexsort((scores[entrants], costs[entrants])), 1)
    best = np.minimum.accumulate(scores[entrants], axis=1)
    is_unbeaten = np.column_stack([np.ones(count, bool), best[:, 1:] < best[:, :-1]])
    lots = is_unbeaten + rng.random(entrants.shape)
    return np.asarray(entrants[np.arange(count), lots.argmax(axis=1)])


def elite(errors: ArrayLike, complexities: ArrayLike, count: int) -> Indices:
    """The best, and of equals the simplest."""
    return np.asarray(
        np.lexsort((np.asarray(complexities), _comparable(errors)))[
            : check_count(count, "count", 0)
        ]
    )


def pareto_ranks(errors: ArrayLike, complexities: ArrayLike) -> Indices:
    """0 for the Pareto front, 1 for the front of the rest, and so on, in O(N log N).

    In order of complexity, each joins the first front whose least error so far is above its own.
    """
    scores, costs = _comparable(errors), np.asarray(complexities)
    order = np.lexsort((scores, costs))
    least: list[float] = []
    found, previous, rank = [], None, 0
    for point in zip(scores[order].tolist(), costs[order].tolist()):
        if point != previous:
            rank, previous = bisect(least, point[0]), point
            least[rank : rank + 1] = point[:1]
        found.append(rank)
    ranks = np.empty(len(order), int)
    ranks[order] = found
    return ranks


def crowding_distances(errors: ArrayLike, complexities: ArrayLike, ranks: ArrayLike) -> Floats:
    """The gap between each one's neighbours on its front. A front's two ends get infinity."""
    scores, costs = _comparable(errors), np.asarray(complexities, float)
    ranks = np.asarray(ranks)
    order, distances = np.lexsort((costs, ranks)), np.zeros(len(ranks))
    fronts = ranks[order]
    firsts, lasts = fronts.searchsorted(fronts), fronts.searchsorted(fronts, "right") - 1
    with np.errstate(all="ignore"):
        for values in (scores[order], costs[order]):
            gaps = (np.roll(values, -1) - np.roll(values, 1)) / (values[lasts] - values[firsts])
            distances[order] += np.nan_to_num(gaps, posinf=0, neginf=0)
    distances[order[firsts]] = distances[order[lasts]] = np.inf
    return distances


def crowded_order(errors: ArrayLike, complexities: ArrayLike) -> Indices:
    """NSGA-II's order: by front, and within one the least crowded first. The undefined are last."""
    ranks = pareto_ranks(*_undefined_last(errors, complexities))
    return np.asarray(np.lexsort((-crowding_distances(errors, complexities, ranks), ranks)))


def _entrants(scores: Floats, count: int, size: int, rng: Generator) -> Indices:
    if not len(scores):
        raise ValueError("errors is empty. Give one for each individual.")
    shape = check_count(count, "count", 0), check_count(size, "size", 1)
    return rng.integers(len(scores), size=shape)


def _undefined_last(errors: ArrayLike, complexities: ArrayLike) -> tuple[Floats, Floats]:
    """An undefined formula must not win by being small."""
    scores = _comparable(errors)
    return scores, np.where(scores < np.inf, complexities, np.inf)


def _comparable(errors: ArrayLike) -> Floats:
    scores = np.asarray(errors, float)
    return np.where(np.isnan(scores), np.inf, scores)
