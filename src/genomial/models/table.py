"""Results in rows and columns, which print well in a terminal and in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from importlib import import_module
from numbers import Real
from typing import Any, SupportsIndex, overload

from genomial.models.model import Model
from genomial_codegen.export.formula import printable


class Table(list[dict[str, Any]]):
    """A list of plain records with the same keys.

    >>> Table([{"input": "load", "share": 2 / 3}, {"input": "t", "share": 0.25}])
    input   share
    load   0.6667
    t        0.25
    """

    def to_frame(self) -> Any:
        """A pandas frame, with formulas as text."""
        return import_module("pandas").DataFrame(
            {key: str(cell) if isinstance(cell, Model) else cell for key, cell in record.items()}
            for record in self
        )

    @overload
    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> Table: ...
    def __getitem__(self, index: SupportsIndex | slice) -> dict[str, Any] | Table:
        if isinstance(index, slice):
            return Table(super().__getitem__(index))
        return super().__getitem__(index)

    def __repr__(self) -> str:
        columns = []
        for key, is_numeric in self._columns().items():
            texts = [key, *(_text(record[key]) for record in self)]
            justify, width = str.rjust if is_numeric else str.ljust, max(map(len, texts))
            columns.append([justify(text, width) for text in texts])
        return "\n".join("  ".join(line).rstrip() for line in zip(*columns)) or "(no rows)"

    def _repr_html_(self) -> str:
        columns = self._columns()
        sides = ["right" if is_numeric else "left" for is_numeric in columns.values()]

        def row(tag: str, cells: Iterable[object]) -> str:
            parts = (
                f'<{tag} style="text-align: {side}">{_html(cell)}</{tag}>'
                for side, cell in zip(sides, cells)
            )
            return f"<tr>{''.join(parts)}</tr>"

        body = "".join(row("td", record.values()) for record in self)
        # The classes keep a notebook from reading dollar signs in a name as LaTeX.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead>{row('th', columns)}</thead><tbody>{body}</tbody></table>"
        )

    def _columns(self) -> dict[str, bool]:
        """Each key, and whether it holds numbers."""
        keys = self[0] if self else ()
        return {key: any(isinstance(record[key], Real) for record in self) for key in keys}


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "*" * cell
    if isinstance(cell, float):
        return f"{cell:.4g}"
    return "" if cell is None else printable(str(cell))


def _html(cell: object) -> str:
    return cell.to_mathml() if isinstance(cell, Model) else escape(_text(cell))
