"""A model as a spreadsheet formula."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from genomial.core.language.alphabet import OPERATOR, SYMBOL
from genomial.core.language.definitions import written_out, written_size
from genomial.core.language.program import MAX_NODES, Program, apply
from genomial.core.suggestions import listing, suggest
from genomial_codegen.export.formula import Formula
from genomial_codegen.notation.printer import TooLongError, write
from genomial_codegen.notation.spreadsheet import MOST_CHARACTERS, spreadsheet

MOST_COLUMNS = 16_384
_MOST_NESTING = 64
_MOST_ARGUMENTS = 255
_LARGEST_EXPONENT = 600.0  # as good as infinite, with room left for coefficients
_POWER_OF_HUGE = {"add": 1, "sub": 1, "mul": 1, "neg": 1, "abs": 1, "square": 2, "cube": 3}
_TAMES_HUGE = ("div", "tanh", "atan")  # in its last argument

_NAME = r"[^\W\d][\w.]*"
_SHEET = rf"(?:{_NAME}|'(?:[^'\x00-\x1f]|'')+')!"
_REFERENCE = re.compile(rf"(?:{_SHEET})?(?:\$?[A-Za-z]{{1,3}}\$?[1-9][0-9]*|{_NAME})")


def cell_formula(
    formula: Formula, references: Sequence[str], separator: str, decimal: str, check_blanks: bool
) -> str:
    """`references` has an entry for each input, from `cell_references` or `table_references`."""
    if (separator, decimal) not in ((",", "."), (";", ","), (";", ".")):
        raise ValueError(
            f"separator={separator!r} with decimal={decimal!r} is no spreadsheet's locale. "
            "Use ',' with '.', or ';' with either mark."
        )
    program, notation = _with_safe_exponentials(formula.program), spreadsheet(separator, decimal)

    def written(inputs: Sequence[str]) -> str:
        text = write(program, notation, inputs)
        used = [inputs[index] for index in program.inputs]
        return _unless_blank(text, used, separator) if check_blanks and used else text

    try:
        text = f"={written(references)}"
        if len(text) > MOST_CHARACTERS:
            raise TooLongError
    except TooLongError:
        raise _past_limit(f"{MOST_CHARACTERS:,} characters") from None
    # References may hold brackets of their own, so plain ones stand in for them here.
    if _nesting(written(["x"] * len(references))) > _MOST_NESTING:
        raise _past_limit(f"{_MOST_NESTING} nested functions")
    return text


def cell_references(formula: Formula, cells: Sequence[str] | Mapping[str, str] | None) -> list[str]:
    """A checked reference for each input. By default the inputs are in row 2, from column A."""
    names = formula.names
    if cells is None:
        if len(names) > MOST_COLUMNS:
            raise ValueError(f"a sheet has {MOST_COLUMNS:,} columns. Map the inputs with `cells`.")
        return [f"{column_letters(index)}2" for index in range(len(names))]
    if isinstance(cells, Mapping):
        if unknown := [str(name) for name in cells if name not in names]:
            raise ValueError(f"cells names no input: {unknown[0]!r}. {suggest(unknown[0], names)}")
        if missing := [names[i] for i in formula.program.inputs if names[i] not in cells]:
            raise ValueError(f"cells lacks the input(s) {listing(missing)}. Give each a cell.")
        cells = [cells.get(name, "A1") for name in names]  # the stand-in is for unused inputs
    if isinstance(cells, str) or not hasattr(cells, "__len__"):
        raise TypeError(f"cells must be a list such as ['A2', 'B2'] or a mapping, not {cells!r}.")
    if len(cells) != len(names):
        raise ValueError(f"cells has {len(cells)} entries. Give one for each of {listing(names)}.")
    for name, cell in zip(names, cells):
        if not isinstance(cell, str) or not _REFERENCE.fullmatch(cell):
            raise ValueError(
                f"cells has {cell!r} for {name!r}. Use a reference such as 'B2', '$B$2' or "
                "'Data!B2', or a defined name."
            )
    return list(cells)


def table_references(formula: Formula, table: str, separator: str) -> list[str]:
    """The inputs as the columns of a named table, in the formula's own row."""
    if not isinstance(table, str) or not re.fullmatch(_NAME, table):
        raise ValueError(f"table must be a table's name, such as 'Table1', not {table!r}.")
    columns = [re.sub(r"[\[\]#'@]", r"'\g<0>", name) for name in formula.names]
    return [f"{table}[[#This Row]{separator}[{column}]]" for column in columns]


def column_letters(index: int) -> str:
    """A, B, ..., Z, AA, ..."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _unless_blank(text: str, cells: list[str], separator: str) -> str:
    """A blank cell would read as 0, so give #N/A unless every input is a number."""
    groups = (cells[i : i + _MOST_ARGUMENTS] for i in range(0, len(cells), _MOST_ARGUMENTS))
    count = "+".join(f"COUNT({separator.join(group)})" for group in groups)
    return f"IF({count}={len(cells)}{separator}{text}{separator}NA())"


def _with_safe_exponentials(program: Program) -> Program:
    """Cap each exponent whose overflow would have a finite result, as in 1/(1 + exp(x)).

    A spreadsheet has no infinity, so a huge number must stand in. That is safe only where no other
    `exp` or `pow` could be as huge, or tiny, beside it.
    """
    if written_size(program) <= MAX_NODES:
        program = written_out(program)
    caps: dict[int, float] = {}
    for node, symbol in enumerate(program.shape):
        name = OPERATOR[symbol].name if symbol in OPERATOR else ""
        if name in _TAMES_HUGE:
            shape = program.subtree(node).shape
            if shape.count(SYMBOL["exp"]) + shape.count(SYMBOL["pow"]) == 1:
                caps[program.children(node)[-1]] = _LARGEST_EXPONENT
        elif name in _POWER_OF_HUGE and node in caps:
            caps |= dict.fromkeys(program.children(node), caps[node] / _POWER_OF_HUGE[name])
    for node in sorted(caps, reverse=True):
        if program.shape[node] == SYMBOL["exp"]:
            program = program.replace(node + 1, apply("min", program.subtree(node + 1), caps[node]))
    return program


def _nesting(text: str) -> int:
    depths = [0]
    deepest = 0
    for bracket in re.findall(r"[A-Z]?\(|\)", text):
        if bracket == ")":
            depths.pop()
        else:
            depths.append(depths[-1] + (bracket != "("))
            deepest = max(deepest, depths[-1])
    return deepest


def _past_limit(limit: str) -> ValueError:
    return ValueError(
        f"the formula is past Excel's limit of {limit}. Export a smaller model from the front."
    )
