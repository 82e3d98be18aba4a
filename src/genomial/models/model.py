"""One formula, with the names of its inputs."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.checks import check_choice
from genomial.core.evaluation.losses import CUSTOM, LOSSES, SQUARED, Loss
from genomial.core.evaluation.objective import Objective
from genomial.core.language.operators import OPERATORS
from genomial.core.language.parsing import parse
from genomial.core.language.program import Program
from genomial.core.language.vocabulary import read_vocabulary
from genomial.core.search.demands import NO_DEMANDS, Demands
from genomial.core.search.monotony import is_proved
from genomial.inputs.demands import read_trends
from genomial.inputs.losses import read_loss
from genomial.inputs.ranges import read_ranges
from genomial.inputs.settings import read_operators
from genomial.inputs.tables import MAX_COLUMNS, checked_names, default_names, read_matching
from genomial.inputs.training import read_data
from genomial.models.clamping import check_ends, clamp
from genomial.models.exports import Exports
from genomial.models.prediction import predict_columns, predict_plain_row
from genomial.warning import warn
from genomial_codegen.export.formula import Formula

if TYPE_CHECKING:
    from genomial.models.table import Table

_LEAST_ROOM = 0.01  # the share of a tolerance that rounding may always add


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
        error: On all the training rows: the RMSE for the squared loss, the MAE for the absolute and
            Huber's, and the worst error for "max", all in the target's units; a share of the target
            for the relative one; and the mean of a function. None if it was never fitted.
        max_error: The largest error on any training row; and on any validation row, if there is a
            tolerance. None if it was never fitted.
        standard_errors: Of `program.parameters`, after `refit`; infinite for one that the rows
            cannot tell. None for "max" and a function, which say nothing of the noise.
    """

    program: Program
    names: tuple[str, ...]
    loss: str = "squared"
    error: float | None = None
    max_error: float | None = None
    standard_errors: tuple[float, ...] | None = None
    _demands: Demands = field(default=NO_DEMANDS, kw_only=True)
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
    def parse(
        cls, text: str, names: Iterable[str] | None = None, operators: Collection[str] = ()
    ) -> Model:
        """Read a formula in Python's syntax. Nothing is executed.

        A number with a point or an exponent is a parameter, which `refit` moves. A name that is
        not an identifier goes in backticks. Without `names` the inputs are `x0`, `x1`, ...
        `operators` holds the definitions of any of your own that it calls.
        """
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {type(text).__name__}.")
        if names is None:
            highest = max(map(int, re.findall(r"\bx([0-9]{1,5})\b", text)), default=0)
            names = default_names(min(highest + 1, MAX_COLUMNS))
        names = _read_names(names)
        own = read_vocabulary(read_operators(operators))
        return cls(parse(text, names, {**OPERATORS, **own}), names)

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
        """How many inputs, numbers and operations the printed formula has, with any `costs`."""
        return len(self.program) + self._demands.surcharge(self.program)

    @property
    def tolerance(self) -> float | None:
        """That of the search which found it."""
        return self._demands.tolerance

    @property
    def meets_tolerance(self) -> bool | None:
        return None if self.tolerance is None else (self.max_error or 0) <= self.tolerance

    @property
    def inputs(self) -> tuple[str, ...]:
        """Those of `names` that the formula uses."""
        return tuple(self.names[index] for index in self.program.inputs)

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

    def explain(self, row: Any) -> Table:
        """The calculation for one row, step by step.

        >>> Model.parse("0.5*(a + b)", names=["a", "b"]).explain([4, 6])
        step   calculation  value
        input  a                4
        input  b                6
        [1]    a + b           10
        [2]    0.5*[1]          5
        """
        from genomial.models.explaining import explain

        return explain(self, row)

    def report(
        self,
        path: str | PathLike[str],
        X: Any = None,
        y: Any = None,
        *,
        test: tuple[Any, Any] | None = None,
        title: str = "Formula",
    ) -> None:
        """Write one offline HTML page about this model. See `Regressor.report`."""
        from genomial.models.library import Entry
        from genomial.reporting.report import Subject, write_report

        write_report(path, Subject(title, {0: Entry(self, None, False)}, self), X, y, test)

    def to_mathml(self) -> str:
        """The formula as it is printed, as markup that browsers typeset."""
        from genomial_codegen.notation.mathml import mathml

        return mathml(self._shown, self.names)

    def refit(self, X: Any, y: Any, sample_weight: Any = None, loss: object = None) -> Model:
        """The same formula, with its parameters fitted to these rows from where they stand.

        It has `standard_errors`. `loss` is as a `Regressor`'s, and by default the model's own.
        """
        from genomial.models.fitting import refitted

        if self._unclamped:
            return self._unclamped.refit(X, y, sample_weight, loss).clamped()
        chosen = read_loss(self.loss if loss is None else loss)
        return refitted(self, read_data(X, y, sample_weight, self.names, chosen).objective(chosen))

    def is_monotonic(self, monotonic: Mapping[str, int]) -> bool:
        """Whether it can be proved to keep these trends within `ranges`. False is no disproof."""
        box, trends = np.array(self._known_ranges()), read_trends(monotonic, self.names)
        return not trends or is_proved(self.program, box, trends)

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
        ranges = self._known_ranges()
        check_ends(self._formula)
        program, rounded = (clamp(p, ranges) for p in (self.program, self._shown))
        return replace(
            self, program=program, standard_errors=None, _rounded=rounded, _unclamped=self
        )

    def _known_ranges(self) -> tuple[tuple[float, float], ...]:
        if self._ranges is None:
            raise ValueError("this model has no ranges. Call refit(X, y) or with_ranges first.")
        return self._ranges

    def _rows(self, X: Any, y: Any, sample_weight: Any = None) -> Objective:
        """The user's rows, checked, to score this model on."""
        loss = self._scoring_loss
        return read_data(X, y, sample_weight, self.names, loss).objective(loss)

    @property
    def _scoring_loss(self) -> Loss:
        """Its own, unless that is the user's function, which a model does not hold."""
        return SQUARED if self.loss == CUSTOM.name else LOSSES[self.loss]

    @property
    def _shown(self) -> Program:
        return self._rounded or self.program

    @property
    def _formula(self) -> Formula:
        room = None
        if self.tolerance and self.meets_tolerance:
            room = max(self.tolerance - (self.max_error or 0), _LEAST_ROOM * self.tolerance)
        return Formula(self.program, self.names, self._ranges, self.error, self._notes(), room)

    def _notes(self) -> tuple[str, ...]:
        if self.tolerance is None:
            return ()
        verdict = "Within" if self.meets_tolerance else "NOT WITHIN"
        worst = f"the worst row is off by {self.max_error:.4g} in double precision"
        return (f"{verdict} the tolerance of {self.tolerance:g}: {worst}.",)

    def _warn_of_miss(self) -> None:
        if self.meets_tolerance is False:
            warn(
                f"the formula misses tolerance={self.tolerance:g}: it is off by up to "
                f"{self.max_error:.4g}. Search for longer, allow more operators or a larger "
                "max_size, or raise the tolerance."
            )

    def __str__(self) -> str:
        """The formula, with the fewest digits that keep the fit."""
        return self._formula.text(self._rounded)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {Model(self._shown, self.names).to_latex()}$"


def _read_names(names: Iterable[str]) -> tuple[str, ...]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise TypeError(f"names must be a list such as ['t', 'load'], not {names!r}.")
    return checked_names(names, "names")
