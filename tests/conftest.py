import os

import pytest
from hypothesis import HealthCheck, settings

from genomial.backends import evaluator_named
from tests.support import awkward_table, quick

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), max_examples=5000, derandomize=False
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_kernel_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", params=["numpy", "tape"])
def evaluator(request):
    return evaluator_named(request.param)


@pytest.fixture(scope="session")
def tape():
    return evaluator_named("tape")


@pytest.fixture(scope="session")
def studied():
    """A small search on awkward names, for the tests that only look at one."""
    return quick(generations=3, max_size=24).fit(*awkward_table())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program and package that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("GENOMIAL_NO_SKIPS"):
        report.outcome = "failed"
    return report
