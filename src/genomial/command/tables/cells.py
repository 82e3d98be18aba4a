"""What one cell holds: a number under some decimal mark, a gap, or text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import isnan, nan

import numpy as np

from genomial.command.tables.grids import Cell
from genomial.core.arrays import Floats

MARKS = ".,"
_DASHES = {"", "-", "--"}  # which also stand for "no unit"
_GAPS = _DASHES | {"?", ".", "na", "n/a", "nan", "null", "none", "<na>"}
_SHEET_ERROR = re.compile(r"#(n/a|[a-z/0]+[!?])")
_TRUTHS = {"true": 1.0, "false": 0.0}
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{FULLWIDTH HYPHEN-MINUS}", "-")
    | dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " ")
    | {"\N{FULLWIDTH FULL STOP}": ".", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)
_NUMBER = r"""
    (?P<sign>[-+]?) [$€£¥]? [ ]? (?=[{mark}]?\d)
    (?P<whole> \d* | [1-9]\d{{0,2}} (?P<group>[{other}' ]) \d{{3}} (?:(?P=group)\d{{3}})* )
    (?: [{mark}] (?P<fraction>\d*) )?
    (?: e(?P<exponent>[-+]?\d+) | [ ]?(?P<unit>[%$€£¥]) )?
"""
_NUMBERS = {
    mark: re.compile(_NUMBER.format(mark=mark, other=other), re.VERBOSE)
    for mark, other in zip(MARKS, reversed(MARKS))
}
_PLAIN = {mark: re.compile(f"[-+0-9eE {mark}]*") for mark in MARKS}


def number_in(cell: Cell, mark: str) -> float | None:
    """The number under this decimal mark, NaN for a gap, and None for anything else.

    >>> [number_in(cell, ",") for cell in ("1.234,5", "12 %", "n/a", "1.5")]
    [1234.5, 0.12, nan, None]
    """
    if isinstance(cell, float):
        return cell
    text = _normal(cell)
    if not (match := _NUMBERS[mark].fullmatch(text)):
        return nan if text in _GAPS or _SHEET_ERROR.fullmatch(text) else _TRUTHS.get(text)
    sign, whole, group, fraction, exponent, unit = match.groups("")
    power = exponent or (-2 if unit == "%" else 0)
    return float(f"{sign}{whole.replace(group, '')}.{fraction}e{power}")


def plain_numbers(cells: Sequence[Cell], mark: str) -> Floats | None:
    """What `number_in` would give, ten times sooner, if all are written in the simplest way."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not _PLAIN[mark].fullmatch("".join(texts)):
        return None
    if mark != ".":
        cells = [cell.replace(mark, ".") if isinstance(cell, str) else cell for cell in cells]
    try:
        return np.array(cells, float)
    except ValueError:
        return None


def is_number(cell: Cell) -> bool:
    if isinstance(cell, float) or cell.replace(".", "", 1).isdecimal():  # the quick way, for most
        return True
    as_comma = number_in(cell, ",")
    number = number_in(cell, ".") if as_comma is None else as_comma
    return number is not None and not isnan(number)


def is_text(cell: Cell) -> bool:
    return all(number_in(cell, mark) is None for mark in MARKS)


def is_missing(cell: Cell) -> bool:
    """Whether it says that a value is missing, as NaN and #N/A do."""
    return not (is_text(cell) or is_number(cell) or _normal(str(cell)) in _DASHES)


def is_filled(cell: Cell) -> bool:
    return isinstance(cell, float) or bool(cell.strip())


def text_of(cell: Cell, mark: str = ".") -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0").replace(".", mark)


def _normal(text: str) -> str:
    return (text if text.isascii() else text.translate(_LOOKALIKES)).strip().lower()
