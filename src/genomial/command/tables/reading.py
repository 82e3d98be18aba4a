"""Some columns of a table as numbers, with every row that is left out accounted for."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

import numpy as np

from genomial.command.outcomes import note
from genomial.command.tables.cells import MARKS, is_filled
from genomial.command.tables.columns import Column
from genomial.command.tables.grids import Cell
from genomial.command.tables.table import Table, lines_text
from genomial.core.arrays import Floats, Indices, Mask

_CHUNK_ROWS = 512  # so few cells stay in the CPU's cache
_SUMMARY = re.compile(r"\W*(grand total|totals?|sum|mean|average)\W*", re.IGNORECASE)
_RECALCULATE = " If it holds formulas, save it in a spreadsheet program to calculate them."
_FEWEST_SUMMED = 4  # with fewer rows, a sum can be chance


@dataclass(frozen=True)
class Numbers:
    """The complete rows of some columns.

    Attributes:
        columns: Of shape (columns, rows).
        lines: Of each of those rows.
        mark: The file's decimal mark, or else the one that is usual with its separator.
    """

    columns: Floats
    lines: Indices
    mark: str

    @contextmanager
    def naming_lines(self) -> Iterator[None]:
        """The library counts rows from 0 in its errors, but a file's user needs the line."""

        def line(match: re.Match[str]) -> str:
            row = int(match[1])
            return f"in line {self.lines[row]}" if row < len(self.lines) else match[0]

        try:
            yield
        except ValueError as error:
            if str(error).startswith("validation"):  # those rows are another table's
                raise
            raise ValueError(re.sub(r"\bin row (\d+)", line, str(error))) from None


def read_numbers(
    table: Table, places: Sequence[int], given: Namespace, optional: Container[int] = ()
) -> Numbers:
    """The columns at `places`. The user may `--ignore` the `optional` ones among them."""
    remedies = {True: "leave the column out with --ignore {name}, ", False: ""}
    columns = {
        at: Column(table.names[at], table.source, given.decimal or MARKS, remedies[at in optional])
        for at in places
    }
    lines, last_row = _fill(columns, table)
    marks = {column.mark for column in columns.values()} - {None}
    mark = marks.pop() if len(marks) == 1 else None
    values = np.empty((len(places), len(lines)))
    for row, at in zip(values, places):
        row[:] = columns[at].numbers(mark, table.grid.separator == ",")
    _note_odd_rows(table)
    names = [table.names[at] for at in places]
    if table.grid.sheet and (is_zero := ~values.any(axis=1)).any():
        note(f"{table.source} has only zeros in column {names[is_zero.argmax()]!r}.{_RECALCULATE}")
    if _ends_in_total(table, last_row, lines[-1], values):
        values, lines = values[:, :-1], lines[:-1]
    if (gaps := np.isnan(values)).any():
        _account_for_gaps(gaps, lines, names, table, given)
        is_complete = ~gaps.any(axis=0)
        values, lines = values[:, is_complete], lines[is_complete]
    return Numbers(values, lines, mark or ("," if table.grid.separator == ";" else "."))


def _fill(columns: dict[int, Column], table: Table) -> tuple[Indices, list[Cell]]:
    """Feed the columns in one pass. Returns each row's line, and the last row."""
    rows, all_lines = table.rows(), []
    unnamed = {place for place, name in enumerate(table.names) if not name}
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        lines, records = zip(*chunk)
        cells = list(zip(*records))
        all_lines.append(np.array(lines))
        for place, column in columns.items():
            column.extend(lines, cells[place])
        for place in [place for place in unnamed if any(map(is_filled, cells[place]))]:
            note(f"{table.source} has no name for column {place + 1}, which is not used.")
            unnamed.remove(place)
    if not all_lines:
        raise ValueError(f"{table.source} has no rows below its names in line {table.line}.")
    return np.concatenate(all_lines), records[-1]


def _note_odd_rows(table: Table) -> None:
    if table.remarks:
        note(f"{table.source} has no numbers in {lines_text(table.remarks)}, left out as notes.")
    if table.short_rows:
        short = lines_text(table.short_rows)
        note(f"{table.source} has too few cells in {short}. The last ones count as empty.")
    if table.empty_rows and table.grid.hides_errors:
        note(
            f"{table.source} has nothing, or only errors such as #N/A, in "
            f"{lines_text(table.empty_rows)}, left out. Python 3.11 or later tells them apart."
        )


def _ends_in_total(table: Table, last_row: list[Cell], line: int, values: Floats) -> bool:
    """It does if a label says so and the sums agree. Either sign alone is only pointed out."""
    is_labelled = any(isinstance(cell, str) and _SUMMARY.fullmatch(cell) for cell in last_row)
    with np.errstate(all="ignore"):
        sums = np.nansum(values[:, :-1], axis=1)
        adds_up = sums.any() and np.allclose(sums, values[:, -1], rtol=1e-4, atol=0)
    if is_labelled and adds_up:
        note(f"{table.source} has totals in line {line}, which is left out.")
    elif is_labelled or (adds_up and values.shape[1] > _FEWEST_SUMMED):
        note(
            f"{table.source} may have a summary in line {line}, which counts as a row. "
            f"If so, leave it out with --skip-lines {line}.",
            "warning",
        )
    return bool(is_labelled and adds_up)


def _account_for_gaps(
    gaps: Mask, lines: Indices, names: list[str], table: Table, given: Namespace
) -> None:
    is_incomplete = gaps.any(axis=0)
    if (is_empty := gaps.all(axis=1)).any():
        raise ValueError(
            f"{table.source} has no value at all in column {names[is_empty.argmax()]!r}, from line "
            f"{lines[0]} on. Fill it, or in a fit leave it out with --ignore."
            f"{_RECALCULATE if table.grid.sheet else ''}"
        )
    if is_incomplete.all() or not given.skip_incomplete:
        row, count = is_incomplete.argmax(), is_incomplete.sum()
        in_all = f" ({count:,} of {len(lines):,} rows have gaps)" if count > 1 else ""
        skip = "" if is_incomplete.all() else ", or pass over such rows with --skip-incomplete"
        raise ValueError(
            f"{table.source} has no value in line {lines[row]}, column "
            f"{names[gaps[:, row].argmax()]!r}{in_all}. Fill it in{skip}."
        )
    skipped = lines_text(lines[is_incomplete].tolist())
    note(f"{table.source} has gaps in {skipped}, which --skip-incomplete passes over.")
