"""What every edit takes, and what it gives."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.genes import Library
from genomial.core.guided.luck import markup
from genomial.core.guided.parent import Parent
from genomial.core.guided.settings import Settings
from genomial.core.language.program import Program
from genomial.core.search.problem import Problem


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
    """

    dice: Random
    problem: Problem
    sample: Objective
    settings: Settings
    library: Library
    max_size: int
    bars: Floats

    def bar(self, complexity: Any) -> Any:
        """The error that a formula of this complexity must get below, for one or for an array."""
        return self.bars.take(complexity, mode="clip")

    def shortfall(self, parent: Parent, added: Any, luck: Any, left: Any) -> Any:
        """Children's expected errors over their bars.

        They have `added` more complexity and `luck` more than their parent, and the share `left`
        of its loss.
        """
        overfit = parent.overfit * markup(luck, self.sample)
        error = parent.elite.fitted_error * overfit * np.sqrt(left)
        return error / self.bar(parent.elite.complexity + added)

    def some(self, choices: list[Any], count: int) -> list[Any]:
        return self.dice.sample(choices, count) if count < len(choices) else choices
