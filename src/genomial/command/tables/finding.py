"""Finding the table in a file. The names that a command needs show where its header is."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from genomial.command.outcomes import note
from genomial.command.tables.cells import is_filled, is_number, is_text, text_of
from genomial.command.tables.grids import Cell, Grid, Row, read_grids
from genomial.command.tables.table import Table, folded
from genomial.core.suggestions import listing, suggest
from genomial.inputs.tables import default_names

_MOST_LINES, _MOST_CELLS = 1000, 30_000  # in which the header is looked for
_EVIDENCE_ROWS = 20
_GUARDED = re.compile(r"^'(?=[-=+@])")  # as CSV output keeps a name from becoming a formula


class _Find(NamedTuple):
    """The likeliest header of a grid, and the rows around it."""

    grid: Grid
    line: int
    names: tuple[str, ...]
    matches: int
    above: list[Row]
    below: list[Row]

    @property
    def digits(self) -> int:
        """Of the numbers under its names. A wrong separator tears numbers, or joins them."""
        cells = (cell for _, row in self.below for cell, name in zip(row, self.names) if name)
        return sum(sum(map(str.isdigit, text_of(cell))) for cell in cells if is_number(cell))


def find_table(path: Path, wanted: Collection[str], given: Namespace) -> Table:
    """The table that has the `wanted` columns, or else the likeliest. `given` holds the options."""
    grids = _chosen_sheets(read_grids(path, given.separator, given.encoding), path, given.sheet)
    finds, faults = [], []
    for grid in grids:
        try:
            finds += _search(grid, set(map(folded, wanted)), given)
        except ValueError as fault:  # another separator may do better
            faults.append(fault)
    if not finds:
        what = f"has nothing in line {given.header_line}" if given.header_line else "is empty"
        raise faults[0] if faults else ValueError(f"{path} {what}. Give a table with names.")
    best = max(finds, key=lambda find: (find.matches, find.digits))
    if faults and not best.matches:
        raise faults[0]
    _check_sheet_is_clear(best, finds, path)
    source = f"{path} (sheet {best.grid.sheet!r})" if best.grid.sheet else str(path)
    if given.header_line is None:
        _check_header(best, source)
    return Table(best.grid, source, best.line, best.names, given.skip_lines or ())


def _chosen_sheets(grids: list[Grid], path: Path, name: str | None) -> list[Grid]:
    sheets = {grid.sheet: grid for grid in grids if grid.sheet}
    if name is None or not sheets:
        return grids
    if chosen := [grid for sheet, grid in sheets.items() if sheet.casefold() == name.casefold()]:
        return chosen
    raise ValueError(f"{path} has no sheet {name!r}. {suggest(name, sheets)}")


def _search(grid: Grid, wanted: set[str], given: Namespace) -> list[_Find]:
    """The first row with the most of the wanted names, and of those the one with the most text."""

    def matches(cells: Sequence[Cell]) -> int:
        return len(wanted.intersection(map(folded, _names(cells))))

    head = list(_head(grid, given.header_line or 0, given.skip_lines or ()))
    if given.header_line == 0 and head:
        head.insert(0, (0, list(default_names(max(len(cells) for _, cells in head)))))
    if not head or given.header_line not in (None, head[0][0]):
        return []
    ranks = [(matches(cells), sum(map(is_text, cells))) for _, cells in head]
    place = ranks.index(max(ranks)) if given.header_line is None else 0
    line, cells = head[place]
    below = head[place + 1 :][:_EVIDENCE_ROWS]
    return [_Find(grid, line, _names(cells), ranks[place][0], head[:place], below)]


def _head(grid: Grid, first: int, skipped: Sequence[range]) -> Iterator[Row]:
    rows = (row for row in grid.rows() if row[0] >= first and any(map(is_filled, row[1])))
    count = 0
    for place, (line, cells) in enumerate(islice(rows, _MOST_LINES)):
        if count > _MOST_CELLS and place > _EVIDENCE_ROWS:
            return
        if not any(line in lines for lines in skipped):
            count += len(cells)
            yield line, cells


def _names(cells: Sequence[Cell]) -> tuple[str, ...]:
    return tuple(_GUARDED.sub("", " ".join(text_of(cell).split())) for cell in cells)


def _check_sheet_is_clear(best: _Find, finds: list[_Find], path: Path) -> None:
    rivals = [
        f.grid.sheet for f in finds if f.grid.sheet and f.matches == best.matches and f.digits
    ]
    if best.matches and len(rivals) > 1:
        raise ValueError(
            f"{path} has such a table in the sheets {listing(rivals)}. Choose one with --sheet."
        )


def _check_header(find: _Find, source: str) -> None:
    """Only a title or a few details may be passed over, and never rows of data."""
    width = sum(map(bool, find.names))
    data = [line for line, cells in find.above if sum(map(is_number, cells)) > max(1, width / 2)]
    is_nameless = not find.matches and all(map(is_number, filter(None, find.names)))
    if data or is_nameless:
        raise ValueError(
            f"{source} has numbers in line {data[0] if data else find.line}, with no fitting names "
            "above them. Give the line of the names with --header-line, or 0 if there is none."
        )
    if find.above and find.matches:
        note(f"{source} has its names in line {find.line}. What is above them is left out.")
