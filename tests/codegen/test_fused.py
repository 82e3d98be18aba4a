import numpy as np
import pytest

from genomial import Guided, Model
from genomial.backends import evaluator_named
from genomial.core.evaluation.evaluator import Batch
from genomial_codegen.fused import evaluator as fused_module
from tests.codegen.export.cases import cases
from tests.support import COLUMNS, INPUTS, quick, table


@pytest.fixture
def compilations(monkeypatch):
    sources, load = [], fused_module.load_library
    monkeypatch.setattr(fused_module, "_compiled", {})
    monkeypatch.setattr(fused_module, "load_library", lambda *a: sources.append(a[1]) or load(*a))
    return sources


@pytest.mark.parametrize("columns", [COLUMNS, np.asfortranarray(COLUMNS), COLUMNS[::-1, ::-2]])
def test_it_agrees_with_the_tape_in_any_layout(tape, columns):
    batch = Batch.of([c.model.program for c in cases() if c.model.program.n_inputs == INPUTS])
    fused = evaluator_named("fused").values(batch, columns)
    np.testing.assert_allclose(fused, tape.values(batch, columns), rtol=1e-9, atol=1e-9)


def test_a_shape_is_compiled_once_whatever_its_constants_and_inputs(compilations):
    for text in ("2.0*sin(x0) + 2.0*sin(x0)", "3.0*sin(x2) + 4.0*sin(x2)"):
        model = Model.parse(text, ["x0", "x1", "x2"])
        values = evaluator_named("fused").values(Batch.of([model.program]), COLUMNS)[0]
        np.testing.assert_allclose(values, model.predict(COLUMNS.T), rtol=1e-14)
    assert len(compilations) == 1


def test_it_runs_a_whole_search(compilations):
    search = quick(backend="fused", generations=2, strategy=Guided(parents=2, genes=24))
    assert search.fit(*table()).score(*table()) > 0.99
    assert compilations


def test_predict_compiles_only_once_the_work_outweighs_it(compilations):
    X = np.random.default_rng(0).uniform(1, 2, (500_000, 2))
    model = Model.parse("x0/(1.5 + x1)*sqrt(x0 - 1e-3) + 2.5*x1**3 - x0")
    expected = X[:, 0] / (1.5 + X[:, 1]) * np.sqrt(X[:, 0] - 1e-3) + 2.5 * X[:, 1] ** 3 - X[:, 0]
    for _ in range(200):
        model.predict(X[:100])
    np.testing.assert_allclose(model.predict(X), expected, rtol=1e-14)
    assert not compilations
    for _ in range(10):
        values = model.predict(X)
    np.testing.assert_allclose(values, expected, rtol=1e-14)
    assert len(compilations) == 1
