"""Shrinking a parent where that costs least."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from genomial.core.guided.edits.workshop import Child, Workshop
from genomial.core.guided.parent import Parent
from genomial.core.language.alphabet import SYMBOL
from genomial.core.language.program import subtree_ends

_PINS = 2
_HIGHEST_EXPONENT = 8


def prune(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    """Replace a subtree by its mean `m`, where the cost |a*(v - m)|**2 is least for its size.

    It serves sketches, which cannot be pinned.
    """
    for parent in parents:
        if not parent.branches:
            continue
        adjoints, effects = parent.adjoints, parent.adjoints * parent.values
        pulls = np.einsum("ij,ij->i", adjoints, effects)
        means = pulls / (np.einsum("ij,ij->i", adjoints, adjoints) + 1e-300)
        costs = np.maximum(np.einsum("ij,ij->i", effects, effects) - pulls * means, 0).tolist()
        ends = subtree_ends(parent.program.shape)
        _, node = min(
            (costs[node] / (ends[node] - node) * shop.dice.lognormvariate(0, 1.5), node)
            for node in parent.branches
        )
        yield Child(parent, parent.program.replace(node, float(means[node])), spare=1)


def pin(parents: Sequence[Parent], shop: Workshop) -> Iterator[Child]:
    """Fix a parameter at a whole number that simplifying can then remove.

    With C the parameters' covariance, moving parameter k by d costs d**2 / C[k, k], if the others
    follow by d * C[k] / C[k, k].
    """
    for parent in parents:
        covariance = parent.unmix.T @ parent.unmix
        variances = (covariance.diagonal() + 1e-300).tolist()
        options = []
        for k, (slot, value) in enumerate(zip(parent.slots, parent.program.parameters)):
            for goal in _goals(value, parent.above[slot], shop.problem.operators):
                cost = (goal - value) * (goal - value) / variances[k]
                options.append((cost * shop.dice.lognormvariate(0, 1), k, goal))
        for _, k, goal in sorted(options)[:_PINS]:
            slot, move = parent.slots[k], goal - parent.program.parameters[k]
            program = parent.moved(move / variances[k] * covariance[k]).replace(slot, goal)
            if not goal and program.shape[slot - 1] == SYMBOL["mul"]:
                program = program.replace(slot - 1, 0)
            yield Child(parent, program, spare=2)


def _goals(value: float, above: str, operators: Collection[str]) -> tuple[int, ...]:
    if above == SYMBOL["mul"]:
        return 0, 1 if value > 0 else -1
    if above == SYMBOL["pow"]:
        whole = round(max(-_HIGHEST_EXPONENT, min(value, _HIGHEST_EXPONENT)))
        # `x**2` reads as `square`, and `x**3` as `cube`, which the user may have left out.
        return (whole,) if {2: "square", 3: "cube"}.get(whole, "pow") in operators else ()
    return (0,) if above else ()
