"""The exports that are read rather than run: trees, LaTeX and s-expressions."""

from xml.etree import ElementTree

import pytest

from genomial import Model
from genomial_codegen.export.formula import printable
from tests.codegen.export.cases import HOSTILE_NAMES, cases
from tests.support import run


def test_graphviz_draws_every_node_and_shows_names_as_text(tmp_path):
    models = [case.model for case in cases()]
    (tmp_path / "trees.dot").write_text("".join(m.to_dot() for m in models), encoding="utf-8")
    pictures = run("dot", "-Tsvg", tmp_path / "trees.dot").split("<?xml")[1:]
    assert len(pictures) == len(models)
    for model, picture in zip(models, pictures):
        labels = [t.text for t in ElementTree.fromstring(f"<?xml{picture}").findall(".//{*}text")]
        assert len(labels) == model.size
        if len(model.names) == len(HOSTILE_NAMES):
            assert set(labels) > set(map(printable, HOSTILE_NAMES))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("0.5*(x0 + gamma)", r"0.5 \cdot \left(x_{0} + \gamma\right)"),
        ("x0 + -2/(x0 + 1)", r"x_{0} + \frac{-2}{x_{0} + 1}"),
        ("(x0/2)**2**(x0 + pi)", r"\left(\frac{x_{0}}{2}\right)^{2^{x_{0} + \pi}}"),
        ("(x0**2)**3", r"\left(x_{0}^{2}\right)^{3}"),
        (
            "x0 - 1.5e-9*log(abs(x0))",
            r"x_{0} - 1.5 \times 10^{-9} \cdot \ln\left(\left|x_{0}\right|\right)",
        ),
        ("x0*-2", r"x_{0} \cdot \left(-2\right)"),
        ("1e9**x0", r"\left(1 \times 10^{9}\right)^{x_{0}}"),
        ("sqrt(`5% of_{\\x}`)", r"\sqrt{\text{5\% of\_\{\textbackslash{}x\}}}"),
    ],
)
def test_latex(text, latex):
    assert Model.parse(text, ["x0", "gamma", "5% of_{\\x}"]).to_latex() == latex


def test_latex_keeps_every_digit_unless_asked():
    model = Model.parse("0.123456789012*x0")
    assert (model.to_latex().split()[0], model.to_latex(digits=3).split()[0]) == (
        "0.123456789012",
        "0.123",
    )


def test_s_expressions():
    model = Model.parse("-sin(a)*2.5 + -2*`b | c`**2", ["a", "b | c"])
    assert model.to_sexpr() == r"(+ (* (- (sin a)) 2.5) (* -2 (square |b \| c|)))"
