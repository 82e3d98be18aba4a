"""What a strategy is asked to solve."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch, Evaluator
from genomial.core.evaluation.objective import Objective
from genomial.core.language.alphabet import input_symbol
from genomial.core.language.complexity import complexity
from genomial.core.language.definitions import written_out, written_size
from genomial.core.language.operators import Vocabulary
from genomial.core.language.program import (
    MAX_NODES,
    Program,
    as_program,
    assemble,
    in_common,
    substitute,
    variable,
)
from genomial.core.language.simplify import simplify
from genomial.core.language.vocabulary import in_order, own_operators, read_vocabulary
from genomial.core.search.demands import NO_DEMANDS, Demands
from genomial.core.search.monotony import is_proved, never_fall, sweeps
from genomial.core.search.sampling import (
    MOST_SAMPLED,
    Sampler,
    extreme_rows,
    outlier_points,
    probe_points,
)

if TYPE_CHECKING:
    from numpy.random import Generator

Origins: TypeAlias = tuple[tuple[int, float], ...]

_TAIL_ROWS, _TAIL_QUANTILES = 2048, (0.002, 0.25, 0.75, 0.998)
_FAR_FROM_ZERO = 30  # in widths of the column's range


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows, a loss, operators and limits. Build one with `Problem.of`.

    A column that lies far from zero, such as a timestamp, makes every constant near it
    ill-conditioned. So the search also sees that column minus a round origin, as a further input.

    Attributes:
        objective: All the training rows.
        entries: The names and definitions of the operators that formulas may use.
        max_size: The most nodes in a formula.
        evaluator: The backend.
        origins: For each further input, the column that it shifts and by how much.
        sampler: Draws the rows that a search works on.
        probes: Points in and a little beyond the data, where formulas must behave. (inputs, points)
        outliers: Points well beyond the data, where it is better if they do. (inputs, points)
        demands: What else the user asks of a formula.
        box: Each column's least and greatest value, within which trends must hold. (columns, 2)
        sweeps: Points at which trends are tested before they are proved. (inputs, points)
    """

    objective: Objective
    entries: tuple[str, ...]
    max_size: int
    evaluator: Evaluator
    origins: Origins
    sampler: Sampler
    probes: Floats
    outliers: Floats
    demands: Demands
    box: Floats
    sweeps: Floats
    _samples: dict[int, Objective] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        objective: Objective,
        entries: tuple[str, ...],
        max_size: int,
        evaluator: Evaluator,
        rng: Generator,
        demands: Demands = NO_DEMANDS,
        box: Floats | None = None,
    ) -> Problem:
        origins, box = _origins(objective.box), objective.box if box is None else box
        extremes = extreme_rows(objective)
        sampler = Sampler.of(objective.weights, extremes, rng)
        probes = _with_shifted(probe_points(objective, extremes, rng), origins)
        outliers = _with_shifted(outlier_points(objective, rng), origins)
        entries = in_order(["add", "mul", *entries])
        swept = _with_shifted(sweeps(box, demands.trends, rng), origins)
        return cls(
            objective,
            entries,
            max_size,
            evaluator,
            origins,
            sampler,
            probes,
            outliers,
            demands,
            box,
            swept,
        )

    @cached_property
    def operators(self) -> Vocabulary:
        return read_vocabulary(self.entries)

    @property
    def n_inputs(self) -> int:
        """The table's columns, and the shifted ones after them."""
        return len(self.probes)

    def sample(self, rows: int) -> Objective:
        """At most `rows` rows that stand for all of them. A larger sample holds a smaller one."""
        rows = min(rows, len(self.objective), MOST_SAMPLED)
        if rows not in self._samples:
            whole = self.objective
            picked, weights = self.sampler.draw(rows)
            columns = _with_shifted(whole.columns[:, picked], self.origins)
            self._samples[rows] = Objective(columns, whole.target[picked], weights, whole.loss)
        return self._samples[rows]

    @cached_property
    def target_range(self) -> tuple[float, float]:
        return float(self.objective.target.min()), float(self.objective.target.max())

    @cached_property
    def tail_length(self) -> float:
        """The width of nearly all the target's values, over that of the middle half."""
        least, low, high, most = np.quantile(self.sample(_TAIL_ROWS).target, _TAIL_QUANTILES)
        return float((most - least) / (high - low)) if high > low else 1.0

    def size(self, program: Program) -> int:
        """Its nodes, once it is written over the table's own columns."""
        return len(self._final_shape(program))

    def complexity(self, program: Program) -> int:
        """How much there is to read or to run, once it is written over the table's own columns."""
        if self.demands.is_thrifty:
            return self.size(program) + self.demands.surcharge(program)
        return complexity(self._final_shape(program))

    def allows(self, program: Program) -> bool:
        used = map(program.operators.get, set(program.shape))
        is_known = all(each == self.operators.get(each.name) for each in used if each)
        return is_known and self.size(program) <= self.max_size

    def may_keep_trends(self, batch: Batch) -> Mask:
        if not self.demands.trends:
            return np.ones(len(batch.shapes), bool)
        return never_fall(self.evaluator.values(batch, self.sweeps))

    def keeps_trends(self, program: Program) -> bool:
        trends = self.demands.trends
        return not trends or is_proved(self.over_table(program), self.box, trends)

    def over_table(self, program: Program) -> Program:
        """The same formula over the table's own columns."""
        count = len(self.objective.columns)

        def spell_out(index: int) -> Program:
            if index < count:
                return variable(index, count)
            column, origin = self.origins[index - count]
            return variable(column, count) + -origin

        written = substitute(program, spell_out) if self.origins else program
        return assemble(written.shape, written.parameters, count, written.definitions)

    def adopt(self, program: Program, origins: Origins) -> Program:
        """A formula from a problem with the same columns and those origins, over these inputs."""
        count = len(self.objective.columns)
        own = {column: (count + k, origin) for k, (column, origin) in enumerate(self.origins)}

        def translate(index: int) -> Program:
            if index < count:
                return variable(index, self.n_inputs)
            column, old_origin = origins[index - count]
            place, origin = own.get(column, (column, 0.0))
            return variable(place, self.n_inputs) + (origin - old_origin)

        return simplify(substitute(self.spelt(program), translate), self.operators)

    def spelt(self, program: Program) -> Program:
        """With this problem's symbols for the user's own operators, or else with their meanings."""
        if any(own != self.operators.get(own.name) for own in program.definitions):
            program = written_out(program) if written_size(program) < MAX_NODES else as_program(0)
        (shape,), definitions = in_common([program], own_operators(self.operators))
        return assemble(shape, program.parameters, program.n_inputs, definitions)

    def __getstate__(self) -> dict[str, Any]:
        """A worker draws its samples sooner than it could be sent them."""
        return vars(self) | {"_samples": {}}

    def _final_shape(self, program: Program) -> str:
        return program.shape.translate(self._spelt_out) if self.origins else program.shape

    @cached_property
    def _spelt_out(self) -> dict[int, str]:
        shifted = range(len(self.objective.columns), self.n_inputs)
        return {ord(input_symbol(i)): self.over_table(variable(i, 0)).shape for i in shifted}


def _origins(box: Floats) -> Origins:
    lows, widths = box[:, 0], box[:, 1] - box[:, 0]
    far = np.flatnonzero((widths > 0) & (abs(lows) > _FAR_FROM_ZERO * widths))
    return tuple(
        (int(i), round(float(lows[i]), -int(np.floor(np.log10(widths[i]))) + 1)) for i in far
    )


def _with_shifted(columns: Floats, origins: Origins) -> Floats:
    shifted = [columns[column] - origin for column, origin in origins]
    return np.ascontiguousarray(np.vstack([columns, *shifted]) if shifted else columns)
