"""What a user asks of a formula, besides a good fit."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from genomial.core.language.program import Program

MOST_COST = 1000


@dataclass(frozen=True)
class Demands:
    """Each is optional.

    Attributes:
        costs: What operators add to a formula's size, by name. Any other node adds 1.
        tolerance: The worst error that is accepted on any row.
        trends: The inputs with which the formula must not fall (1) or not rise (-1), by number.
    """

    costs: tuple[tuple[str, int], ...] = ()
    tolerance: float | None = None
    trends: tuple[tuple[int, int], ...] = ()

    @cached_property
    def is_thrifty(self) -> bool:
        """Whether formulas compete on what they cost to run, and not on how they read."""
        return bool(self.costs) or self.tolerance is not None

    def surcharge(self, program: Program) -> int:
        """Its size, less its nodes."""
        if not self.costs:
            return 0
        used = filter(None, map(program.operators.get, program.shape))
        return sum(self._prices.get(operator.name, 1) - 1 for operator in used)

    @cached_property
    def _prices(self) -> dict[str, int]:
        return dict(self.costs)


NO_DEMANDS = Demands()
