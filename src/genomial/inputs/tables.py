"""Lists, arrays and data frames to named columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.language.alphabet import MAX_INPUTS
from genomial.core.suggestions import listing
from genomial.inputs.numbers import as_array, as_floats

MAX_COLUMNS = MAX_INPUTS // 2  # the search may add a shifted copy of each


def default_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{index}" for index in range(count))


def checked_names(labels: Iterable[object], argument: str) -> tuple[str, ...]:
    """Labels as distinct plain strings. A column labelled with the number 3 is named `x3`."""
    names = tuple(map(_name, labels))
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{argument} repeats the name(s) {listing(repeated)}. Rename them.")
    if len(names) > MAX_COLUMNS:
        raise ValueError(
            f"{argument} has {len(names):,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Select fewer, or transpose it if those are rows."
        )
    return names


def read_table(X: Any) -> tuple[Floats, tuple[str, ...]]:
    """Columns of shape (inputs, rows), and their names. A 1-D `X` is one column."""
    if (labels := _labels(X)) is not None:
        names = checked_names(labels, "X")
        return _read_labelled(X, labels, names), names
    array = as_array(X, "X")
    cells = array.T if array.ndim == 2 else array[None]
    label = getattr(X, "name", None)
    is_named = isinstance(label, str) and label
    names = checked_names([label] if is_named else range(len(cells)), "X")
    return as_floats(cells, "X", names), names


def read_matching(X: Any, names: Sequence[str], allow_gaps: bool = False) -> Floats:
    """The columns `names`, of shape (inputs, rows): by name if `X` has names, else by position.

    A 1-D `X` is one row, or a column if there is only one name.
    """
    labels = _labels(X)
    if labels is None and (index := index_of(X)) is not None:
        if len(names) > 1 or (index.inferred_type == "string" and names[0] in index):
            labels = list(index)  # a row taken from a frame
        elif isinstance(X.name, str):
            X, labels = {X.name: X}, [X.name]  # a column taken from one
    if labels is not None:
        by_name = dict(zip(checked_names(labels, "X"), labels))
        missing = [name for name in names if name not in by_name]
        if not missing:
            return _read_labelled(X, [by_name[name] for name in names], names, allow_gaps)
        if tuple(names) != default_names(len(names)) or len(missing) < len(names):
            raise ValueError(
                f"X lacks the column(s) {listing(missing)}. It has {listing(by_name)}. "
                "Add or rename them."
            )
        cells = _read_labelled(X, labels, list(by_name), allow_gaps)
    else:
        array = as_array(X, "X")
        cells = array.T if array.ndim == 2 else array[None] if len(names) == 1 else array[:, None]
    if len(cells) != len(names):  # scikit-learn's checks look for these words
        raise ValueError(
            f"X has {len(cells)} features, but Regressor is expecting {len(names)} features as "
            f"input. Give each row these values in order: {listing(names)}."
        )
    return as_floats(cells, "X", names, allow_gaps)


def read_vector(values: Any, argument: str, X: Any, rows: int, allow_gaps: bool = False) -> Floats:
    """One number for each row of `X`."""
    array = as_array(values, argument)
    if array.ndim == 2 and array.shape[1] != 1:
        raise ValueError(f"{argument} has {array.shape[1]} columns. Pass one column at a time.")
    if len(array) != rows:
        raise ValueError(
            f"X has {rows:,} row(s) but {argument} has {len(array):,}. Give one value for each row."
        )
    ours, theirs = index_of(values), index_of(X)
    if ours is not None and theirs is not None and not ours.equals(theirs):
        row = next((i for i, (a, b) in enumerate(zip(ours, theirs)) if a != b), 0)
        raise ValueError(
            f"the index of {argument} differs from that of X, first in row {row}. Use "
            f"{argument}.loc[X.index] to pair by label, or {argument}.to_numpy() by position."
        )
    numbers: Floats = as_floats(array.reshape(1, rows), argument, None, allow_gaps)[0]
    return numbers


def check_no_other_columns(X: Any, names: Sequence[str]) -> None:
    """A search would silently never use a new column."""
    given = checked_names(_labels(X) or (), "X")
    if len(given) > len(names):
        raise ValueError(
            f"X also has the column(s) {listing([name for name in given if name not in names])}, "
            "which this search lacks. Drop them, or start afresh with fit."
        )


def has_names(X: Any) -> bool:
    return any(isinstance(label, str) for label in _labels(X) or [getattr(X, "name", None)])


def index_of(data: Any) -> Any:
    """A pandas object's index, or else None."""
    index = getattr(data, "index", None)
    return index if hasattr(index, "equals") else None


def _name(label: object) -> str:
    if isinstance(label, str):
        return str.__str__(label)[:]  # a subclass's own `__str__` may say something else
    return f"x{label}" if isinstance(label, Integral) else str(label)


def _labels(X: Any) -> list[Any] | None:
    """The labels of a frame, a mapping of columns or a structured array."""
    if isinstance(X, np.ndarray):
        return list(X.dtype.names) if X.dtype.names else None
    if isinstance(X, Mapping):
        return list(X)
    return list(X.columns) if hasattr(X, "columns") else None


def _read_labelled(
    X: Any, labels: Sequence[Any], names: Sequence[str], allow_gaps: bool = False
) -> Floats:
    if (
        index_of(X) is not None
        and hasattr(X, "columns")
        and list(X.columns) == list(labels)
        and set(X.dtypes) == {np.dtype(float)}
    ):
        return as_floats(X.to_numpy().T, "X", names, allow_gaps)  # often without a copy
    columns: list[Floats] = []
    for label, name in zip(labels, names):
        values = X[label]
        cells = as_array([values] if np.isscalar(values) else values, f"X[{name!r}]")
        if cells.ndim != 1 or (columns and len(cells) != len(columns[0])):
            raise ValueError(
                f"X has the shape {cells.shape} in column {name!r}. "
                "Give every column one value for each row."
            )
        columns.append(as_floats(cells[None], "X", [name], allow_gaps)[0])
    return np.array(columns) if columns else np.empty((0, len(X)))
