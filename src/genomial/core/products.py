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
    """`a @ b` for two matrices, or two equal stacks of small ones with a long inner axis."""
    (rows, depth), columns = a.shape[-2:], b.shape[-1]
    if rows * depth * columns <= _MOST_UNSHARED and depth <= _LONGEST_UNSHARED:
        return a @ b
    parts = (slice(start, start + _TILE_DEPTH) for start in range(0, depth, _TILE_DEPTH))
    multiply = _tiled if a.ndim == 2 else np.matmul
    total, *others = (multiply(a[..., part], b[..., part, :]) for part in parts)
    for other in others:
        total += other
    return total


def weighted_sums(values: Floats, weights: Floats) -> Floats:
    """`values @ weights` for one vector of weights."""
    sums: Floats = np.einsum("...i,i->...", values, weights)
    return sums


def _tiled(a: Floats, b: Floats) -> Floats:
    depth, out = len(b), np.empty((len(a), b.shape[1]), np.result_type(a, b))
    for rows, height in _stretches(len(a), _TILE_ROWS):
        for columns, width in _stretches(b.shape[1], _MOST_UNSHARED // (height * depth)):
            left = a[rows].reshape(-1, 1, height, depth)
            right = b[:, columns].reshape(depth, -1, width).transpose(1, 0, 2)
            tiles = out[rows, columns].reshape(len(left), height, len(right), width)
            np.matmul(left, right, out=tiles.transpose(0, 2, 1, 3))
    return out


def _stretches(length: int, step: int) -> Iterator[tuple[slice, int]]:
    """The part that whole steps cover, and the rest; each with its step."""
    whole = length - length % step
    if whole:
        yield slice(0, whole), step
    if whole < length:
        yield slice(whole, length), length - whole
