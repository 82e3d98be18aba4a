"""A column of cells as numbers. It is read under both decimal marks, until cells rule one out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from shlex import quote

import numpy as np

from genomial.command.outcomes import note
from genomial.command.tables.cells import MARKS, is_text, number_in, plain_numbers
from genomial.command.tables.grids import Cell
from genomial.core.arrays import Floats

_DATE = re.compile(r"\s*(\d{1,4}([-./])\w+\2\d{1,4}|\d+:\d\d)")
_MARK_NAMES = {".": "point", ",": "comma"}


class Column:
    """`remedy` says how the user can do without it, and may hold `{name}`."""

    def __init__(self, name: str, source: str, marks: str, remedy: str) -> None:
        self.name, self._source, self._remedy = name, source, remedy.format(name=quote(name))
        self._readings: dict[str, list[Floats]] = {mark: [] for mark in marks}
        self._objections: dict[str, tuple[int, Cell]] = {}
        self._doubt: tuple[int, Cell] | None = None

    def extend(self, lines: Sequence[int], cells: Sequence[Cell]) -> None:
        for mark in list(self._readings):
            if (numbers := plain_numbers(cells, mark)) is None:
                numbers = self._one_by_one(lines, cells, mark)
            if numbers is None:
                del self._readings[mark]
            else:
                self._readings[mark].append(numbers)
        if not self._readings:
            raise ValueError(self._complaint())
        if len(self._readings) > 1 and not self._doubt:
            one, other = (chunks[-1] for chunks in self._readings.values())
            if (differs := (one != other) & ~np.isnan(one)).any():
                self._doubt = lines[differs.argmax()], cells[differs.argmax()]

    @property
    def mark(self) -> str | None:
        """Its decimal mark, if only one is possible."""
        return next(iter(self._readings)) if len(self._readings) == 1 else None

    def numbers(self, usual_mark: str | None, is_comma_separated: bool) -> Floats:
        """A cell such as 1,234 follows the file's `usual_mark`, if its own column does not tell."""
        mark = self.mark or usual_mark
        if self._doubt and not self.mark:
            line, cell = self._doubt
            mark = mark or ("." if is_comma_separated and "." in str(cell) else None)
            if mark is None:
                as_point, as_comma = (f"{number_in(cell, each):g}" for each in MARKS)
                raise ValueError(
                    f"{self._source} has {self._at(line, cell)}, which is {as_point} with "
                    f"--decimal point and {as_comma} with --decimal comma. Give one of them."
                )
            if mark not in str(cell):
                note(
                    f"{self._source} has {self._at(line, cell)}. It is read as "
                    f"{number_in(cell, mark):g}, since other columns have a decimal "
                    f"{_MARK_NAMES[mark]}. If that is wrong, give --decimal."
                )
        return np.concatenate(self._readings[mark or "."])

    def _one_by_one(self, lines: Sequence[int], cells: Sequence[Cell], mark: str) -> Floats | None:
        numbers = []
        for line, cell in zip(lines, cells):
            if (number := number_in(cell, mark)) is None:
                self._objections[mark] = line, cell
                return None
            numbers.append(number)
        return np.array(numbers)

    def _complaint(self) -> str:
        *earlier, (line, cell) = sorted(self._objections.values(), key=lambda found: found[0])
        place, skip = self._at(line, cell), f"leave the line out with --skip-lines {line}"
        if is_text(cell):
            kind = "the date or time" if _DATE.match(str(cell)) else "the text"
            return f"{self._source} has {kind} {place}. Make it a number, {self._remedy}or {skip}."
        rival = "--decimal" if not earlier else "{1!r:.40} in line {0}".format(*earlier[0])
        return (
            f"{self._source} has {place}, whose decimal mark differs from that of {rival}. "
            f"Use one mark in the whole column, or {skip}."
        )

    def _at(self, line: int, cell: Cell) -> str:
        return f"{str(cell).strip()[:40]!r} in line {line}, column {self.name!r}"
