"""Holding a formula's inputs to their ranges."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from genomial.core.evaluation.reference import values_of
from genomial.core.language.program import Program, apply, substitute, variable
from genomial.warning import warn
from genomial_codegen.export.formula import Formula
from genomial_codegen.export.precision import spread_over_ranges


def clamp(program: Program, ranges: Sequence[tuple[float, float]]) -> Program:
    def held(index: int) -> Program:
        low, high = ranges[index]
        return apply("min", apply("max", variable(index, len(ranges)), low), high)

    return substitute(program, held)


def check_ends(formula: Formula) -> None:
    """Clamping is no protection if the formula is undefined at the end of a range."""
    used, points = formula.program.inputs, spread_over_ranges(formula, 256)
    for index in used:
        for end in formula.ranges[index] if formula.ranges else ():
            at_end = points.copy()
            at_end[index] = end
            if not np.isfinite(values_of(formula.program, at_end)).any():
                message = (
                    f"the formula is undefined where {formula.names[index]!r} is {end!r}, the end "
                    "of its range. Narrow that range with `with_ranges`."
                )
                if len(used) == 1:
                    raise ValueError(message)
                warn(message)  # some rare setting of the other inputs may yet be fine
