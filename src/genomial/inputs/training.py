"""Training data: checked rows with a target and weights, and the share held out from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from genomial.core.arrays import Floats, Indices, Mask
from genomial.core.evaluation.losses import SQUARED, Loss
from genomial.core.evaluation.objective import Objective
from genomial.inputs.losses import check_target
from genomial.inputs.numbers import refuse
from genomial.inputs.tables import has_names, index_of, read_matching, read_table, read_vector

if TYPE_CHECKING:
    from numpy.random import Generator

LARGEST = 1e100  # squares and their sums must stay far inside float64
_MOST_SORTED_CELLS = 10_000
_MOST_COPIED_CELLS, _CELLS_AT_A_TIME = 25_000_000, 1 << 17
_MOST_REPEATS = 5  # of each row, on average


@dataclass(frozen=True, eq=False)
class Data:
    """The user's rows, less those of weight 0. They are our own copy, unless they are very many.

    Attributes:
        names: The inputs' names.
        columns: Of shape (inputs, rows).
        target: Of shape (rows,).
        weights: Of shape (rows,), and positive.
        times: The rows' ranks in time, if they came from a frame indexed by time.
        is_named: Whether the names are the user's own.
        seal: If the columns are not a copy, a checksum that tells whether they have changed.
    """

    names: tuple[str, ...]
    columns: Floats
    target: Floats
    weights: Floats
    times: Indices | None
    is_named: bool
    seal: int | None = None

    def __eq__(self, other: object) -> bool:
        contents = attrgetter("seal", "names", "columns", "target", "weights", "times")
        return self is other or (
            isinstance(other, Data) and all(map(np.array_equal, contents(self), contents(other)))
        )

    def is_intact(self) -> bool:
        return self.seal is None or self.seal == _seal(self.columns)

    def check_unchanged(self) -> None:
        if not self.is_intact():
            raise ValueError(
                "X has been changed since it was fitted, and a table so large is not copied. "
                "Pass X and y to fit_partial again."
            )

    def take(self, rows: Mask) -> Data:
        times = None if self.times is None else self.times[rows]
        columns = self.columns.compress(rows, axis=1)
        return Data(
            self.names, columns, self.target[rows], self.weights[rows], times, self.is_named
        )

    def canonical(self) -> Data:
        """A small table sorted, with repeated rows merged, so that a weight of 2 equals a repeat.

        A copy would also hide a row from leave-one-out errors. But where most rows are repeats,
        the values are coarse and each row is a measurement of its own.
        """
        if len(self.target) * len(self.names) > _MOST_SORTED_CELLS:
            return self
        table = np.column_stack([self.columns.T, self.target]).copy(order="C")
        keys = table.view(f"V{table.strides[0]}").ravel()
        _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
        if _MOST_REPEATS * len(first) < len(keys):
            return self
        columns = self.columns.take(first, axis=1)
        weights = np.bincount(groups, self.weights).astype(float)
        return Data(self.names, columns, self.target[first], weights, None, self.is_named)

    @cached_property
    def digest(self) -> str:
        """Tells this table from any other, without giving its rows away."""
        from hashlib import sha256  # it is slow to import

        if not self.is_intact():
            return "lost"  # which matches no table
        digest = sha256(ascii(self.names).encode())
        for array in (*self.columns, self.target, self.weights):
            digest.update(np.ascontiguousarray(array, "<f8").data)
        digest.update(b"" if self.times is None else self.times.astype("<i8").data)
        return digest.hexdigest()

    def objective(self, loss: Loss) -> Objective:
        return Objective(self.columns, self.target, self.weights / self.weights.sum(), loss)


def read_data(
    X: Any, y: Any, sample_weight: Any, names: Sequence[str] | None = None, loss: Loss = SQUARED
) -> Data:
    """Check rows to fit or score. With `names`, `X` must hold those inputs."""
    columns, names = read_table(X) if names is None else (read_matching(X, names), names)
    inputs, rows = columns.shape
    if not rows:
        raise ValueError("X has no rows. Pass at least one.")
    # scikit-learn's checks look for the words of these two.
    if not inputs:
        raise ValueError(
            f"X has no columns: 0 feature(s) (shape=({rows}, 0)) while a minimum of 1 is required."
        )
    if y is None:
        raise ValueError("this requires y to be passed, but the target y is None. Pass X and y.")
    target = read_vector(y, "y", X, rows)
    _check_magnitudes(columns, "X", names)
    _check_magnitudes(target[None], "y", None)
    target, is_huge = target.copy(), columns.size > _MOST_COPIED_CELLS
    columns = columns if is_huge else np.array(columns, order="C")
    data = Data(
        tuple(names),
        columns,
        target,
        _read_weights(sample_weight, X, rows),
        _times(X),
        has_names(X),
        _seal(columns) if is_huge and columns.base is not None else None,
    )
    check_target(loss, target, data.weights > 0)
    return data if data.weights.all() else data.take(data.weights > 0)


def read_validation(validation: Any, names: Sequence[str], loss: Loss) -> Data | float | None:
    if validation is None:
        return None
    if isinstance(validation, Real) and not isinstance(validation, bool):
        return read_share(validation)
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise TypeError(
            f"validation must be a fraction or a pair (X, y), not {type(validation).__name__}."
        )
    return read_pair(validation, "validation", names, loss)


def read_pair(pair: Any, argument: str, names: Sequence[str], loss: Loss) -> Data:
    """Rows given as `(X, y)`. Any fault in them is raised in the name of `argument`."""
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError(f"{argument} must be a pair (X, y), not {type(pair).__name__}.")
    try:
        return read_data(pair[0], pair[1], None, names, loss)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{argument}: {error}") from None


def read_share(validation: Any) -> float:
    if not 0 < float(validation) < 1:
        raise ValueError(f"validation must be a fraction between 0 and 1, not {validation!r}.")
    return float(validation)


def hold_out(data: Data, fraction: float, rng: Generator) -> tuple[Data, Data]:
    """Training rows and validation rows: the latest rows if they have times, else random ones."""
    rows = len(data.target)
    count = max(1, round(fraction * rows))
    if count >= rows:
        raise ValueError(
            f"validation={fraction} leaves none of the {rows} row(s) to train on. "
            "Lower it, or pass more rows."
        )
    order = rng.permutation(rows) if data.times is None else np.argsort(data.times)
    held = np.zeros(rows, bool)
    held[order[-count:]] = True
    return data.take(~held), data.take(held)


def _seal(columns: Floats) -> int:
    checksum, step = 0, _CELLS_AT_A_TIME // len(columns) + 1
    for start in range(0, columns.shape[1], step):
        checksum = crc32(np.ascontiguousarray(columns[:, start : start + step].T).data, checksum)
    return checksum


def _read_weights(sample_weight: Any, X: Any, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    weights = read_vector(sample_weight, "sample_weight", X, rows)
    if weights.min() < 0:
        refuse(weights[None] < 0, "sample_weight", None, "a negative value", "Use 0 to drop a row.")
    if not weights.any():
        raise ValueError("sample_weight is zero in every row. Give some rows a positive weight.")
    scaled: Floats = np.ldexp(weights, -np.frexp(weights.max())[1] + 1)  # this rounds nothing
    return scaled


def _check_magnitudes(columns: Floats, argument: str, names: Sequence[str] | None) -> None:
    peaks = np.maximum(columns.max(axis=1), -columns.min(axis=1))
    if peaks.max() > LARGEST:
        what = f"a value beyond ±{LARGEST:g}"
        refuse(abs(columns) > LARGEST, argument, names, what, "Rescale it, or drop those rows.")
    if (tiny := (peaks > 0) & (peaks < 1 / LARGEST)).any():
        place = argument if names is None else f"{argument}, column {names[tiny.argmax()]!r},"
        raise ValueError(f"{place} has no value beyond ±{1 / LARGEST:g}. Rescale it.")


def _times(X: Any) -> Indices | None:
    index = index_of(X)
    kinds = ("datetime64", "datetime", "date", "period", "timedelta64")
    if index is None or index.inferred_type not in kinds:
        return None
    return np.argsort(index.argsort(kind="stable"))
