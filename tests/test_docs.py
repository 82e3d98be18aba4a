"""Every example in the docs and docstrings runs, and says what it does."""

import doctest
import pkgutil
import re
from importlib import import_module

import pytest

import genomial
import genomial_codegen
from tests.support import ROOT, run_python, slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    module.name
    for package in (genomial, genomial_codegen)
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
]


def test_the_examples_in_docstrings():
    results = [doctest.testmod(import_module(name)) for name in MODULES]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_and_links_on_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.S))
    examples = doctest.DocTestParser().get_doctest(sessions, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / (target or page.name)
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@slow
def test_the_readmes_first_command_fits_real_data():
    output = run_python("-W", "error", "examples/pipe_flow.py").stdout
    assert float(output.split()[-1]) > 0.98


@slow
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("symreg_demo", r"{'error': 0.0, 'complexity': 5, 'program': Program\('mul"),
        ("deap_quartic", r"RMSE \S+: .*x"),
        ("cubic_walkthrough", r"\([-+*p].*x"),
        ("genoxide_front", r"The default search: log\(1 \+ x\S*\) \+ log\(1 \+ x"),
        ("gptips_demos", r"cubic: RMSE \S+e-1"),
        ("own_loop", r"atan\(x\) is about .*x"),
    ],
)
def test_an_example_script(name, line):
    assert re.search(f"^{line}", run_python("-W", "error", f"examples/{name}.py").stdout, re.M)
