"""One formula, with the names of its inputs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.checks import check_choice
from genomial.core.evaluation.losses import LOSSES
from genomial.core.evaluation.polishing import fit_precisely
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program
from genomial.core.search.finishing import Finished, measure
from genomial.core.search.problem import Problem
from genomial.inputs.numbers import refuse
from genomial.inputs.ranges import read_ranges
from genomial.inputs.tables import MAX_COLUMNS, checked_names, default_names, read_matching
from genomial.inputs.training import read_data
from genomial.models.clamping import check_ends, clamp
from genomial.models.exports import Exports
from genomial.models.prediction import predict_columns, predict_plain_row
from genomial.running.backends import evaluator_named
from genomial.warning import warn
from genomial_codegen.export.formula import Formula


@dataclass(frozen=True, repr=False)
class Model(Exports):
    """A formula that predicts. It is immutable, and holds no training rows.

    >>> model = Model.parse("0.5*(a + b)", names=["a", "b"])
    >>> model.predict([4, 6])
    array([5.])

    Attributes:
        program: The formula, with every digit of its constants.
        names: Its inputs, in order.
        loss: The loss that it is fitted by.
        error: On all the training rows, in the target's units: the RMSE for the squared loss, and
            the MAE for the absolute one. None if it was never fitted.
        max_error: The largest error on any training row. None if it was never fitted.
    """

    program: Program
    names: tuple[str, ...]
    loss: str = "squared"
    error: float | None = None
    max_error: float | None = None
    _ranges: tuple[tuple[float, float], ...] | None = field(default=None, kw_only=True)
    _rounded: Program | None = field(default=None, kw_only=True, compare=False)
    _unclamped: Model | None = field(default=None, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.program, Program):
            raise TypeError("program must be a Program. To read text, use Model.parse(text).")
        object.__setattr__(self, "names", _read_names(self.names))
        check_choice(self.loss, "loss", LOSSES)
        if len(self.names) != self.program.n_inputs:
            raise ValueError(
                f"names has {len(self.names)} entries. Give one for each of the program's "
                f"{self.program.n_inputs} inputs."
            )

    @classmethod
    def parse(cls, text: str, names: Iterable[str] | None = None) -> Model:
        """Read a formula in Python's syntax. Nothing is executed.

        A number with a point or an exponent is a parameter, which `refit` moves. A name that is
        not an identifier goes in backticks. Without `names` the inputs are `x0`, `x1`, ...
        """
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {type(text).__name__}.")
        if names is None:
            highest = max(map(int, re.findall(r"\bx([0-9]{1,5})\b", text)), default=0)
            names = default_names(min(highest + 1, MAX_COLUMNS))
        names = _read_names(names)
        return cls(parse(text, names), names)

    @classmethod
    def from_json(cls, text: str | bytes) -> Model:
        """Read what `to_json` wrote. Nothing is executed."""
        from genomial.saving.documents import reading
        from genomial.saving.models import model_from

        if not isinstance(text, str | bytes):
            raise TypeError(f"text must be a string of JSON, not {type(text).__name__}.")
        with reading("model", text, "text") as fields:
            return model_from(fields)

    def to_json(self) -> str:
        """The whole model as text, for a file or a database."""
        from genomial.saving.documents import to_text
        from genomial.saving.models import model_fields

        return to_text("model", model_fields(self))

    @property
    def size(self) -> int:
        """How many inputs, numbers and operations the printed formula has."""
        return len(self.program)

    @property
    def ranges(self) -> dict[str, tuple[float, float]] | None:
        """Each input's least and greatest training value. None if it was never fitted."""
        return None if self._ranges is None else dict(zip(self.names, self._ranges))

    def predict(self, X: Any) -> Floats:
        """One value for each row: NaN, with a warning, where the formula is undefined.

        A frame's columns are matched by name. A 1-D `X` is one row, or a column if the model has
        one input.
        """
        if (value := predict_plain_row(self.program, X)) is not None:
            return np.array([value])
        values = predict_columns(self.program, read_matching(X, self.names))
        if (undefined := np.isnan(values)).any():
            warn(
                f"the formula is undefined in row {undefined.argmax()} of X ({undefined.sum():,} "
                "row(s) in all), so the prediction there is NaN. Compare it with `ranges`."
            )
        return values

    def refit(self, X: Any, y: Any, sample_weight: Any = None) -> Model:
        """The same formula, with its parameters fitted to these rows from where they stand."""
        if self._unclamped:
            return self._unclamped.refit(X, y, sample_weight).clamped()
        objective = read_data(X, y, sample_weight, self.names).objective(LOSSES[self.loss])
        if (undefined := ~(abs(predict_columns(self.program, objective.columns)) < 1e150)).any():
            remedy = "Drop those rows, or start from other parameters."
            refuse(
                undefined[None], "X", None, "a point where the formula is undefined or huge", remedy
            )
        evaluator = evaluator_named("auto")
        program = fit_precisely(self.program, objective, evaluator)
        problem = Problem.of(objective, (), self.size, evaluator, np.random.default_rng(0))
        return fitted_models(measure([program], problem), self.names, problem)[0]

    def with_ranges(self, ranges: Mapping[str, tuple[float, float]]) -> Model:
        """The same model with other `(low, high)` ranges, by input, for `clamped` and `to_c`."""
        merged = read_ranges(ranges, self.names, self.ranges or {})
        if self._unclamped:
            return replace(self._unclamped, _ranges=merged).clamped()
        return replace(self, _ranges=merged)

    def clamped(self) -> Model:
        """The same model with its inputs held to `ranges`, in `predict` and in every export."""
        if self._unclamped:
            return self
        if (ranges := self._ranges) is None:
            raise ValueError("this model has no ranges. Call refit(X, y) or with_ranges first.")
        check_ends(self._formula)
        program, rounded = (clamp(p, ranges) for p in (self.program, self._rounded or self.program))
        return replace(self, program=program, _rounded=rounded, _unclamped=self)

    @property
    def _formula(self) -> Formula:
        return Formula(self.program, self.names, self._ranges, self.error)

    def __str__(self) -> str:
        """The formula, with the fewest digits that keep the fit."""
        return self._formula.text(self._rounded)

    __repr__ = __str__


def fitted_models(
    formulas: Iterable[Finished], names: tuple[str, ...], problem: Problem
) -> list[Model]:
    columns, loss = problem.objective.columns, problem.objective.loss.name
    ranges = tuple(zip(columns.min(axis=1).tolist(), columns.max(axis=1).tolist()))
    return [
        Model(f.program, names, loss, f.error, f.max_error, _ranges=ranges, _rounded=f.rounded)
        for f in formulas
    ]


def _read_names(names: Iterable[str]) -> tuple[str, ...]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise TypeError(f"names must be a list such as ['t', 'load'], not {names!r}.")
    return checked_names(names, "names")
