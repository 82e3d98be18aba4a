"""The loss table."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

from genomial.core.language.parsing import parse
from genomial.core.language.program import Program


@dataclass(frozen=True)
class Loss:
    """How a row's residual `r` is charged.

    Attributes:
        name: How users spell it.
        error_name: What its error, in the target's units, is called.
        penalty: The charge, as a formula in `r`.
        weight: The row weight that makes a least-squares step reduce the charge, as a formula
            in `r` and the width `s` over which a corner is smoothed.
        degree: The penalty is in the target's units to this power.
        is_robust: Whether users choose it to see past outliers.
    """

    name: str
    error_name: str
    penalty: str
    weight: str
    degree: int
    is_robust: bool = False

    @cached_property
    def formulas(self) -> tuple[Program, Program]:
        """The penalty and the weight, as programs over `r` and `s`."""
        return parse(self.penalty, ("r", "s")), parse(self.weight, ("r", "s"))

    @property
    def reweights(self) -> bool:
        return bool(self.formulas[1].inputs)


_TABLE = (
    Loss("squared", "RMSE", penalty="r**2", weight="1", degree=2),
    Loss("absolute", "MAE", penalty="abs(r)", weight="1/max(abs(r), s)", degree=1, is_robust=True),
)

LOSSES: Mapping[str, Loss] = MappingProxyType({loss.name: loss for loss in _TABLE})
