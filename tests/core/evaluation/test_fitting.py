import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genomial import Model
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Pace, damped_steps, fit_parameters
from genomial.core.evaluation.losses import LOSSES
from tests.support import COLUMNS, objective_of, programs

x = np.linspace(0, 4, 61)
PATIENT = Pace(iterations=100, tolerance=1e-15)


def fitted(text, objective, evaluator, **options):
    fit = fit_parameters([Model.parse(text).program], objective, evaluator, PATIENT, **options)
    return fit.batch.parameters[0]


def test_a_batch_of_different_shapes_is_fitted_at_once(evaluator):
    texts = ["1.0*exp(-1.0*x0) + 0.0", "x0", "1.0*log(x0 - 9.0)", "1.0*1.0*exp(0.1*x0) + 1.0"]
    batch = [Model.parse(text).program for text in texts]
    fit = fit_parameters(batch, objective_of(x, 3 * np.exp(-0.7 * x) + 2), evaluator, PATIENT)
    np.testing.assert_allclose(fit.batch.parameters[0, :3], [3, -0.7, 2])
    assert fit.errors[0] < 1e-14 < 1 < fit.errors[1] < fit.errors[2] == np.inf


@pytest.mark.parametrize(("across", "up"), [(1e-15, 1e23), (1e12, 1e-20)])
def test_units_do_not_matter(evaluator, across, up):
    objective = objective_of(x * across, up * 3 * np.exp(-0.7 * x))
    parameters = fitted(f"{up!r}*exp({-1 / across:e}*x0)", objective, evaluator)
    np.testing.assert_allclose(parameters, [3 * up, -0.7 / across])


def test_weights_give_weighted_least_squares(evaluator):
    y, weights = np.sin(x), 1 + x**2
    parameters = fitted("1.0*x0 + 1.0", objective_of(x, y, weights), evaluator)
    np.testing.assert_allclose(parameters, np.polyfit(x, y, 1, w=np.sqrt(weights)), rtol=1e-6)


def test_the_absolute_loss_ignores_outliers(evaluator):
    y = 2 * x + 1
    y[::10] += 500
    parameters = fitted("1.0*x0 + 0.0", objective_of(x, y, loss="absolute"), evaluator)
    np.testing.assert_allclose(parameters, [2, 1], rtol=1e-5)


def test_a_race_drops_the_hopeless(evaluator):
    objective = objective_of(x, np.sin(5 * x))
    assert fitted("1e-3*x0", objective, evaluator, bars=np.array([0.01])) == [1e-3]
    assert fitted("1e-3*x0", objective, evaluator, bars=np.array([1.0])) != [1e-3]


@given(programs(), st.sampled_from(list(LOSSES)))
def test_errors_are_true_and_never_rise(tape, program, loss):
    objective = objective_of(COLUMNS, COLUMNS[0] * COLUMNS[1], loss=loss)
    fit = fit_parameters([program], objective, tape, Pace(iterations=5, tolerance=0))
    with np.errstate(all="ignore"):
        values = (tape.values(batch, COLUMNS)[0] for batch in (Batch.of([program]), fit.batch))
        before, after = (objective.error(objective.target - each) for each in values)
    if np.isfinite(before):
        assert fit.errors[0] == pytest.approx(after)
        assert after <= before * (1 + 1e-12)
    else:
        assert fit.errors[0] == np.inf


def test_a_damping_that_is_lost_in_rounding_still_gives_a_step():
    twins = np.ones((1, 2, 2))
    steps = damped_steps(twins, np.ones((1, 2)), np.ones((1, 2)), np.array([1e-17]))
    assert steps.sum() == pytest.approx(1)
