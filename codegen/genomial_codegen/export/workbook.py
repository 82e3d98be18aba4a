"""A workbook with rows of data and the live formula beside them."""

from __future__ import annotations

from io import BytesIO
from math import isnan

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.reference import values_of
from genomial_codegen.export.cell_formula import MOST_COLUMNS, cell_formula, column_letters
from genomial_codegen.export.formula import Formula

_MOST_ROWS = 1_048_575  # below the header


def workbook(formula: Formula, columns: Floats, target: Floats | None) -> bytes:
    """An xlsx file. A NaN in the data becomes a blank cell."""
    try:
        from xlsxwriter import Workbook
    except ImportError as error:
        raise ImportError("to_workbook needs genomial's `cli` extra, for XlsxWriter.") from error

    headers = [*formula.names, *([] if target is None else ["actual"]), "predicted"]
    if columns.shape[1] > _MOST_ROWS or len(headers) > MOST_COLUMNS:
        raise ValueError(
            f"X is past Excel's limit of {_MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. "
            "Pass a part of it."
        )
    letters = list(map(column_letters, range(len(columns))))
    placeholder = "#" * len(str(columns.shape[1] + 1))  # as long as any row's number
    template = cell_formula(formula, [letter + placeholder for letter in letters], ",", ".", True)
    table = columns if target is None else np.vstack([columns, target])

    file = BytesIO()
    with Workbook(file, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet("data"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, header in enumerate(headers):
            sheet.set_column(column, column, min(max(len(header) + 2, 14), 40))
            sheet.write_string(0, column, header, bold)
        for row, (cells, result) in enumerate(zip(table.T, _results(formula, columns)), start=1):
            for column, cell in enumerate(cells.tolist()):
                if not isnan(cell):
                    sheet.write_number(row, column, cell)
            sheet.write_formula(
                row, len(table), template.replace(placeholder, str(row + 1)), None, result
            )
    return file.getvalue()


def _results(formula: Formula, columns: Floats) -> list[float | str]:
    """What each formula cell shows until a spreadsheet calculates it, as previews do not."""
    values = values_of(formula.program, columns)
    results = np.where(np.isfinite(values), values.astype(object), "#NUM!")
    results[np.isnan(columns[list(formula.program.inputs)]).any(axis=0)] = "#N/A"
    return list(results)
