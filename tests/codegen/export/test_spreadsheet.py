import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.worksheet.table import Table

from genomial import Model
from tests.codegen.export.cases import cases, check_all
from tests.support import run

MODEL = Model.parse("max(0.5*a, b)", ["a", "b", "spare"])


@pytest.fixture(scope="module")
def calculate(tmp_path_factory):
    """Open a file in LibreOffice, and return its rows as they are calculated there."""
    folder = tmp_path_factory.mktemp("calc")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"

    def rows_of(book):
        book.save(folder / "in.xlsx")  # openpyxl keeps no cached results
        run(
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            "xlsx",
            "--outdir",
            "out",
            "in.xlsx",
            folder=folder,
        )
        return list(
            openpyxl.load_workbook(folder / "out" / "in.xlsx", data_only=True).active.values
        )

    return rows_of


def test_libreoffice_agrees(calculate):
    book = openpyxl.Workbook()
    pairs = [(case.model, row) for case in cases() for row in case.rows.tolist()]
    for number, (model, row) in enumerate(pairs, start=1):
        cells = [f"{openpyxl.utils.get_column_letter(k + 2)}{number}" for k in range(len(row))]
        book.active.append([model.to_spreadsheet(cells), *row])
    results = [row[0] for row in calculate(book)]
    check_all([np.nan if isinstance(result, str) else result for result in results])


def test_named_columns(calculate):
    names = ["flow (m³/h)", "a */ b", "it's [a]#1"]
    model = Model(Model.parse("x0 + 10*x1 + 100*x2").program, names)
    book = openpyxl.Workbook()
    book.active.append([*names[::-1], "result"])
    book.active.append([3, 2, 1, model.to_spreadsheet(table="Runs")])
    book.active.add_table(Table(displayName="Runs", ref="A1:D2"))
    assert calculate(book)[1][3] == 321


def test_a_workbook_is_live_and_a_blank_input_gives_na(calculate, tmp_path):
    model = Model(Model.parse("2.5*x0 + x1").program, ["=1+1", "<b>\n"])
    frame = pd.DataFrame({"<b>\n": [1, 2, None], "=1+1": [10, 20, 30]})
    model.to_workbook(tmp_path / "model.xlsx", frame, [26, None, 78])
    expected = [
        ("=1+1", "<b>\n", "actual", "predicted"),
        (10, 1, 26, 26),
        (20, 2, None, 52),
        (30, None, 78, "#N/A"),
    ]
    assert (
        list(openpyxl.load_workbook(tmp_path / "model.xlsx", data_only=True).active.values)
        == expected
    )

    book = openpyxl.load_workbook(tmp_path / "model.xlsx")
    book.active["A2"] = 100
    assert calculate(book) == [expected[0], (100, 1, 26, 251), *expected[2:]]


def test_cells_by_default_in_order_and_by_name():
    assert MODEL.to_spreadsheet() == "=IF(COUNT(A2,B2)=2,MAX(0.5*A2,B2),NA())"
    by_name = MODEL.to_spreadsheet({"b": "'My, data'!$B$1", "a": "rate"}, check_blanks=False)
    assert by_name == "=MAX(0.5*rate,'My, data'!$B$1)"


def test_an_exponent_is_not_capped_beside_another():
    assert "MIN" not in Model.parse("exp(x0)/exp(x1)").to_spreadsheet()


def test_semicolon_locales():
    assert MODEL.to_spreadsheet(separator=";") == "=IF(COUNT(A2;B2)=2;MAX(0,5*A2;B2);NA())"
    assert "MAX(0.5*A2;B2)" in MODEL.to_spreadsheet(separator=";", decimal=".")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cells": ["A1"]}, "cells has 1 entries"),
        ({"cells": ["A1", "B1+1", "C1"]}, r"'B1\+1' for 'b'"),
        ({"cells": {"a": "A1"}}, "lacks the input.* 'b'"),
        ({"cells": {"A": "A1"}}, "Did you mean 'a'"),
        ({"table": "my table"}, "table must be"),
        ({"decimal": ","}, "no spreadsheet's locale"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        MODEL.to_spreadsheet(**options)


def test_formulas_past_excels_limits_are_refused():
    assert Model.parse("sin(" * 63 + "x0" + ")" * 63).to_spreadsheet()
    for text, limit in [
        ("sin(" * 64 + "x0" + ")" * 64, "64 nested"),
        (" + ".join(["0.123456789*x0"] * 700), "8,192 characters"),
        ("x0**" * 200 + "x0", "8,192 characters"),  # its text would double 200 times
    ]:
        with pytest.raises(ValueError, match=limit):
            Model.parse(text).to_spreadsheet()
