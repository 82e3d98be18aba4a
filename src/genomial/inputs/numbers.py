"""Array-likes to finite float64, or an error that names the row and the column."""

from __future__ import annotations

from collections.abc import Collection, Sequence, Sized
from numbers import Number
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from genomial.core.arrays import Floats, Mask

_NUMERIC_KINDS = "biuf"


def as_array(data: Any, argument: str) -> NDArray[Any]:
    """The data as an array of one or two dimensions, whose cells may still be anything."""
    if hasattr(data, "toarray"):
        raise TypeError(f"{argument} is sparse. Pass {argument}.toarray().")
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        return np.where(data.mask, np.array(None), data.data)
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError(f"{argument} {_raggedness(data)}. Give every row one length.") from error
    if array.dtype.kind in "US":  # one text cell has turned its neighbours into text too
        array = np.asarray(data, dtype=object)
    if array.ndim == 0:
        raise TypeError(
            f"{argument} must be a list, an array or a data frame, not {type(data).__name__}."
        )
    if array.ndim > 2:
        raise ValueError(f"{argument} has {array.ndim} dimensions. Reshape it to one or two.")
    return array


def as_floats(
    cells: NDArray[Any], argument: str, names: Sequence[str] | None = None, allow_gaps: bool = False
) -> Floats:
    """Finite float64 from cells of shape (columns, rows), which it may share memory with.

    With `allow_gaps`, a missing value is let through as NaN.
    """
    if cells.dtype.kind in "mM":
        remedy = "Convert them to numbers, such as seconds."
        refuse(np.ones(cells.shape, bool), argument, names, "a date or a duration", remedy)
    if cells.dtype.kind not in _NUMERIC_KINDS:
        cells = cells.astype(object)
        if allow_gaps:
            cells[np.frompyfunc(_is_missing, 1, 1)(cells).astype(bool)] = np.nan
        _check_objects(cells, argument, names)
    numbers = np.asarray(cells, dtype=float)
    if not np.isfinite(numbers).all():
        if not allow_gaps and (gaps := np.isnan(numbers)).any():
            refuse(gaps, argument, names, "NaN", "Drop or fill those rows.")
        if (infinities := np.isinf(numbers)).any():
            refuse(infinities, argument, names, "infinity", "Drop or fill those rows.")
    return numbers


def refuse(
    flaws: Mask,
    argument: str,
    names: Sequence[str] | None,
    what: str,
    remedy: str,
    error: type[Exception] = ValueError,
) -> NoReturn:
    """Raise for the first flaw in a mask of shape (columns, rows)."""
    column, row = _first(flaws)
    count = int(flaws.any(axis=0).sum())
    place = f"row {row}" if names is None else f"row {row}, column {names[column]!r}"
    in_all = f" ({count:,} rows in all)" if count > 1 else ""
    raise error(f"{argument} has {what} in {place}{in_all}. {remedy}")


def _first(flaws: Mask) -> tuple[int, int]:
    row = int(flaws.any(axis=0).argmax())
    return int(flaws[:, row].argmax()), row


def _check_objects(cells: NDArray[Any], argument: str, names: Sequence[str] | None) -> None:
    flaws = ~np.frompyfunc(_is_real, 1, 1)(cells).astype(bool)
    if flaws.any():
        cell = cells[_first(flaws)]
        what = f"the text {cell[:40]!r}" if isinstance(cell, str) else f"{cell!r:.40}"
        if _is_missing(cell):
            refuse(flaws, argument, names, "a missing value", "Drop or fill those rows.")
        remedy = "Convert it to a real number, or leave it out."
        error: type[Exception] = ValueError
        # scikit-learn's checks look for these words.
        if isinstance(cell, complex | np.complex64):
            remedy = f"Complex data not supported. {remedy}"
        elif isinstance(cell, Collection) and not isinstance(cell, str | bytes):
            remedy = "Each cell of the argument must be no container or string, but a number."
            error = TypeError
        refuse(flaws, argument, names, what, remedy, error)


def _is_missing(cell: object) -> bool:
    return cell is None or type(cell).__name__ == "NAType"  # pandas has one of its own


def _is_real(cell: object) -> bool:
    if isinstance(cell, int):
        return cell.bit_length() < 1024
    return isinstance(cell, Number | np.bool_) and not isinstance(cell, complex | np.complex64)


def _raggedness(rows: Any) -> str:
    lengths = [len(row) if isinstance(row, Sized) else 1 for row in rows]
    for row, length in enumerate(lengths):
        if length != lengths[0]:
            return f"has {length} value(s) in row {row} but {lengths[0]} in row 0"
    return "has a sequence where a number belongs"
