"""A parent, linearised: how its residuals respond to each of its nodes."""

from __future__ import annotations

from dataclasses import dataclass

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.fitting import whiten
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.archive import Elite
from genomial.core.language.alphabet import PARAMETER
from genomial.core.language.program import Program, assemble, subtree_ends
from genomial.core.products import matmul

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
    above: list[str]

    @classmethod
    def of(cls, elite: Elite, rows: Objective, evaluator: Evaluator) -> Parent:
        shape = elite.program.shape
        values, adjoints = evaluator.trace(elite.program, rows.columns)
        residuals = rows.target - values[0]
        if rows.loss.degree > 2:  # its own weights would leave a handful of rows
            rows = rows.least_squares
        scale = rows.root_weights(residuals, _SMOOTHING * elite.fitted_error)
        adjoints *= scale
        residuals *= scale
        slots = elite.program.slots
        branches = [node for node, symbol in enumerate(shape) if symbol != PARAMETER]
        basis, unmix = orthonormalise(adjoints[slots])
        unexplained = residuals - (basis @ residuals) @ basis
        arrays = values, adjoints, residuals, unexplained, basis, unmix
        return cls(elite, *arrays, slots, branches, _symbols_above(shape))

    @property
    def program(self) -> Program:
        return self.elite.program

    @property
    def overfit(self) -> float:
        """The expected ratio of a child's leave-one-out error to its plain one."""
        return float((self.elite.error / self.elite.fitted_error) ** _PESSIMISM)

    def moved(self, steps: Floats) -> Program:
        """The formula with `steps` added to its parameters."""
        program = self.program
        parameters = tuple((steps + program.parameters).tolist())
        return assemble(program.shape, parameters, program.n_inputs, program.definitions)


def orthonormalise(vectors: Floats) -> tuple[Floats, Floats]:
    """Orthonormal rows with the span of `vectors`, and the L for which they are `L @ vectors`."""
    unmix = whiten(matmul(vectors, vectors.T))
    return matmul(unmix, vectors), unmix


def _symbols_above(shape: str) -> list[str]:
    ends, above = subtree_ends(shape), [""] * len(shape)
    for node, symbol in enumerate(shape):
        child = node + 1
        while child < ends[node]:
            above[child], child = symbol, ends[child]
    return above
