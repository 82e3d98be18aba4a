"""Proving that a formula only rises, or only falls, with an input, everywhere in a box."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.language.alphabet import input_symbol
from genomial.core.language.definitions import written_size
from genomial.core.language.intervals import slope_bounds
from genomial.core.language.program import MAX_NODES, Program
from genomial.core.language.terms import genes_of

if TYPE_CHECKING:
    from numpy.random import Generator

Trends = Sequence[tuple[int, int]]

_LINES, _STOPS = 48, 8
_SLACK = 1e-12  # of a formula's size, for rounding
_ROUNDS, _BOXES = 4, 512


def is_proved(program: Program, box: Floats, trends: Trends) -> bool:
    """Whether it is defined in the whole box, of shape (inputs, 2), and keeps to the trends there.

    Interval arithmetic overestimates less on small boxes, so those in doubt are cut up and tried
    again. The work is bounded: a formula that only just keeps to a trend may be left unproved.
    """
    if written_size(program) > MAX_NODES:
        return False
    boxes = np.repeat(box[:, :, None], len(trends), 2)
    directions = np.zeros((len(box), len(trends)))
    for place, (index, sign) in enumerate(trends):
        directions[index, place] = sign
    inputs = cycle(_worth_cutting(program, {index for index, _ in trends}))
    for _ in range(_ROUNDS):
        in_doubt = ~(slope_bounds(program, boxes, directions) >= 0).all(axis=0)
        if not in_doubt.any() or 2 * in_doubt.sum() > _BOXES:
            break
        boxes, directions = boxes[:, :, in_doubt], directions[:, in_doubt]
        while 2 * boxes.shape[2] <= _BOXES:
            boxes, directions = _halved(boxes, next(inputs, 0)), np.tile(directions, 2)
    return not in_doubt.any()


def sweeps(box: Floats, trends: Trends, rng: Generator) -> Floats:
    """Points along random lines through the box, on each of which a formula must not fall."""
    shares = rng.uniform(-0.2, 1.2, (len(box), len(trends), _LINES, 1)).repeat(_STOPS, axis=3)
    for place, (index, sign) in enumerate(trends):
        stops = np.sort(rng.uniform(-0.1, 1.1, (_LINES, _STOPS)))
        shares[index, place] = stops[:, ::sign]
    shares = shares.reshape(len(box), -1).clip(0, 1)
    return np.asarray(
        np.clip(box[:, :1] * (1 - shares) + box[:, 1:] * shares, box[:, :1], box[:, 1:])
    )


def never_fall(values: Floats) -> Mask:
    """The quick test, which most formulas fail. `values` are theirs at the `sweeps`."""
    lines = values.reshape(len(values), values.shape[1] // _STOPS, _STOPS)
    return np.asarray((np.diff(lines) >= -_SLACK * abs(lines[..., 1:])).all(axis=(1, 2)))


def _worth_cutting(program: Program, watched: set[int]) -> list[int]:
    """The watched inputs, and those that share a term with them; or else any that are repeated."""
    partners = [gene.inputs for gene in genes_of(program) if watched & set(gene.inputs)]
    repeated = [i for i in program.inputs if program.shape.count(input_symbol(i)) > 1]
    used = sorted(watched & set(program.inputs))
    return used + (sorted(set().union(*partners)) or repeated)


def _halved(boxes: Floats, index: int) -> Floats:
    lower, upper = boxes.copy(), boxes.copy()
    lower[index, 1] = upper[index, 0] = boxes[index].mean(axis=0)
    return np.concatenate([lower, upper], axis=2)
