import numpy as np
import pytest

import genomial as gm
from tests.support import LIGHT, quick, table


@pytest.mark.parametrize(
    "settings",
    [{}, {"loss": "absolute"}, {"loss": "relative"}, {"loss": "max"}, {"validation": 0.5}],
)
def test_they_cover_new_rows(settings):
    search = quick(strategy=LIGHT, generations=2, **settings).fit(*table(1500, noise=0.3))
    X, y = table(5000, noise=0.3, seed=1)
    for coverage in (0.5, 0.9):
        low, high = search.predict_interval(X, coverage)
        assert np.mean((low <= y) & (y <= high)) == pytest.approx(coverage, abs=0.05)


def test_they_widen_where_the_noise_does_and_are_saved(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 100, 500)
    search = quick(strategy=LIGHT, generations=1).fit(x, x * rng.normal(3, 0.1, 500))
    low, high = search.predict_interval([10, 100])
    assert (high - low) / 2 == pytest.approx([1.645, 16.45], rel=0.2)
    search.save(tmp_path / "search.json")
    assert np.array_equal(
        gm.load(tmp_path / "search.json").predict_interval([10, 100]), (low, high)
    )


@pytest.mark.parametrize(
    ("coverage", "message"), [(0.99, "needs 99 rows"), (90, "from 0 to 1"), (1, "below 1")]
)
def test_a_coverage_that_cannot_be_given(coverage, message):
    search = quick(generations=0).fit(*table(20, noise=0.1))
    with pytest.raises(ValueError, match=message):
        search.predict_interval([1, 2], coverage)


def test_weights_that_mean_precision_do_not_narrow_them():
    rng = np.random.default_rng(0)
    x, deviations = rng.uniform(1, 2, 2000), rng.choice([0.1, 1], 2000)
    y = x + rng.normal(0, deviations)
    low, high = quick(generations=0).fit(x, y, deviations**-2).predict_interval(x)
    assert np.mean((low <= y) & (y <= high)) > 0.87
