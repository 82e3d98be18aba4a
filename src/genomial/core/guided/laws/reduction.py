"""Reading from a close approximation which combinations of inputs a law depends on.

If inputs only count through their sum or difference, their slopes are equal in size. If a law is a
power law times a function of a few other power laws, each x*dy/dx is a combination of y and of a
few of the others, with the exponents as coefficients. That is dimensional analysis without units.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.language.algebra import HIGHEST_POWER
from genomial.core.language.alphabet import input_symbol
from genomial.core.language.program import Program, apply, as_program, variable

_MISMATCH = 0.08  # the share of an input's own effect that a relation may leave unexplained
_TRUSTED = 30  # in errors


class Reduction(NamedTuple):
    """The claim that the target is `factor` times some function of the `atoms`."""

    factor: Program
    atoms: tuple[Program, ...]


def reduce_inputs(
    pilot: Program, columns: Floats, evaluator: Evaluator, error: float, tolerance: float
) -> Reduction:
    """`error` is the pilot's. An effect below `tolerance` times the value counts as none."""
    values, adjoints = evaluator.trace(pilot, columns)
    symbols = np.array([*pilot.shape], object)
    slopes = [adjoints[symbols == input_symbol(index)].sum(axis=0) for index in pilot.inputs]
    atoms = [variable(index, len(columns)) for index in pilot.inputs]
    effects = np.array([*(slopes * columns[list(pilot.inputs)]), values[0]])
    # Rows count alike, unless they are too small for the pilot to have got them right.
    scale = 1 / np.hypot(np.linalg.norm(effects, axis=0), _TRUSTED * error)
    atoms, slopes = _merge_sums(atoms, [slope * scale for slope in slopes])
    effects = slopes * evaluator.values(Batch.of(atoms), columns)
    return _merge_products(atoms, effects, values[0] * scale, tolerance)


def _merge_sums(atoms: list[Program], slopes: list[Floats]) -> tuple[list[Program], list[Floats]]:
    kept_atoms: list[Program] = []
    kept_slopes: list[Floats] = []
    for atom, slope in zip(atoms, slopes):
        for place, other in enumerate(kept_slopes):
            sign = 1 if slope @ other > 0 else -1
            if _length(slope - sign * other) < _MISMATCH * _length(slope):
                kept_atoms[place] += sign * atom
                break
        else:
            kept_atoms.append(atom)
            kept_slopes.append(slope)
    return kept_atoms, kept_slopes


def _merge_products(
    atoms: list[Program], effects: Floats, value: Floats, tolerance: float
) -> Reduction:
    """Weak inputs come first, so that the others' exponents are whole multiples of theirs."""
    own_effects = effects - np.outer(effects @ value / (value @ value), value)
    strengths = [_length(effect) for effect in own_effects]
    groups, spanning = [as_program(1)], [value]
    for place in np.argsort(strengths).tolist():
        allowed = max(_MISMATCH * strengths[place], tolerance * _length(value))
        basis = np.array(spanning[: 1 if strengths[place] < allowed else None])
        halves = np.round(2 * np.linalg.lstsq(basis.T, effects[place])[0])
        is_tied = _length(effects[place] - halves / 2 @ basis) < 2 * allowed
        if is_tied and abs(halves).max() <= 2 * HIGHEST_POWER:
            for group in np.flatnonzero(halves).tolist():
                groups[group] *= apply("pow", atoms[place], as_program(int(halves[group])) / 2)
        else:
            groups.append(atoms[place])
            spanning.append(effects[place])
    return Reduction(groups[0], tuple(groups[1:]))


def _length(vector: Floats) -> float:
    return float(np.sqrt(vector @ vector))
