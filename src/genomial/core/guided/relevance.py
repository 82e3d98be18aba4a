"""Picking the inputs of a wide table that a generation works with."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.language.program import Program, variable
from genomial.core.products import matmul

_MOST_INPUTS = 48
_BY_THEMSELVES, _PAIRS, _AT_RANDOM = 12, 6, 8
_PARTNERS = 128  # the inputs that are paired with all others in one generation


def likely_inputs(
    dice: Random, donors: Sequence[Program], columns: Floats, residuals: Floats
) -> list[Program]:
    """Those in use, and those that best match the residuals: alone, or in a product of two."""
    count = len(columns)
    if count <= _MOST_INPUTS:
        return [variable(index, count) for index in range(count)]
    centred = columns - columns.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None] + 1e-300
    centred = centred.astype(np.float32)
    pulls = centred * ((residuals - residuals.mean()) / (abs(residuals).max() + 1e-300)).astype(
        np.float32
    )
    alone = np.argsort(-abs(pulls.sum(axis=1)))[:_BY_THEMSELVES].tolist()
    even = np.argsort(-abs(np.einsum("ij,ij->i", pulls, centred)))[: _BY_THEMSELVES // 3].tolist()

    used = [*{*donors[-1].inputs, *dice.choice(donors).inputs}]
    partners = [*dict.fromkeys([*used, *dice.sample(range(count), min(count, _PARTNERS))])]
    matches = abs(matmul(pulls[partners], centred.T))
    best = np.argsort(-matches.max(axis=1))[: 2 * _PAIRS].tolist()
    both_ways = (sorted((partners[place], int(matches[place].argmax()))) for place in best)
    pairs = [*dict.fromkeys(map(tuple, both_ways))][:_PAIRS]

    singles = [
        *used,
        *alone,
        *even,
        *(i for pair in pairs for i in pair),
        *dice.sample(range(count), _AT_RANDOM),
    ]
    products = [variable(a, count) * variable(b, count) for a, b in pairs]
    return [*(variable(index, count) for index in singles), *products]
