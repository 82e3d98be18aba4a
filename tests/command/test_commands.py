import os
import re
import shlex
import sys
from pathlib import Path
from runpy import run_path

import pytest
from openpyxl import load_workbook

from genomial import Koza, Model, Regressor, load
from genomial.command.main import main
from genomial.command.options import COMMANDS
from genomial.running.search import Search
from tests.command.conftest import RUNS
from tests.support import ROOT, run_python, slow


def test_fit_prints_the_front_of_the_library_and_progress_apart(genomial):
    code, out, err = genomial("fit", "runs.csv", "-t", "Y", "--generations", 1, "--seed", 3)
    a, b, y = zip(*(map(float, line.split(",")) for line in RUNS.splitlines()[1:]))
    search = Regressor(generations=1, random_state=3).fit({"a": a, "b": b}, y)
    assert (code, out) == (0, f"{search.front_}\n")
    assert "12 rows" in err
    assert "stopped (generations)" in err


def test_every_argument_of_the_regressor_has_an_option():
    reached = {option.argument for option in COMMANDS["fit"].options}
    assert set(Regressor().get_params()) - reached == {"verbose", "callback"}


def test_settings_come_from_a_file_unless_the_command_line_has_them(fit):
    Path("project").mkdir()
    Path("project/fit.toml").write_text(
        'save = "run.json"\nrandom_state = 5\nmax-size = 30\nstagnation_limit = "off"\n'
        'operators = ["sub", "sin"]\nstrategy = "koza"\ndtype = "float"\n'
        "[tune]\npopulation = 20\nfirst_depths = [1, 2]\n"
    )
    assert fit("--config", "project/fit.toml").code == 0
    search = load("project/run.json")
    assert (search.random_state, search.max_size, search.stagnation_limit) == (5, 9, None)
    assert search.operators == ["sub", "sin"]
    assert search.strategy == Koza(population=20, first_depths=(1, 2))


def test_what_the_user_knows_reaches_the_search(fit):
    soft = "soft(z, k) = log(1 + exp(k*z))"
    knowledge = "--guesses", "k*a*b", "--monotonic", "A=up,b=1", "--costs", "div=9", "--loss", "max"
    assert fit("--operators", f"sub div,{soft}", *knowledge, "--save", "run.json").code == 0
    search = load("run.json")
    assert (search.operators, search.guesses) == (["sub", "div", soft], ["k*a*b"])
    assert (search.monotonic, search.costs, search.loss) == ({"a": 1, "b": 1}, {"div": 9}, "max")


def test_a_missed_tolerance_has_its_own_exit_code(fit):
    assert fit("--tolerance", 1e-6, "--costs", "cortex-m0", "--guesses", "k*a*b").code == 0
    code, out, err = fit("--tolerance", 1e-6, "--max-size", 1, "--save", "run.json")
    assert (code, out) == (3, f"{load('run.json').front_}\n")
    assert "misses tolerance=1e-06" in err


def test_predict_adds_an_interval(genomial, fit):
    Path("noisy.csv").write_text(RUNS.replace(",2\n", ",2.5\n"))
    fit("--save", "run.json", table="noisy.csv")
    header, row, *_ = genomial("predict", "run.json", "runs.csv", "--interval", 0.9).out.split()
    predicted, low, high = map(float, row.split(",")[3:])
    assert header == "a,b,y,predicted,low,high"
    assert low < predicted < high


def test_columns_are_chosen_by_option(fit):
    Path("wide.csv").write_text('day,"p, q",r,w,y\nMon,1,2,1,3\nTue,2,1,1,3\nWed,4,4,-1,8\n')
    assert "--ignore day" in fit(table="wide.csv").err
    assert "negative value in line 4" in fit("--ignore=day", "--weights=w", table="wide.csv").err
    for options in (["--ignore", "DAY,w"], ["--inputs", "p, q", "r"]):
        assert fit(*options, "--save", "run.json", table="wide.csv").code == 0
        assert load("run.json").model_.names == ("p, q", "r")


def test_validation_rows_can_come_from_another_table(fit):
    Path("held.csv").write_text("y;b;a\n100;1;1\n")
    assert fit("--validation-data", "held.csv").out.split("*")[1] != fit().out.split("*")[1]


@pytest.mark.parametrize(
    ("options", "settings", "complaint"),
    [
        (["--generation", 3], "", "Did you mean '--generations'"),
        (["--seed", "one"], "", "--seed: expected a whole number, not 'one'"),
        (["--seed"], "", "See genomial fit --help"),
        (["--time-limit", 0], "", "--time-limit must be above 0"),
        (["--operators", "add", "sqr"], "", "Did you mean 'sqrt'"),
        (["--tune", "parent=2"], "", "Did you mean 'parents'"),
        (["--inputs", "a", "y"], "", "'y' of runs.csv is asked for twice"),
        (["--ignore", "a,b"], "", "no column left"),
        (["--save", "missing/run.json"], "", "folder that is missing"),
        (["--save", "."], "", "not an ordinary file"),
        (["--save", "x", "--checkpoint", "./x"], "", "would overwrite --save"),
        ([], "sede = 1", "unknown setting 'sede'. Did you mean 'seed'"),
        ([], "seed = 1.5", "seed in fit.toml: expected a whole number"),
        ([], "seed = ", "fit.toml is not TOML.*line 1"),
    ],
)
def test_a_bad_setting_is_refused_by_name(fit, options, settings, complaint):
    Path("fit.toml").write_text(f"{settings}\n")
    code, out, err = fit("--config", "fit.toml", *options)
    assert (code, out) == (2, "")
    assert re.search(complaint, err)


def test_an_input_is_never_overwritten(genomial, fit):
    Path("soft.csv").symlink_to("runs.csv")
    os.link("runs.csv", "hard.csv")
    Path("folder").mkdir()
    for path in ("soft.csv", "hard.csv", "folder/../runs.csv", Path("runs.csv").absolute()):
        assert "would overwrite" in fit("--save", path).err
        assert "would overwrite" in genomial("predict", "sum.json", "runs.csv", "-o", path).err
    assert "would overwrite" in genomial("export", "sum.json", "-o", "sum.json").err
    assert Path("runs.csv").read_text() == RUNS


def test_a_failure_halfway_leaves_the_earlier_output(genomial):
    Path("long.csv").write_text(f"a,b,remark\n1,2,{'x' * 40_000}\n")
    Path("out.xlsx").write_text("earlier")
    before = sorted(Path().iterdir())
    assert "what an xlsx file" in genomial("predict", "sum.json", "long.csv", "-o", "out.xlsx").err
    assert (Path("out.xlsx").read_text(), sorted(Path().iterdir())) == ("earlier", before)


def test_ctrl_c_hands_over_what_was_found_and_keeps_an_earlier_result(fit, monkeypatch):
    def advance_and_interrupt(search, states, advance=Search.advance):
        advance(search, states)
        raise KeyboardInterrupt

    monkeypatch.setattr(Search, "advance", advance_and_interrupt)
    Path("run.json").write_text("earlier")
    code, out, err = fit("--save", "run.json")
    assert (code, out) == (130, f"{load('run.interrupted-1.json').front_}\n")
    assert "run.interrupted-1.json" in err
    assert Path("run.json").read_text() == "earlier"


def test_a_missing_file_or_extra_is_named(fit, monkeypatch):
    assert fit(table="lost.csv") == (
        1,
        "",
        "genomial: error: lost.csv: No such file or directory.\n",
    )
    for module in [name for name in sys.modules if name.startswith("genomial.command.")]:
        monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    code, _, err = fit()
    assert code == 1
    assert "genomial[cli]" in err


def test_an_undefined_prediction_is_left_empty_and_named_by_line(genomial):
    Path("log.json").write_text(Model.parse("log(x0)").to_json())
    Path("new.csv").write_text("t\n1\n\n-1\n")
    code, out, err = genomial("predict", "log.json", "new.csv", "--inputs", "t")
    assert (code, out) == (0, "t,predicted\n1,0\n-1,\n")
    assert "undefined in line 4" in err


def test_export_takes_a_formula_from_the_front(genomial, fit):
    fit("--save", "run.json")
    front = load("run.json").front_
    assert genomial("export", "run.json").out == f"{front.chosen}\n"
    assert genomial("export", "run.json", "--size", 2).out == f"{front[0]}\n"
    assert "--size of 1" in genomial("export", "run.json", "--size", 0).err
    header = genomial("export", "run.json", "--to", "c", "--dtype=float", "--name=f", "--clamp").out
    assert header == front.chosen.clamped().to_c("f", "float")


def test_export_takes_its_format_from_the_suffix(genomial):
    genomial("export", "sum.json", "-o", "total.py")
    assert run_path("total.py")["model"]([1, 2]) == 3
    genomial("export", "sum.json", "-o", "total.xlsx", "--data", "runs.csv", "-t", "y")
    assert "A2+B2" in load_workbook("total.xlsx").active["D2"].value
    assert "Give --to" in genomial("export", "sum.json", "-o", "total.rs").err


def test_a_report_is_written_by_fit_or_from_a_saved_search(genomial, fit):
    assert fit("--save", "run.json", "--report", "fit.html").code == 0
    rows = "--data", "runs.csv", "--target", "Y"
    assert genomial("report", "run.json", "-o", "rows.html", *rows).code == 0
    assert genomial("report", "run.json", "-o", "bare.html").code == 0
    assert genomial("report", "sum.json", "-o", "model.html", *rows).code == 0
    sizes = {page.stem: page.stat().st_size for page in Path().glob("*.html")}
    assert set(sizes) == {"fit", "rows", "bare", "model"}
    assert sizes["bare"] < min(sizes["fit"], sizes["rows"])
    assert "needs --target" in genomial("report", "run.json", "-o", "x.html", *rows[:2]).err


@pytest.mark.parametrize("command", COMMANDS)
def test_help_lists_every_option(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    text = capsys.readouterr().out
    assert all(option.label in text for option in COMMANDS[command].options)


def test_help_needs_only_the_standard_library():
    finished = run_python("-X", "importtime", "-m", "genomial", "--help")
    assert "exit codes" in finished.stdout
    assert not re.search("numpy|bs4|calamine", finished.stderr)


@slow
def test_the_examples_on_the_manual_page(genomial):
    Path("examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs/command.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(\w+\.\w+)`:\n\n```\w+\n(.*?)```", page, re.S):
        Path(name).write_text(text, encoding="utf-8")
    examples = re.findall(r"^\$ genomial (.*)\n((?:[^$`].*\n)*)", page, re.M)
    assert len(examples) > 5
    for line, shown in examples:
        code, out, err = genomial(*shlex.split(line))
        assert code == (2 if "error:" in shown else 0), err
        assert not shown or err + out == shown


@pytest.mark.parametrize(
    "command",
    [
        "predict sum.json runs.csv --output old.csv",
        "predict sum.json runs.csv --output old.xlsx",
        "export sum.json --output old.h",
        "export sum.json --data runs.csv --output old.xlsx",
    ],
)
def test_a_file_stays_until_its_successor_is_on_the_disk(genomial, monkeypatch, command):
    def fail(_):
        raise OSError(28, "No space left on device")

    (old := Path(command.split()[-1])).write_text("old")
    monkeypatch.setattr("os.fsync", fail)
    outcome = genomial(*command.split())
    assert (outcome.code, old.read_text()) == (1, "old")
    assert f"{old}: No space" in outcome.err
    assert not list(Path().glob(".*"))


def test_a_page_that_is_no_report_is_refused_before_the_search(fit):
    Path("own.html").write_text("<p>mine")
    outcome = fit("--report", "own.html")
    assert (outcome.code, outcome.out) == (2, "")
    assert "--report own.html holds something other" in outcome.err
