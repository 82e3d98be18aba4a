"""Tables as people save them. The sums that `predict` writes show which numbers it read."""

import datetime
import re
from importlib import import_module
from pathlib import Path

import openpyxl
import pytest
from openpyxl import Workbook, load_workbook

from genomial import Model

SUMS = [1202.0, -0.25]
CLEAN = "a,b\n1200.5,1.5\n-2.25,2\n"


def sums(outcome):
    assert outcome.code == 0, outcome.err
    header, *lines = outcome.out.splitlines()
    separator = header.removesuffix("predicted")[-1]
    cells = [line.rsplit(separator, 1)[-1] for line in lines]
    return [float(cell.replace(",", ".")) for cell in cells if cell]


@pytest.fixture
def predict(genomial):
    def on(content, *options):
        if isinstance(content, dict):
            book = Workbook()
            for name, rows in content.items():
                sheet = book.create_sheet(name)
                for row in rows:
                    sheet.append(row)
            book.save("table.csv")  # the content counts, and not the suffix
        else:
            Path("table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return genomial("predict", "sum.json", "table.csv", *options)

    return on


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "a;b\r\n1.200,5;1,5\r\n-2,25;2",
        "a;b\n1\N{NO-BREAK SPACE}200,5;1,5\n\N{MINUS SIGN}2,25;2\n",
        "sep=|\na|b\n1'200.5|150%\n-2.25|2\n",
        'a,b\n"$1,200.50",15E-1\n-2.25,+2.\n',
        "  a   b\n  1200.5   1.5\n  -2.25   2\n",
        'long name, B , "A"\n1, 1.5, 1200.5 \n2, 2, -2.25\n',
        "\n,a,,b,\n,1200.5,,1.5,\n  \n,-2.25,,2,\n,,,,\n",
        "day;a;b\n2024-01-05;1200,5;1,5\n2024-01-06;-2,25;2\n",
        {
            "notes": [["By Ada"]],
            "runs": [[], [None, "a", "b"], [None, 1200.5, "1,5"], [0, -2.25, 2]],
        },
    ],
)
def test_a_saved_form_gives_the_same_numbers(predict, content):
    assert sums(predict(content)) == SUMS


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (f"Runs of May, by Ada\nRows,2\n\n{CLEAN}", "names in line 4"),
        ("a,b\nkg,-\n1200.5,1.5\n-2.25,2\n\nSource: Ada\n", "no numbers in lines 2, 6"),
        ("run,a,b\nx,1200.5,1.5\ny,-2.25,2\nTotal,1198.25,3.5\n", "totals in line 4"),
        ("a,b,remark\n1200.5,1.5\n-2.25,2,late\n", "too few cells in line 2"),
        (",a,b\n0,1200.5,1.5\n1,-2.25,2\n", "no name for column 1"),
        (f"Größe\n{CLEAN}".encode("cp1252"), "read as cp1252"),
        ("a;b\n1.200;2,0\n1;-1,25\n", r"'1\.200' in line 2, column 'a'. It is read as 1200"),
    ],
)
def test_what_is_left_out_or_inferred_is_said(predict, content, note):
    assert sums(outcome := predict(content)) == SUMS
    assert re.search(note, outcome.err)


@pytest.mark.parametrize(
    ("content", "complaint", "options"),
    [
        ("a;b\n1;1201\n1,250;-1,500\n", "'1,250' in line 3, column 'a'", "--decimal comma"),
        ("a\tb\n1.200\t2\n1\t-1.250\n", "line 2, column 'a'", None),
        (f"{CLEAN}3,\n", "no value in line 4, column 'b'", "--skip-incomplete"),
        (f"{CLEAN}#DIV/0!,3\n", "no value in line 4, column 'a'", "--skip-incomplete"),
        (f"{CLEAN}about 3,4\n", "text 'about 3' in line 4, column 'a'", "--skip-lines 4"),
        (f"{CLEAN}10²,4\n", "text '10²' in line 4", "--skip-lines 4"),
        (f"{CLEAN}1.2.2024,4\n", "date or time '1.2.2024' in line 4", "--skip-lines 4"),
        (f"{CLEAN}1,200.5,4\n", "3 cells in line 4", "--skip-lines 4"),
        (f'{CLEAN}"3,5",4\n', "'3,5' in line 4, column 'a'.*'1200.5' in line 2", "--skip-lines 4"),
        (f"{CLEAN}c,d\n3,4\n", "text 'c' in line 4", "--skip-lines 4-5"),
        (f"1,2\n{CLEAN}", "numbers in line 1", "--header-line 2"),
        (CLEAN[4:], "numbers in line 1", "--header-line 0 --inputs x0,x1"),
        (CLEAN.encode("utf-16-le"), "neither text nor", "--encoding utf-16-le"),
        ('a,b,c\n1,2,"5 in\n3,4,x\n', "from line 2 on.*quotation mark", None),
        ("a,b,a\n1,2,3\n", "'a' in columns 1 and 3 of line 1", None),
        ("a,bb\n1,2\n", "no column 'b' in line 1. Did you mean 'bb'", None),
        ("a,b\n1e999,2\n", "infinity in line 2, column 'a'", None),
        ("a,b\n", "no rows", None),
        ("", "is empty", None),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook", None),
        ({"S": [["a", "b"], [1, "=A2*2"]]}, "no value at all in column 'b'.*formulas", None),
        ({"S": [["a", "b"], [1, 2], [3, "#N/A"]]}, "no value in line 3, column 'b'", None),
        ({"S": [[], ["a", "b"], [datetime.date(2024, 1, 5), 2]]}, "date.*line 3, column 'a'", None),
        (
            {"old": [["a", "b"], [1, 2]], "new": [["a", "b"], [1200.5, 1.5], [-2.25, 2]]},
            "sheets 'old', 'new'",
            "--sheet NEW",
        ),
    ],
)
def test_a_doubt_is_refused_by_place_and_its_option_settles_it(
    predict, content, complaint, options
):
    code, out, err = predict(content)
    assert (code, out) == (2, "")
    assert re.search(complaint, err)
    if options:
        assert options.split()[0] in err
        assert sums(predict(content, *options.split())) == SUMS


def test_a_late_row_settles_the_decimal_mark_of_those_before(predict):
    assert sums(predict("a;b\n" + "1,125;1\n" * 600 + "0,5;1\n")) == [2.125] * 600 + [1.5]


def test_names_that_differ_only_in_case_stay_apart(predict):
    assert sums(predict("A,a,b\n9,1,2\n")) == [3]


def test_a_clean_table_draws_no_remark_and_keeps_its_cells(predict):
    assert predict("id;a;b\n007;1,50;2\n") == (0, "id;a;b;predicted\n007;1,50;2;3,5\n", "")


def test_text_never_becomes_a_formula(predict, genomial):
    Path("sum.json").write_text(Model.parse("2*`=a`", ["=a", "unused"]).to_json())
    content = "=a,id,predicted\n-1,007,@cmd\n"
    assert predict(content, "-o", "out.xlsx").code == predict(content, "-o", "out.csv").code == 0
    assert Path("out.csv").read_text() == "'=a,id,predicted,predicted 2\n-1,007,'@cmd,-2\n"
    assert genomial("predict", "sum.json", "out.csv").out.endswith(",-2,-2\n")
    cells = [cell for row in load_workbook("out.xlsx").active for cell in row]
    assert [cell.value for cell in cells[4:]] == [-1, "007", "@cmd", -2]
    assert (cells[0].value, cells[0].data_type) == ("=a", "s")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a,b\nNaN,NaN\n1,2\n", 2),
        ("a,b\n1,2\n#N/A,#DIV/0!\n", 3),
        ("run,a,b\n,-,kg\nfirst,1,2\nlast,n/a,n/a\n", 4),
    ],
)
def test_a_first_or_last_row_of_missing_values_is_no_remark(genomial, text, line):
    Path("gaps.csv").write_text(text)
    assert f"no value in line {line}" in genomial("predict", "sum.json", "gaps.csv").err
    kept = genomial("predict", "sum.json", "gaps.csv", "--skip-incomplete").out
    assert f"{text.splitlines()[line - 1]},\n" in kept


def test_a_row_of_errors_is_named_even_if_the_reader_hides_them(genomial, monkeypatch):
    monkeypatch.setattr(import_module("genomial.command.tables.grids"), "_ROW_OPTIONS", {})
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 2], ["#N/A", "#N/A"], [3, 4], ["#REF!", "#REF!"]):
        book.active.append(row)
    book.save("errors.xlsx")
    assert "#N/A, in lines 3, 5, left out" in genomial("predict", "sum.json", "errors.xlsx").err
