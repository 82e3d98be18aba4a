from pathlib import Path
from typing import NamedTuple

import pytest

from genomial import Model
from genomial.command.main import main

RUNS = "a,b,y\n" + "".join(f"{a},{b},{2 * a * b}\n" for a in (1, 2, 3.5, 5) for b in (1, 1.5, 4))


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def genomial(tmp_path, monkeypatch, capsys):
    """The command, in a folder with the table runs.csv and the model a + b in sum.json."""
    monkeypatch.chdir(tmp_path)
    Path("runs.csv").write_text(RUNS)
    Path("sum.json").write_text(Model.parse("a + b", ["a", "b"]).to_json())
    return lambda *arguments: Outcome(main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def fit(genomial):
    """A short fit of the column y."""
    return lambda *options, table="runs.csv": genomial(
        "fit", table, "--target", "y", "--generations", 1, "--max-size", 9, "--quiet", *options
    )
