import numpy as np
import pytest

from genomial import Model
from genomial.core.evaluation.evaluator import Batch
from genomial.core.search.guard import probe, well_behaved
from genomial.core.search.problem import Problem
from tests.support import objective_of


def problem_of(objective, evaluator):
    return Problem.of(objective, (), 64, evaluator, np.random.default_rng(0))


def test_a_sample_holds_the_extremes_and_stands_for_all_rows(tape):
    x = np.random.default_rng(0).normal(size=20_000)
    weights = np.where(x > 2, 1000.0, 1.0)
    problem = problem_of(objective_of(x, x, weights), tape)
    sample = problem.sample(512)
    assert len(sample) == 512
    assert {x.min(), x.max()} <= set(sample.target)
    assert sample.mean == pytest.approx(problem.objective.mean, rel=0.05)


@pytest.mark.parametrize(
    ("text", "when_rough", "when_exact"),
    [
        ("x0*x1", True, True),
        ("log(x0)", True, True),
        ("1e-9/(x0 - 1.5001)", False, True),  # a pole between the rows
        ("1e-9*tan(x0)", False, True),
        ("sqrt(2.01 - x0)", False, True),  # undefined just beyond them
        ("exp(300*(x0 - 2))", False, True),  # explodes just beyond them
        ("sqrt(1.99 - x0)", False, False),  # undefined on some of them
    ],
)
def test_the_guard(evaluator, text, when_rough, when_exact):
    columns = np.random.default_rng(0).uniform(1, 2, (2, 500))
    problem = problem_of(objective_of(columns, columns[0] * columns[1] - 1), evaluator)
    program = Model.parse(text, ["x0", "x1"]).program
    batch = Batch.of([program, program])
    verdicts = well_behaved(probe(batch, problem.probes, problem), np.array([0.1, 0.0]), problem)
    assert verdicts.tolist() == [when_rough, when_exact]
