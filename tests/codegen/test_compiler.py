import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from cffi import FFI

from genomial_codegen.compiler import CompileError, load_library
from tests.support import run_python

FIT = """
import warnings, genomial
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for _ in range(2):
        search = genomial.Regressor(random_state=0).fit(range(20), [2.5 * x for x in range(20)])
print(search.model_, *[warning.message for warning in caught], sep="\\n")
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "genomial"


def answer(number):
    ffi = FFI()
    ffi.cdef("int answer(void);")
    return load_library(ffi, f"int answer(void) {{ return {number}; }}", keep=True).answer()


def test_a_library_is_built_once_into_a_private_folder(cache):
    assert answer(1) == 1
    (library,) = cache.iterdir()
    built = library.stat().st_mtime_ns
    assert answer(1) == 1
    assert library.stat().st_mtime_ns == built
    assert cache.stat().st_mode & 0o077 == 0
    assert answer(2) == 2


def test_a_damaged_library_is_built_again(cache):
    assert answer(3) == 3
    (library,) = cache.iterdir()
    whole = library.read_bytes()
    library.unlink()
    library.write_bytes(whole[:1000])
    assert answer(3) == 3
    assert library.stat().st_size == len(whole)


def test_the_cache_is_bounded(cache):
    cache.mkdir(mode=0o700)
    for number in range(50):
        (cache / f"{number}.so").touch()
    assert answer(4) == 4
    assert len(list(cache.iterdir())) == 32


def test_a_folder_that_others_can_write_is_not_used(cache):
    cache.mkdir()
    cache.chmod(0o777)
    assert answer(5) == 5
    assert not list(cache.iterdir())


def test_no_cache_is_needed(cache):
    cache.write_text("a file where the folder belongs")
    assert answer(6) == 6


def test_builds_may_race(cache):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, [7] * 4)) == [7] * 4


def test_the_compilers_complaint_is_passed_on(cache):
    with pytest.raises(CompileError, match="nonsense"):
        answer("nonsense")


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_without_a_working_compiler_it_runs_on_numpy_and_warns_once(compiler):
    formula, warning = run_python("-c", FIT, CC=compiler).stdout.splitlines()
    assert formula == "2.5*x0"
    assert "running on NumPy" in warning
    assert "Install gcc or clang" in warning


def test_clang_builds_the_kernel():
    if not shutil.which("clang"):
        pytest.skip("clang is not installed")
    assert run_python("-c", FIT, CC="clang").stdout == "2.5*x0\n"
