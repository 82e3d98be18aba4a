"""The protocol between the search and a backend."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.language.alphabet import ARITY, PARAMETER, by_code
from genomial.core.language.operators import Definitions
from genomial.core.language.program import Program, assemble, in_common

if TYPE_CHECKING:
    from genomial.core.evaluation.objective import Objective

_ARITIES = by_code(ARITY.__getitem__, 0)


def arities_of(codes: Indices) -> Indices:
    return np.asarray(_ARITIES.take(codes, mode="clip"))


class Batch(NamedTuple):
    """Programs side by side: their shapes, and a row of parameters each, padded with zeros."""

    shapes: Sequence[str]
    parameters: Floats
    definitions: Definitions = ()

    @classmethod
    def of(cls, programs: Sequence[Program]) -> Batch:
        counts = np.array([len(program.parameters) for program in programs], int)
        parameters = np.zeros((len(programs), counts.max(initial=0)))
        values = [value for program in programs for value in program.parameters]
        parameters[np.arange(parameters.shape[1]) < counts[:, None]] = values
        shapes, definitions = in_common(programs)
        return cls(shapes, parameters, definitions)

    def take(self, rows: Indices) -> Batch:
        shapes = [self.shapes[row] for row in rows.tolist()]
        return Batch(shapes, self.parameters[rows], self.definitions)

    def part(self, rows: slice) -> Batch:
        return Batch(self.shapes[rows], self.parameters[rows], self.definitions)

    def program(self, row: int, n_inputs: int) -> Program:
        shape = self.shapes[row]
        values = self.parameters[row, : shape.count(PARAMETER)]
        return assemble(shape, tuple(values.tolist()), n_inputs, self.definitions)

    def programs(self, n_inputs: int) -> list[Program]:
        return [self.program(row, n_inputs) for row in range(len(self.shapes))]

    def nodes(self) -> Indices:
        """Every node's code point, one program after another."""
        return np.frombuffer("".join(self.shapes).encode("utf-32-le"), "<u4")

    def roots(self) -> Indices:
        """Where each program starts in `nodes()`."""
        return np.array([0, *accumulate(map(len, self.shapes))][:-1], int)

    def ends(self, starts: Indices) -> Indices:
        """For some of `nodes()`, the index just past each one's subtree."""
        # Count the arguments still owed: a subtree ends where that first falls below its start.
        arities = arities_of(self.nodes())
        owed = np.concatenate([[0], np.cumsum(arities - 1)])
        keys = owed * len(owed) + np.arange(len(owed))
        ordered = np.sort(keys)
        ends: Indices = ordered[np.searchsorted(ordered, keys[starts] - len(owed))] % len(owed)
        return ends


class NormalEquations(NamedTuple):
    """For each program, with Jacobian J, residuals r and the loss's row weights W.

    Attributes:
        losses: The weighted sum of penalties; infinite if any row is undefined. (programs,)
        curvatures: J'WJ, padded with zeros. (programs, parameters, parameters)
        gradients: J'Wr, padded with zeros. (programs, parameters)
    """

    losses: Floats
    curvatures: Floats
    gradients: Floats


class Evaluator(Protocol):
    """IEEE arithmetic on a batch of programs. `columns` has the shape (inputs, rows).

    A node's adjoint is the derivative of the program's value by that node's value. Where it is
    not finite, as for `sqrt` at 0, it counts as 0, so that one such row cannot spoil a fit.
    """

    def values(self, batch: Batch, columns: Floats) -> Floats:
        """Each program's value on each row. (programs, rows)"""

    def losses(self, batch: Batch, objective: Objective) -> Floats:
        """Each program's weighted sum of penalties, which may be NaN. (programs,)"""

    def ranges(self, batch: Batch, columns: Floats) -> tuple[Floats, Floats]:
        """Each node's least and greatest value, or NaN if it is ever not finite. (nodes,)"""

    def trace(self, program: Program, columns: Floats) -> tuple[Floats, Floats]:
        """Each node's values and adjoints. (nodes, rows)"""

    def variances(self, batch: Batch, columns: Floats, factors: Floats) -> tuple[Floats, Floats]:
        """Each program's values, and their variances |Lj|^2, where j is a row of the Jacobian.

        `factors` holds each program's lower triangular L, for which L'L is the covariance of its
        parameters. Both results have the shape (programs, rows).
        """

    def normal_equations(
        self, batch: Batch, objective: Objective, smoothing: Floats
    ) -> NormalEquations:
        """What a Gauss-Newton step needs. `smoothing` is the loss's `s` for each program."""
