"""A parent, linearised: how its residuals respond to each of its nodes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.archive import Elite
from genomial.core.guided.linear import orthonormalise, stacked
from genomial.core.language.alphabet import PARAMETER
from genomial.core.language.program import Program, assemble, subtree_ends

_SMOOTHING = 0.5  # of the loss's corner, as a share of the error
_PESSIMISM = 0.6  # how much of a parent's gap between its two errors a child is expected to keep


@dataclass(frozen=True, eq=False)
class Parent:
    """Rows are weighted so that the loss is, nearby, a plain sum of squares.

    Attributes:
        elite: Its entry in the archive.
        values: Each node's values. (nodes, rows)
        adjoints: The output's derivative by each node, weighted. (nodes, rows)
        residuals: The target minus the output, weighted. (rows,)
        unexplained: What is left of the residuals after refitting the parameters. (rows,)
        basis: Orthonormal rows that span what refitting can do. (parameters, rows)
        unmix: Moving the parameters by `z @ unmix` moves the output by `z @ basis`.
        slots: The nodes that are parameters.
        branches: All other nodes.
        above: The symbol of each node's operator; the root has "".
    """

    elite: Elite
    values: Floats
    adjoints: Floats
    residuals: Floats
    unexplained: Floats
    basis: Floats
    unmix: Floats
    slots: list[int]
    branches: list[int]
    above: Sequence[str]

    @property
    def program(self) -> Program:
        return self.elite.program

    @property
    def overfit(self) -> float:
        """The expected ratio of a child's leave-one-out error to its plain one."""
        return float((self.elite.error / self.elite.fitted_error) ** _PESSIMISM)

    @property
    def prospect(self) -> float:
        """The error to expect of a child that fits no better."""
        return self.elite.fitted_error * self.overfit

    def moved(self, steps: Floats) -> Program:
        """The formula with `steps` added to its parameters."""
        program = self.program
        parameters = tuple((steps + program.parameters).tolist())
        return assemble(program.shape, parameters, program.n_inputs, program.definitions)


def linearise(elites: Sequence[Elite], rows: Objective, evaluator: Evaluator) -> list[Parent]:
    if rows.loss.degree > 2:  # its own weights would leave a handful of rows
        rows = rows.least_squares
    traces = [evaluator.trace(elite.program, rows.columns) for elite in elites]
    residuals = rows.target - np.array([values[0] for values, _ in traces])
    for elite, (_, adjoints), own in zip(elites, traces, residuals):
        scale = rows.root_weights(own, _SMOOTHING * elite.fitted_error)
        adjoints *= scale
        own *= scale
    slots = [elite.program.slots for elite in elites]
    bases, unmixes = orthonormalise(stacked([a[own] for (_, a), own in zip(traces, slots)], float))
    unexplained = residuals - np.einsum(
        "pk,pkn->pn", np.einsum("pkn,pn->pk", bases, residuals), bases
    )

    def parent(k: int) -> Parent:
        shape, count = elites[k].program.shape, len(slots[k])
        branches = [node for node, symbol in enumerate(shape) if symbol != PARAMETER]
        arrays = (
            *traces[k],
            residuals[k],
            unexplained[k],
            bases[k, :count],
            unmixes[k, :count, :count],
        )
        return Parent(elites[k], *arrays, slots[k], branches, _symbols_above(shape))

    return list(map(parent, range(len(elites))))


@lru_cache(maxsize=256)
def _symbols_above(shape: str) -> Sequence[str]:
    ends, above = subtree_ends(shape), [""] * len(shape)
    for node, symbol in enumerate(shape):
        child = node + 1
        while child < ends[node]:
            above[child], child = symbol, ends[child]
    return above
