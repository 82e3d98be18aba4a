"""Matrix products that do not depend on how many threads BLAS has.

BLAS shares a large product among its threads, which changes the rounding and so the course of a
search. Workers have fewer threads than their host, and must get the same results. So products are
cut into tiles too small to be shared. A search then also keeps to one core.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from genomial.core.arrays import Floats

_MOST_UNSHARED = 1 << 18  # multiplications, in OpenBLAS
_LONGEST_UNSHARED = 10_000  # in one dot product
_TILE_ROWS, _TILE_DEPTH = 32, 256


def matmul(a: Floats, b: Floats) -> Floats:
    """`a @ b` for two matrices, or two equal stacks of them."""
    (rows, depth), columns = a.shape[-2:], b.shape[-1]
    if rows * depth * columns <= _MOST_UNSHARED and depth <= _LONGEST_UNSHARED:
        return a @ b
    parts = (slice(start, start + _TILE_DEPTH) for start in range(0, depth, _TILE_DEPTH))
    total, *others = (_tiled(a[..., part], b[..., part, :]) for part in parts)
    for other in others:
        total += other
    return total


def weighted_sums(values: Floats, weights: Floats) -> Floats:
    """`values @ weights` for one vector of weights."""
    sums: Floats = np.einsum("...i,i->...", values, weights)
    return sums


def _tiled(a: Floats, b: Floats) -> Floats:
    *stack, all_rows, depth = a.shape
    out = np.empty((*stack, all_rows, b.shape[-1]), np.result_type(a, b))
    for rows, height in _stretches(all_rows, _TILE_ROWS):
        for columns, width in _stretches(b.shape[-1], _MOST_UNSHARED // (height * depth)):
            left = a[..., rows, :].reshape(*stack, -1, 1, height, depth)
            right = b[..., columns].reshape(*stack, 1, depth, -1, width).swapaxes(-2, -3)
            tiles = out[..., rows, columns].reshape(*stack, left.shape[-4], height, -1, width)
            np.matmul(left, right, out=tiles.swapaxes(-2, -3))
    return out


def _stretches(length: int, step: int) -> Iterator[tuple[slice, int]]:
    """The part that whole steps cover, and the rest; each with its step."""
    whole = length - length % step
    if whole:
        yield slice(0, whole), step
    if whole < length:
        yield slice(whole, length), length - whole
