"""A file as grids of cells: one for each sheet, or for each way of splitting its text."""

from __future__ import annotations

import csv
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from genomial.command.outcomes import note

Cell: TypeAlias = str | float
Row: TypeAlias = tuple[int, list[Cell]]  # with its line, counted from 1

_SEPARATORS = ",;\t| "
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]+', re.IGNORECASE)
# The last calamine for Python 3.10 takes neither option. It reads an error as an empty cell.
_IS_RECENT = sys.version_info >= (3, 11)
_SHEET_OPTIONS: dict[str, Any] = {"load_merged_cells": False} if _IS_RECENT else {}
_ROW_OPTIONS: dict[str, Any] = {"preserve_errors": True} if _IS_RECENT else {}


class Grid(NamedTuple):
    """`rows` starts afresh at each call, so that a large file's cells are never all in memory."""

    rows: Callable[[], Iterator[Row]]
    separator: str | None = None
    sheet: str | None = None

    @property
    def hides_errors(self) -> bool:
        return bool(self.sheet) and not _ROW_OPTIONS


def read_grids(path: Path, separator: str | None, encoding: str | None) -> list[Grid]:
    """The content tells a workbook from text, since exports often have the wrong suffix."""
    content = path.read_bytes()
    if content.startswith(_WORKBOOK_SIGNATURES):
        return _sheets(content, path)
    decoded = UnicodeDammit(content, user_encodings=[encoding or "utf-8", "cp1252", "latin-1"])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or ""
    if "\0" in text:
        raise ValueError(
            f"{path} is neither text nor a workbook. Save it as CSV or xlsx, or give its "
            "--encoding, such as utf-16-le."
        )
    if used != encoding and not used.startswith("utf") and not text.isascii():
        note(f"{path} was read as {used}. If its names look wrong, give its --encoding.")
    declared = _SEPARATOR_LINE.match(text)
    separators = separator or (declared[1] if declared else _SEPARATORS)
    split = partial(_split, text.encode(), path, skipped=bool(declared))
    return [Grid(partial(split, each), separator=each) for each in separators]


def _split(content: bytes, path: Path, separator: str, skipped: int) -> Iterator[Row]:
    lines = TextIOWrapper(BytesIO(content), "utf-8", newline="")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > line and _has_swallowed_rows(cells, separator):
                raise csv.Error("one cell runs on over other rows")
            if line > skipped:
                yield line, cells  # type: ignore[misc]
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{path} cannot be split from line {line} on: {error}. Close the quotation mark there."
        ) from None


def _has_swallowed_rows(cells: list[str], separator: str) -> bool:
    """A cell may hold line breaks, but after a stray quotation mark it holds whole rows."""
    inner_lines = (line for cell in cells for line in cell.splitlines()[1:])
    least = max(len(cells) - 1, 1)
    return any(line.count(separator) >= least and re.search(r"\d", line) for line in inner_lines)


def _sheets(content: bytes, path: Path) -> list[Grid]:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = [book.get_sheet_by_name(name, **_SHEET_OPTIONS) for name in book.sheet_names]
    except CalamineError as error:
        raise ValueError(
            f"{path} cannot be read as a workbook: {error}. Save it again, with no password."
        ) from None
    return [Grid(partial(_sheet_rows, sheet), sheet=sheet.name) for sheet in sheets]


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin: list[Cell] = [""] * sheet.start[1]  # calamine gives empty rows above, but no columns
    rows: Iterator[Sequence[object]] = sheet.iter_rows(**_ROW_OPTIONS)
    for line, cells in enumerate(rows, start=1):
        yield line, margin + [cell if type(cell) is float else _plain(cell) for cell in cells]


def _plain(value: object) -> Cell:
    """Dates, truth values and errors become the text that a CSV file would have."""
    if type(value) is int:
        return float(value)
    return str(getattr(value, "value", value))  # an error holds its text there
