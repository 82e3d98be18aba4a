"""Random trees."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from genomial.core.arrays import Floats, Indices, Mask
from genomial.core.checks import check_count, check_share
from genomial.core.classic.forest import Forest
from genomial.core.evaluation.evaluator import arities_of
from genomial.core.language.alphabet import (
    FIRST_INPUT,
    LITERAL_ZERO,
    MAX_INPUTS,
    MAX_LITERAL,
    PARAMETER,
)
from genomial.core.language.operators import Definitions
from genomial.core.language.vocabulary import own_operators, read_vocabulary

if TYPE_CHECKING:
    from numpy.random import Generator

Constants: TypeAlias = tuple[float | int, float | int] | None

MOST_DEPTH = 100


@dataclass(frozen=True)
class Primitives:
    """What random trees are made of.

    Attributes:
        operators: Their names, or definitions.
        n_inputs: How many inputs there are.
        constants: The least and greatest, or None. Two `int`s give whole literals, and else they
            are parameters.
        constant_share: Of the leaves. By default a constant is as likely as any one input.
        max_size: The most nodes in a random tree. It stops growing a level early to keep to this.
    """

    operators: Sequence[str]
    n_inputs: int
    constants: Constants = (-1.0, 1.0)
    constant_share: float | None = None
    max_size: int = 1024

    def __post_init__(self) -> None:
        if isinstance(self.operators, str) or not self.operators:
            raise ValueError(f"operators must list at least one name, not {self.operators!r}.")
        object.__setattr__(self, "operators", tuple(self.operators))
        read_vocabulary(tuple(self.operators))
        check_count(self.n_inputs, "n_inputs", 1, MAX_INPUTS)
        check_count(self.max_size, "max_size", 1)
        check_constants(self.constants, self.constant_share)

    @cached_property
    def codes(self) -> Indices:
        operators = read_vocabulary(tuple(self.operators)).values()
        return np.array([ord(operator.symbol) for operator in operators], np.uint32)

    @cached_property
    def definitions(self) -> Definitions:
        return own_operators(read_vocabulary(tuple(self.operators)))

    def leaves(self, count: int, rng: Generator) -> tuple[Indices, Floats]:
        """Random leaves, as their codes and numbers."""
        codes = (FIRST_INPUT + rng.integers(self.n_inputs, size=count)).astype(np.uint32)
        numbers = np.zeros(count)
        if self.constants:
            share = 1 / (self.n_inputs + 1) if self.constant_share is None else self.constant_share
            places, (low, high) = np.flatnonzero(rng.random(count) < share), self.constants
            if isinstance(low, Integral) and isinstance(high, Integral):
                codes[places] = LITERAL_ZERO + rng.integers(int(low), int(high) + 1, len(places))
            else:
                codes[places], numbers[places] = ord(PARAMETER), rng.uniform(low, high, len(places))
        return codes, numbers


def full(primitives: Primitives, count: int, depth: int, rng: Generator) -> Forest:
    """Trees whose leaves all lie at this depth, if `max_size` allows. A lone leaf has depth 0."""
    check_depths((depth, depth), "depth")
    return _trees(
        primitives, np.full(check_count(count, "count", 0), depth), np.ones(count, bool), rng
    )


def grow(primitives: Primitives, count: int, depth: int, rng: Generator) -> Forest:
    """Trees of at most this depth. Below the root, leaves and operators are all equally likely."""
    check_depths((depth, depth), "depth")
    return _trees(
        primitives, np.full(check_count(count, "count", 0), depth), np.zeros(count, bool), rng
    )


def ramped(primitives: Primitives, count: int, depths: tuple[int, int], rng: Generator) -> Forest:
    """Ramped half-and-half: each tree is full or grown, to a depth from this range."""
    check_depths(depths, "depths")
    limits = rng.integers(depths[0], depths[1] + 1, check_count(count, "count", 0))
    return _trees(primitives, limits, rng.random(count) < 0.5, rng)


def check_depths(depths: object, argument: str, most: int = MOST_DEPTH) -> None:
    if not isinstance(depths, tuple | list) or len(depths) != 2:
        raise TypeError(f"{argument} must be a pair (least, most), not {depths!r:.60}.")
    check_count(depths[1], argument, check_count(depths[0], argument, 0, most), most)


def check_constants(constants: Any, share: object) -> None:
    if share is not None:
        check_share(share, "constant_share")
    if constants is None:
        return
    is_pair = isinstance(constants, tuple | list) and len(constants) == 2
    low, high = constants if is_pair else (None, None)
    if not isinstance(low, Real) or not isinstance(high, Real):
        raise TypeError(f"constants must be a pair (low, high) or None, not {constants!r:.60}.")
    limit = MAX_LITERAL if isinstance(low, Integral) and isinstance(high, Integral) else 1e100
    if not -limit <= float(low) <= float(high) <= limit:
        raise ValueError(f"constants must rise from low to high within ±{limit:g}: {constants!r}.")


def _trees(primitives: Primitives, limits: Indices, is_full: Mask, rng: Generator) -> Forest:
    """Draw all the trees a level at a time, and then put their nodes in prefix order."""
    terminals = primitives.n_inputs + bool(primitives.constants)
    leaf_chances = np.where(is_full, 0, terminals / (terminals + len(primitives.codes)))
    owners, room = np.arange(len(limits)), np.full(len(limits), primitives.max_size - 1.0)
    levels: list[tuple[Indices, Indices]] = []
    while len(owners):
        codes = primitives.codes[rng.integers(len(primitives.codes), size=len(owners))]
        is_open = rng.random(len(owners)) >= leaf_chances[owners] * bool(levels)
        arities = arities_of(codes) * (is_open & (len(levels) < limits[owners]))
        room -= np.bincount(owners, arities, len(room))
        arities *= room[owners] >= 0
        levels.append((codes, arities))
        owners = np.repeat(owners, arities)

    spans = [np.zeros(0, int)]
    for _, arities in reversed(levels):
        parents = np.repeat(np.arange(len(arities)), arities)
        spans.append(1 + np.bincount(parents, spans[-1], len(arities)).astype(int))
    total = int(spans[-1].sum())
    all_codes, numbers = primitives.leaves(total, rng)
    all_levels, all_spans = np.empty((2, total), np.int32)
    places = spans[-1].cumsum() - spans[-1]
    for level, (codes, arities) in enumerate(levels):
        own, below = spans[-1 - level], spans[-2 - level]
        all_levels[places], all_spans[places] = level, own
        all_codes[places[arities > 0]], numbers[places[arities > 0]] = codes[arities > 0], 0
        # A child comes after its parent, and after the subtrees of its elder siblings.
        first_children = places + 1 - ((own - 1).cumsum() - (own - 1))
        places = np.repeat(first_children, arities) + below.cumsum() - below
    return Forest(
        all_codes, numbers, all_levels, all_spans, primitives.n_inputs, primitives.definitions
    )
