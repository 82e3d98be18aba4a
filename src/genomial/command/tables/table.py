"""A header and the rows below it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from genomial.command.tables.cells import is_filled, is_missing, is_number, is_text
from genomial.command.tables.grids import Cell, Grid, Row
from genomial.core.suggestions import suggest

_MOST_UNIT_ROWS = 2
_MOST_LINES_NAMED = 8


@dataclass(frozen=True)
class Table:
    """Where a table lies in a grid.

    Attributes:
        source: The file and sheet, for messages.
        line: The header's, or 0 if there is none.
        names: One for each column. Those of unnamed columns are empty.
        skipped: Lines that the user asked to leave out.
        remarks: The lines of units and notes that `rows` has passed over.
        short_rows: The lines that it has filled up with empty cells.
        empty_rows: The lines that it has found empty.
    """

    grid: Grid
    source: str
    line: int
    names: tuple[str, ...]
    skipped: Sequence[range]
    remarks: set[int] = field(default_factory=set)
    short_rows: set[int] = field(default_factory=set)
    empty_rows: set[int] = field(default_factory=set)

    @cached_property
    def places_by_name(self) -> dict[str, list[int]]:
        """Its keys are `folded`."""
        places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            if name:
                places.setdefault(folded(name), []).append(place)
        return places

    @cached_property
    def _named_width(self) -> int:
        return max((place + 1 for place, name in enumerate(self.names) if name), default=0)

    def places_of(self, name: str) -> list[int]:
        """The columns so named: exactly, or else but for letter case and spaces."""
        if not (loose := self.places_by_name.get(folded(name))):
            raise ValueError(
                f"{self.source} has no column {name!r} in line {self.line or 1}. "
                f"{suggest(name, list(filter(None, self.names)))}"
            )
        return [place for place in loose if self.names[place] == name] or loose

    def place_of(self, name: str) -> int:
        first, *others = self.places_of(name)
        if others:
            raise ValueError(
                f"{self.source} has the name {name!r} in columns {first + 1} and {others[0] + 1} "
                f"of line {self.line}. Rename one, or in a fit leave both out with --ignore."
            )
        return first

    def rows(self) -> Iterator[Row]:
        """The rows of data, each as wide as the header.

        Other rows are units if they come first, and notes if they come last. Anywhere
        else they count as data, so that they are refused: another table may begin there.
        """
        held: list[Row] = []
        has_begun = False
        for row in self._below_header():
            if not _is_data(row[1]):
                held.append(row)
                continue
            if held and (has_begun or len(held) > _MOST_UNIT_ROWS):
                yield from map(self._fitted, held)
            elif held:
                self.remarks.update(line for line, _ in held)
            held, has_begun = [], True
            yield row if len(row[1]) == len(self.names) else self._fitted(row)
        if has_begun:
            self.remarks.update(line for line, _ in held)
        else:
            yield from map(self._fitted, held)

    def _below_header(self) -> Iterator[Row]:
        for line, cells in self.grid.rows():
            is_skipped = self.skipped and any(line in lines for lines in self.skipped)
            if line <= self.line or is_skipped:
                continue
            if any(map(is_filled, cells)):
                yield line, cells
            else:
                self.empty_rows.add(line)

    def _fitted(self, row: Row) -> Row:
        (line, cells), width, named = row, len(self.names), self._named_width
        if len(cells) < named:
            self.short_rows.add(line)
        if len(cells) > width and any(map(is_filled, cells[named:])):
            raise ValueError(
                f"{self.source} has {len(cells)} cells in line {line}, but names for {named} in "
                f"line {self.line}. Put quotes around cells that hold the separator, give "
                f"another --separator, or leave it out with --skip-lines {line}."
            )
        padding: list[Cell] = [""] * (width - len(cells))
        return line, cells[:width] + padding


def _is_data(cells: list[Cell]) -> bool:
    """A row with a number is, and so is one of missing values after at most a label."""
    if any(map(is_number, cells)):
        return True
    return any(map(is_missing, cells)) and not any(map(is_text, cells[1:]))


def folded(name: str) -> str:
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", name)).casefold()


def lines_text(lines: Iterable[int]) -> str:
    """Lines for a message, however many there are."""
    first, *others = ordered = sorted(lines)
    if not others:
        return f"line {first}"
    rest = f", ... ({len(ordered):,} in all)" if len(ordered) > _MOST_LINES_NAMED else ""
    return f"lines {', '.join(map(str, ordered[:_MOST_LINES_NAMED]))}{rest}"
