"""Power laws with free exponents, as parts of a program.

Such a law is `exp(e0*L0 + e1*L1 + ...)`, where the `L` are further inputs: the centred logarithms
of the positive columns. It always has the same shape, so it can be found again by a text search.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.language.algebra import Algebra, Number, Piece, Product
from genomial.core.language.alphabet import PARAMETER, input_index, input_symbol
from genomial.core.language.program import Program, apply, assemble, variable


@dataclass(frozen=True)
class PowerLaws:
    """Power laws in some of a problem's inputs.

    Attributes:
        n_inputs: How many inputs the problem has. Further ones are numbered from there.
        bases: The inputs that are raised to powers.
        centres: The mean logarithm of each.
    """

    n_inputs: int
    bases: tuple[int, ...]
    centres: tuple[float, ...]

    @classmethod
    def over(cls, columns: Floats) -> PowerLaws:
        """In all the columns that are positive and vary."""
        lows = columns.min(axis=1)
        bases = np.flatnonzero((lows > 0) & (lows < columns.max(axis=1)))
        centres = np.log(columns[bases]).mean(axis=1)
        return cls(len(columns), tuple(bases.tolist()), tuple(centres.tolist()))

    @cached_property
    def shape(self) -> str:
        terms = (0.0 * variable(self.n_inputs + k, 0) for k in range(len(self.bases)))
        return apply("exp", reduce(add, terms)).shape

    def logarithms(self, columns: Floats) -> Floats:
        return np.asarray(np.log(columns[list(self.bases)]) - np.array(self.centres)[:, None])

    def places(self, program: Program) -> list[range]:
        """For each law in the program, where its exponents are among the parameters."""
        places, place = [], 0
        for stretch in program.shape.split(self.shape)[:-1]:
            first = place + stretch.count(PARAMETER)
            places.append(range(first, place := first + len(self.bases)))
        return places

    def collapse(self, program: Program, exponents: list[Sequence[float]]) -> Program:
        """With a new input for each law, whose exponents are appended to `exponents`."""
        shape, parameters, removed = program.shape, list(program.parameters), 0
        for places in self.places(program):
            shape = shape.replace(self.shape, input_symbol(self.n_inputs + len(exponents)), 1)
            exponents.append(program.parameters[places.start : places.stop])
            del parameters[places.start - removed : places.stop - removed]
            removed += len(places)
        return assemble(
            shape, tuple(parameters), self.n_inputs + len(exponents), program.definitions
        )

    def relax(
        self, program: Program, exponents: Sequence[Sequence[float]], operators: Collection[str]
    ) -> Program:
        """Undo `collapse`, and give each term with a free coefficient one law for its inputs."""
        return _Relaxing(operators, self, exponents).rewrite(program)


class _Relaxing(Algebra):
    def __init__(
        self, operators: Collection[str], laws: PowerLaws, exponents: Sequence[Sequence[float]]
    ) -> None:
        super().__init__(operators)
        self._laws, self._exponents = laws, exponents

    def _write_term(self, product: Product, c: Number) -> Piece:
        laws = self._laws
        indices = [input_index(piece[0][0]) for piece, _ in product]
        has_law = any(index is not None and index >= laws.n_inputs for index in indices)
        if not has_law and not (product and isinstance(c, float)):
            return super()._write_term(product, c)
        total, others = np.zeros(len(laws.bases)), []
        for index, (piece, power) in zip(indices, product):
            if index is not None and index >= laws.n_inputs:
                total += power * np.array(self._exponents[index - laws.n_inputs])
            elif index in laws.bases:
                total[place := laws.bases.index(index)] += power
                c *= np.exp(power * laws.centres[place])
            else:
                others.append((piece, power))
        law = laws.shape, tuple(total.tolist())
        return super()._write_term(((law, 1), *others), float(c))

    def _write_product(self, product: Product, c: Number = 1) -> Piece:
        if any((input_index(piece[0][0]) or 0) >= self._laws.n_inputs for piece, _ in product):
            return self._write_term(product, c)
        return super()._write_product(product, c)
