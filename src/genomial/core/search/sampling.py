"""Which rows a search fits, and the points at which its formulas are probed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.objective import Objective

if TYPE_CHECKING:
    from numpy.random import Generator

MOST_SAMPLED = 65_536  # more rows would lower an error by under 0.1%
_MOST_FORCED = 64  # extreme rows that every sample holds
LEAST_SAMPLED = 2 * _MOST_FORCED
PROBES_OF_EACH_KIND = 256
# How far points go beyond the data, as a share of the way from the median to the edge; and how near
# zero they may take a column of one sign, as a share of its nearest value.
_REACH, _NEAREST_TO_ZERO = 0.15, 0.7
_OUTLIER_REACH, _OUTLIER_NEAREST_TO_ZERO = 2.0, 0.2


@dataclass(frozen=True, eq=False)
class Sampler:
    """Priority sampling: the rows of highest weight / uniform, reweighted so sums are unbiased.

    Attributes:
        rows: Row numbers, by falling priority.
        priorities: Theirs. Rows that every sample must hold have an infinite one.
        weights: Theirs.
    """

    rows: Indices
    priorities: Floats
    weights: Floats

    @classmethod
    def of(cls, weights: Floats, forced: Indices, rng: Generator) -> Sampler:
        priorities = rng.random(len(weights))
        np.divide(weights, np.subtract(1, priorities, out=priorities), out=priorities)
        priorities[rng.permutation(forced)[:_MOST_FORCED]] = np.inf
        kept = min(MOST_SAMPLED + 1, len(weights))
        top = np.argpartition(priorities, -kept)[-kept:]
        rows = top[np.argsort(-priorities[top], kind="stable")]
        return cls(rows, priorities[rows], weights[rows])

    def draw(self, count: int) -> tuple[Indices, Floats]:
        threshold = self.priorities[count] if count < len(self.rows) else 0
        weights = np.maximum(self.weights[:count], threshold)
        return self.rows[:count], weights / weights.sum()


def extreme_rows(objective: Objective) -> Indices:
    """The rows where a column or the target is least or greatest."""
    target = objective.target
    return np.union1d(objective.extremes, [target.argmin(), target.argmax()])


def probe_points(objective: Objective, extremes: Indices, rng: Generator) -> Floats:
    """Training rows, points between pairs of them, and last rows pushed a little outward."""
    columns, box = objective.columns, objective.box
    first, second, third = (_random_rows(columns, rng) for _ in range(3))
    between = first + rng.random(PROBES_OF_EACH_KIND) * (second - first)
    edge = np.hstack([columns[:, rng.permutation(extremes)], third])[:, :PROBES_OF_EACH_KIND]
    beyond = edge + _REACH * (edge - np.median(first, axis=1, keepdims=True))
    return np.hstack([edge, first, between, _keeping_signs(beyond, box, _NEAREST_TO_ZERO)])


def outlier_points(objective: Objective, rng: Generator) -> Floats:
    """Training rows with one value far out, as a skewed column or a faulty reading gives."""
    columns, box = objective.columns, objective.box
    points = _random_rows(columns, rng)
    middle = np.median(points, axis=1, keepdims=True)
    turn = np.arange(points.shape[1])
    ends = np.where(turn % 2, box[:, :1], box[:, 1:])
    far = _keeping_signs(ends + _OUTLIER_REACH * (ends - middle), box, _OUTLIER_NEAREST_TO_ZERO)
    # In a wide table each point moves several columns, so that every column is moved.
    groups = min(len(columns), points.shape[1] // 8)
    is_moved = turn // 2 % groups == np.arange(len(columns))[:, None] % groups
    return np.where(is_moved, far, points)


def _random_rows(columns: Floats, rng: Generator) -> Floats:
    return columns[:, rng.integers(columns.shape[1], size=PROBES_OF_EACH_KIND)]


def _keeping_signs(points: Floats, box: Floats, share: float) -> Floats:
    """A column that never changes sign probably cannot, and logarithms and roots rely on that."""
    low, high = box[:, :1], box[:, 1:]
    least = np.where(low >= 0, share * low, -np.inf)
    greatest = np.where(high <= 0, share * high, np.inf)
    return np.clip(points, least, greatest)
