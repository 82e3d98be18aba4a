"""The loss table. Every loss is fitted as least squares, with weights that follow the residuals."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Any

from genomial.core.arrays import Floats
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program

#: By degree: the penalty of a residual `r`, and the row weight that makes a least-squares step
#: reduce it. A corner is smoothed over the width `s`.
_PENALTIES = {
    1: ("abs(r)", "1/max(abs(r), s)"),
    2: ("r**2", "1"),
    8: ("((r**2)**2)**2", "(r**2)**3"),
}
DEGREES = tuple(_PENALTIES)


@dataclass(frozen=True)
class Loss:
    """How a row's residual is charged.

    Attributes:
        name: How users spell it.
        error_name: What its error is called.
        degree: A search lowers the mean of the residuals' sizes to this power.
        is_relative: Whether each residual is first divided by the target.
        function: The user's own penalties, from the target and the predictions.
    """

    name: str
    error_name: str
    degree: int
    is_relative: bool = False
    function: Callable[[Floats, Floats], Any] | None = None

    @property
    def is_robust(self) -> bool:
        """Whether users choose it to see past outliers."""
        return self.degree == 1 and not self.function

    @property
    def has_statistics(self) -> bool:
        """Whether its error tells the noise, from which standard errors follow."""
        return self.degree <= 2 and not self.function


SQUARED = Loss("squared", "RMSE", degree=2)
ABSOLUTE = Loss("absolute", "MAE", degree=1)
RELATIVE = Loss("relative", "RMS relative error", degree=2, is_relative=True)
# These two have a last stage of their own. See `last_stages.py`.
HUBER = Loss("huber", "MAE", degree=1)
MAX = Loss("max", "max error", degree=8)
CUSTOM = Loss("custom", "mean loss", degree=1)

LOSSES: Mapping[str, Loss] = MappingProxyType(
    {loss.name: loss for loss in (SQUARED, ABSOLUTE, HUBER, RELATIVE, MAX, CUSTOM)}
)


@cache
def formulas(degree: int) -> tuple[Program, Program]:
    """The penalty and the weight, as programs over `r` and `s`."""
    penalty, weight = _PENALTIES[degree]
    return parse(penalty, ("r", "s")), parse(weight, ("r", "s"))
