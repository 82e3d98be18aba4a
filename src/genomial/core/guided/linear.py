"""The linear algebra that the edits share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.fitting import whiten
from genomial.core.products import matmul


def unit_rows(rows: Floats) -> tuple[Floats, Floats]:
    """The rows scaled to length 1, in float32, and their lengths."""
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows)) + 1e-300
    unit = np.empty(rows.shape, np.float32)
    np.multiply(rows, 1 / norms[:, None], out=unit, casting="same_kind")
    return unit, norms


def dot_all(blocks: Sequence[Floats], genes: Floats) -> list[Floats]:
    """`block @ genes.T` for each block. One large product is far faster than many small ones."""
    if not blocks:
        return []
    products = matmul(np.concatenate(blocks, dtype=np.float32), genes.T)
    return np.split(products, np.cumsum([len(block) for block in blocks[:-1]], dtype=int))


def stacked(matrices: Sequence[Floats], dtype: type) -> Floats:
    """As one array, with rows of zeros below the shorter ones."""
    stack: Floats = np.zeros((len(matrices), max(map(len, matrices)), matrices[0].shape[1]), dtype)
    for layer, matrix in zip(stack, matrices):
        layer[: len(matrix)] = matrix
    return stack


def orthonormalise(vectors: Floats) -> tuple[Floats, Floats]:
    """Orthonormal rows with the span of `vectors`, and the L for which they are `L @ vectors`.

    It takes one matrix, or a stack of them.
    """
    unmix = whiten(matmul(vectors, vectors.swapaxes(-1, -2)))
    return matmul(unmix, vectors), unmix


def novel_part(lengths: Floats, explained: Floats) -> Floats:
    """|z|**2 - |Qz|**2, but no less than float32 can tell. `explained` is Qz, on its last axis."""
    difference = lengths - np.einsum("...k,...k->...", explained, explained)
    return np.asarray(np.maximum(difference, 0) + 2e-6 * lengths + 1e-30)
