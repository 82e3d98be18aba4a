"""The best model at each size, which prints as a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import overload

from genomial.core.evaluation.losses import LOSSES, MAX
from genomial.models.model import Model
from genomial.models.table import Table

_ALARM = "background: #b3261e; color: white; font-weight: bold; padding: 0.5em 0.8em"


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
        errors = self._errors()
        rows = [[" ", "size", *errors, "formula"]]
        for model, *own in zip(self, *errors.values()):
            figures = (f"{error:#.4g}".rstrip(".") for error in own)
            rows.append(
                ["*" if model is self.chosen else " ", str(model.size), *figures, str(model)]
            )
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = (
            f"{mark} {'  '.join(map(str.rjust, figures, widths[1:]))}  {formula}"
            for mark, *figures, formula in rows
        )
        return "\n".join([*lines, *self.chosen._notes()])

    def _repr_html_(self) -> str:
        errors = self._errors()
        table = Table(
            {"chosen": m is self.chosen, "size": m.size, **dict(zip(errors, own)), "formula": m}
            for m, *own in zip(self, *errors.values())
        )
        style = _ALARM if self.chosen.meets_tolerance is False else ""
        verdicts = (f'<p style="{style}">{note}</p>' for note in self.chosen._notes())
        return "".join(verdicts) + table._repr_html_()

    def _errors(self) -> dict[str, list[float | None]]:
        """Columns by name. A tolerance is about the worst row, so it adds that."""
        errors = {LOSSES[self.chosen.loss].error_name: [model.error for model in self]}
        if self.chosen.tolerance is not None:
            errors[MAX.error_name] = [model.max_error for model in self]
        return errors
