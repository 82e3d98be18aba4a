"""The few columns, out of thousands, whose weighted sum best matches a target."""

from __future__ import annotations

from itertools import combinations
from math import log
from typing import TypeAlias

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.products import matmul

Subset: TypeAlias = tuple[int, ...]

_LARGEST = 4
_WIDTH = 24  # subsets of each size that are extended
_SIMPLEST = 64  # single columns that are extended, however badly they do alone
_EXTENSIONS = 3
_RESULTS = 4  # of each size
_LEAST_NOVELTY = 1e-11
_THRIFTS = (0.1, 0.7)  # the worth of a lower cost, against that of a lower logarithm of the loss


def best_subsets(columns: Floats, target: Floats, costs: Floats) -> list[Subset]:
    """Good subsets of each size, by a beam search that also drops a column and adds another.

    `columns`, of shape (columns, rows), and `target` have length 1. The cheapest come first.
    """
    losses: dict[Subset, float] = {}
    extended: set[Subset] = set()
    weights = np.exp(_THRIFTS[0] * costs)

    def best(size: int, count: int) -> list[Subset]:
        rivals = [subset for subset in losses if len(subset) == size]
        fits, prices = np.array([losses[s] for s in rivals]), costs[np.array(rivals, int)].sum(-1)
        orders = np.array([np.argsort(fits + thrift * prices) for thrift in _THRIFTS]).T.ravel()
        distinct: dict[float, Subset] = {}
        for k in orders.tolist():  # equal losses betray one span in two guises
            distinct.setdefault(round(fits[k], 6), rivals[k])
        return list(distinct.values())[:count]

    def extend(subsets: list[Subset], count: int = _EXTENSIONS) -> None:
        if subsets := [s for s in dict.fromkeys(subsets) if s not in extended]:
            extended.update(subsets)
            left = _left_after_adding(subsets, columns, target)
            left *= weights
            for _ in range(count):
                added = left.argmin(axis=1)
                shares = left[np.arange(len(left)), added] / weights[added]
                left[np.arange(len(left)), added] = np.inf
                for subset, column, share in zip(subsets, added.tolist(), shares.tolist()):
                    if share < np.inf and column not in subset:
                        losses[tuple(sorted((*subset, column)))] = log(max(share, 1e-14))

    extend([()], 4 * _WIDTH)
    extend([(column,) for column in range(min(_SIMPLEST, len(columns)))])
    for size in range(1, _LARGEST):
        extend(best(size, _WIDTH))
        for _ in range(2):
            extend([part for s in best(size + 1, _WIDTH // 4) for part in combinations(s, size)])
    return [subset for size in range(1, _LARGEST + 1) for subset in best(size, _RESULTS)]


def _left_after_adding(subsets: list[Subset], columns: Floats, target: Floats) -> Floats:
    """The share of the target's square that is left, for each subset and each further column."""
    bases = np.linalg.qr(columns[np.array(subsets, int)].transpose(0, 2, 1))[0].transpose(1, 0, 2)
    residuals = target - np.einsum("rsk,sk->sr", bases, np.einsum("rsk,r->sk", bases, target))
    novelty = np.ones((len(subsets), len(columns)))
    for direction in bases.transpose(2, 1, 0):
        overlap = matmul(np.ascontiguousarray(direction), columns.T)
        novelty -= np.square(overlap, out=overlap)
    left = matmul(np.ascontiguousarray(residuals), columns.T)
    left *= left
    left /= np.maximum(novelty, _LEAST_NOVELTY, out=novelty)
    np.subtract(np.einsum("sr,sr->s", residuals, residuals)[:, None], left, out=left)
    return np.asarray(np.abs(left, out=left))
