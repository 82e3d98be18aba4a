"""The best model at each size, which prints as a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import overload

from genomial.core.evaluation.losses import LOSSES
from genomial.models.model import Model
from genomial.models.table import Table


class Front(Sequence[Model]):
    """Models, smallest first, each with a lower training error than those before it."""

    def __init__(self, models: Iterable[Model], chosen: Model, hall: Iterable[Model] = ()) -> None:
        self._models = tuple(models)
        self.chosen, self.hall_of_fame = chosen, tuple(hall)

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> Front: ...
    def __getitem__(self, index: int | slice) -> Model | Front:
        if isinstance(index, slice):
            return Front(self._models[index], self.chosen)
        return self._models[index]

    def __len__(self) -> int:
        return len(self._models)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._models == tuple(other)

    def __repr__(self) -> str:
        rows = [(" ", "size", LOSSES[self.chosen.loss].error_name, "formula")]
        for model in self:
            mark = "*" if model is self.chosen else " "
            rows.append((mark, str(model.size), f"{model.error:#.4g}".rstrip("."), str(model)))
        width = max(len(row[2]) for row in rows)
        return "\n".join(
            f"{mark} {size:>4}  {error:>{width}}  {formula}" for mark, size, error, formula in rows
        )

    def _repr_html_(self) -> str:
        error_name = LOSSES[self.chosen.loss].error_name
        return Table(
            {"chosen": m is self.chosen, "size": m.size, error_name: m.error, "formula": m}
            for m in self
        )._repr_html_()
