"""What every edit takes, and what it gives."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from genomial.core.arrays import Floats
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.genes import Library
from genomial.core.guided.luck import markup
from genomial.core.guided.parent import Parent
from genomial.core.guided.settings import Settings
from genomial.core.language.program import Program
from genomial.core.search.problem import Problem

TRUST = 0.7  # the share of the linear step that a child starts from, where the edit is not linear


class Child(NamedTuple):
    """An edited formula. It is simplified only if it fits well, as that costs more than the fit.

    Attributes:
        parent: What it was made from.
        program: With good starting values for its parameters.
        spare: About how many nodes simplifying would remove.
    """

    parent: Parent
    program: Program
    spare: int = 0


@dataclass(frozen=True, eq=False)
class Workshop:
    """One generation's means.

    Attributes:
        dice: For single draws, at which Python's generator is ten times as fast as NumPy's.
        sample: The rows that children are fitted to.
        max_size: The most nodes in a child.
        bars: The archive's entry bars, by complexity.
        records: Its least error at each complexity or below.
    """

    dice: Random
    problem: Problem
    sample: Objective
    settings: Settings
    library: Library
    max_size: int
    bars: Floats
    records: Floats

    def bar(self, complexity: Any) -> Any:
        """The error that a formula of this complexity must get below, for one or for an array."""
        return self.bars.take(complexity, mode="clip")

    def record(self, complexity: Any) -> Any:
        return self.records.take(complexity, mode="clip")

    def markup(self, luck: Any) -> Any:
        return markup(luck, self.sample)

    def some(self, choices: list[Any], count: int) -> list[Any]:
        return self.dice.sample(choices, count) if count < len(choices) else choices
