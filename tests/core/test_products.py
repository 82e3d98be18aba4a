import numpy as np
import pytest

from genomial.core.products import matmul
from tests.support import run_python


@pytest.mark.parametrize("shape", [(3, 0, 2), (70, 600, 45), (33, 48, 8000), (1, 9000, 40)])
def test_tiles_make_up_the_product(shape):
    rng, (rows, depth, columns) = np.random.default_rng(0), shape
    a, b = rng.random((rows, depth)), rng.random((columns, depth))
    for right in (b.T, b.T.copy()):
        np.testing.assert_allclose(matmul(a, right), a @ right)


def test_a_search_does_not_depend_on_the_threads_of_blas():
    script = "from tests.support import *; print(quick().fit(*rough_table(12_000)).results())"
    one, two = (run_python("-c", script, OPENBLAS_NUM_THREADS=count).stdout for count in "12")
    assert one == two
