"""A table written out again with further columns. Text never becomes a spreadsheet formula."""

from __future__ import annotations

import csv
import re
import sys
from codecs import StreamWriter, getwriter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from math import isnan
from pathlib import Path
from typing import BinaryIO, TextIO

from xlsxwriter import Workbook

from genomial.command.tables.cells import is_text, number_in, text_of
from genomial.command.tables.grids import Cell
from genomial.command.tables.reading import Numbers
from genomial.command.tables.table import Table, folded
from genomial.core.arrays import Floats
from genomial.saving.documents import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_IDENTIFIER = re.compile(r"0\d+|\d{16,}")  # as a number it would lose digits


def write_table(
    table: Table, numbers: Numbers, added: Mapping[str, Floats], path: Path | None
) -> None:
    """To standard output if there is no path. A text table keeps its decimal mark."""
    header = [*table.names, *(_unused(name, table) for name in added)]
    rows, separator = _extended(table, numbers, added), table.grid.separator
    usual = ";" if numbers.mark == "," else ","
    if path is None:
        _write_text(sys.stdout, header, rows, separator or usual, numbers.mark)
        return
    with replacing(path) as draft:
        if (suffix := path.suffix.lower()) == ".xlsx":
            _write_workbook(draft, header, rows, numbers.mark)
            return
        separator = "\t" if suffix == ".tsv" else separator if separator in (",", ";") else usual
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        encoding = "utf-8" if "".join(header).isascii() else "utf-8-sig"
        _write_text(getwriter(encoding)(draft), header, rows, separator, numbers.mark)


def _unused(name: str, table: Table) -> str:
    taken = table.places_by_name
    names = chain([name], (f"{name} {number}" for number in range(2, len(taken) + 2)))
    return next(each for each in names if folded(each) not in taken)


def _extended(table: Table, numbers: Numbers, added: Mapping[str, Floats]) -> Iterator[list[Cell]]:
    """Incomplete rows stay, with empty cells added."""
    results = zip(numbers.lines.tolist(), *(values.tolist() for values in added.values()))
    coming = next(results, None)
    for line, cells in table.rows():
        if coming and coming[0] == line:
            yield cells + ["" if isnan(value) else value for value in coming[1:]]
            coming = next(results, None)
        else:
            yield cells + [""] * len(added)


def _write_text(
    file: TextIO | StreamWriter,
    header: list[str],
    rows: Iterable[list[Cell]],
    separator: str,
    mark: str,
) -> None:
    def guarded(cell: Cell) -> str:
        if isinstance(cell, float):
            return text_of(cell, mark)
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) and is_text(cell) else cell

    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(f"'{name}" if name.startswith(_FORMULA_STARTS) else name for name in header)
    writer.writerows(map(guarded, cells) for cells in rows)


def _write_workbook(
    file: BinaryIO, header: list[str], rows: Iterable[list[Cell]], mark: str
) -> None:
    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("predictions")
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(chain([header], (_typed(cells, mark) for cells in rows))):
            for column, cell in enumerate(cells):
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                if cell != "" and write(row, column, cell):
                    raise ValueError(
                        f"row {row + 1:,}, column {column + 1:,} is past what an xlsx file can "
                        "hold. Give --output a .csv file."
                    )


def _typed(cells: list[Cell], mark: str) -> Iterator[Cell]:
    for cell in cells:
        number = None if _IDENTIFIER.fullmatch(str(cell)) else number_in(cell, mark)
        yield number if number is not None and abs(number) < float("inf") else cell
