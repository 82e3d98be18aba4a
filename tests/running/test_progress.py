import io
import os
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from tests.support import LIGHT, quick, rough_table, slow


class FakeTerminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True

    def fileno(self):
        return 2


def test_piped_progress_is_plain_lines_and_changes_nothing(capsys):
    shown, silent = (
        quick(generations=2, strategy=LIGHT, verbose=verbose).fit(*rough_table())
        for verbose in (True, False)
    )
    out, err = capsys.readouterr()
    assert (shown.front_, shown.history_, out) == (silent.front_, silent.history_, "")
    assert "generation 1     best RMSE about" in err.splitlines()[0]
    assert err.endswith(f"stopped (generations) and chose {shown.model_}\n")
    assert "\x1b" not in err


@slow
@pytest.mark.parametrize("strategy", ["guided", "koza", "nsga2", "multigene"])
def test_a_notebook_gets_one_output_that_is_replaced(monkeypatch, strategy):
    ipython, shown = pytest.importorskip("IPython.display"), []
    output = SimpleNamespace(update=lambda bundle, raw: shown.append(bundle["text/html"]))
    monkeypatch.setattr("IPython.get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr(
        ipython, "display", lambda b, raw, display_id: output.update(b, raw) or output
    )
    X, y = rough_table()
    table = {"<a>": X[:, 0], "<b>": X[:, 1], "<c>": X[:, 2] + 1e9}
    quick(generations=2, strategy=strategy, costs={"mul": 3}, verbose=True).fit(table, y)
    first, last = (ElementTree.fromstring(html) for html in (shown[0], shown[-1]))
    assert first.find("p/progress").get("value") == "0.500"
    assert len(first.findall("svg/circle")) > 1
    assert "`<" in "".join(first.find("table").itertext())
    assert "stopped (generations)" in "".join(last.itertext())


@pytest.mark.parametrize(("columns", "lines"), [(100, 30), (30, 7), (20, 3)])
def test_a_terminal_is_drawn_within_its_size_and_is_clean_after_ctrl_c(monkeypatch, columns, lines):
    pyte = pytest.importorskip("pyte")
    terminal, pictures = FakeTerminal(), []
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(os, "get_terminal_size", lambda _: (columns, lines))
    monkeypatch.setenv("TERM", "xterm")

    def look():
        screen = pyte.Screen(columns, lines)
        pyte.Stream(screen).feed(f"before\n{terminal.getvalue()}".replace("\n", "\r\n"))
        assert pyte.modes.DECAWM in screen.mode
        return [line.rstrip() for line in screen.display if line.strip()]

    def look_and_interrupt(_):
        pictures.append(look())
        terminal.write("^C")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick(generations=2, verbose=True, callback=look_and_interrupt).fit(*rough_table())
    before, bar, *table = pictures[0]
    assert before == "before"
    assert "█" in bar
    assert "50%" in bar
    assert sum(row.startswith("*") for row in table) == (lines > 3)
    assert "".join(look()).replace(" ", "").endswith("stopped(interrupted)")
    assert not {"█", "^"} & set("".join(look()))
