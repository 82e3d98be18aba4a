import re
import shutil
import sys
from math import inf

import numpy as np
import pytest

from genomial import Model
from tests.codegen.export.cases import cases, check_all
from tests.support import ROOT, quick, run, table

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wdouble-promotion", "-Werror"]
COMPILERS = {"gcc": ["-std=c99"], "clang": ["-std=c99"], "g++": ["-std=c++11", "-x", "c++"]}
CORTEX_M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-std=c99"]
DOUBLE_ROUTINE = re.compile(r"__aeabi_(?:d\w+|\w+2d)\b|\w+df\d\b")


def output_of(folder, headers, statements, compiler="gcc", *options):
    source = "\n".join([*headers, "#include <stdio.h>", "int main(void) {", *statements, "}\n"])
    (folder / "main.c").write_text(source, encoding="utf-8")
    flags = [*COMPILERS[compiler], *STRICT, *options]
    run(compiler, *flags, "main.c", "-o", "main", "-lm", folder=folder)
    return run(str(folder / "main")).split()


def all_headers(dtype, **options):
    return [c.model.to_c(f"m{k}", dtype, tolerance=inf, **options) for k, c in enumerate(cases())]


@pytest.mark.parametrize(("dtype", "tolerance"), [("double", 1e-12), ("float", 2e-6)])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_headers_compile_silently_in_one_file_and_agree(tmp_path, compiler, dtype, tolerance):
    calls = [
        f"{{ const {dtype} x[] = {{{', '.join(f'({dtype}){v!r}' for v in row)}}};"
        f' printf("%.17g\\n", (double)m{k}(x)); }}'
        for k, case in enumerate(cases())
        for row in case.rows.tolist()
    ]
    headers = all_headers(dtype)
    check_all(output_of(tmp_path, headers + headers[:1], calls, compiler), tolerance)


@pytest.mark.parametrize("dtype", ["double", "float"])
def test_self_tests_pass_with_fused_multiply_adds(tmp_path, dtype):
    ranged = [
        case.model.with_ranges(
            {n: (c.min(), c.max()) for n, c in zip(case.model.names, case.rows.T)}
        )
        for case in cases()[:60]
        if case.model.program.inputs
    ]
    headers = [m.to_c(f"m{k}", dtype, self_test=True, tolerance=inf) for k, m in enumerate(ranged)]
    calls = [f'printf("%d\\n", m{k}_self_test());' for k in range(len(headers))]
    options = "-O2", "-march=native", "-ffp-contract=fast"
    assert set(output_of(tmp_path, headers, calls, "gcc", *options)) == {"0"}


def test_a_self_test_catches_a_wrong_constant(tmp_path):
    header = Model.parse("2.5*log(x0)").to_c(dtype="float", self_test=True)
    spoilt = header.replace("2.5f*", "2.501f*")
    assert int(*output_of(tmp_path, [spoilt], ['printf("%d", model_self_test());'])) > 10


def test_a_self_test_is_fair_at_a_jump_and_never_toothless(tmp_path):
    jump = Model.parse("sign(x0 - 0.3)").with_ranges({"x0": (0.3, 1)})
    header = jump.to_c(dtype="float", self_test=True, tolerance=inf)
    assert output_of(tmp_path, [header], ['printf("%d", model_self_test());']) == ["0"]
    swamped = Model.parse("1e6*exp(1e-6*x0) - 1e6").with_ranges({"x0": (0, 1)})
    with pytest.raises(ValueError, match="worth testing"):
        swamped.to_c(dtype="float", self_test=True, tolerance=inf)


def test_two_models_of_one_name_do_not_compile(tmp_path):
    with pytest.raises(AssertionError, match="redefinition"):
        output_of(tmp_path, [Model.parse(text).to_c() for text in ("x0", "2*x0")], [])


def test_float_code_asks_for_no_double_routine_on_a_cortex_m4(tmp_path):
    uses = [f"float use{k}(const float *x) {{ return m{k}(x); }}" for k in range(len(cases()))]
    (tmp_path / "all.c").write_text("\n".join(all_headers("float") + uses) + "\n", encoding="utf-8")
    run("arm-none-eabi-gcc", *CORTEX_M4, *STRICT, "-c", "all.c", folder=tmp_path)
    needed = run("arm-none-eabi-nm", "--undefined-only", tmp_path / "all.o").split()[1::2]
    assert "sinf" in needed
    assert all(name.endswith("f") for name in needed)


def test_the_firmware_example_passes_under_qemu(tmp_path):
    if not shutil.which("qemu-system-arm") or not shutil.which("arm-none-eabi-gcc"):
        pytest.skip("qemu-system-arm or arm-none-eabi-gcc is not installed")
    folder = ROOT / "examples" / "firmware"
    output = run("make", f"PYTHON={sys.executable}", f"BUILD={tmp_path}", folder=folder)
    assert "self-test passed" in output
    assert not DOUBLE_ROUTINE.findall(run("arm-none-eabi-nm", tmp_path / "firmware.elf"))


def test_repeats_are_computed_once_and_small_powers_are_products():
    code = Model.parse("sin(x0)/(1 + sin(x0)) + (x0 + 1)**5").to_c().split("#include")[1]
    assert (code.count("sin("), code.count("x[0] + 1.0"), code.count("pow")) == (1, 1, 0)


def test_deep_formulas_nest_no_deeper_than_c_allows(tmp_path):
    model = Model.parse("sin(" * 1000 + "x0" + ")" * 1000)
    call = 'const double x[] = {1}; printf("%.17g", model(x));'
    assert float(*output_of(tmp_path, [model.to_c()], [call], "clang")) == pytest.approx(
        model.predict([1])[0]
    )


def test_the_comment_gives_the_formula_and_the_inputs_ranges():
    model = Model.parse("2.5*volts", ["amps", "volts"])
    header = model.with_ranges({"amps": (0, 2), "volts": (-1, 3.3)}).to_c()
    assert "//   2.5*volts\n" in header
    assert re.search(
        r"x\[0\] +amps +from 0.0 to 2.0 \(not used\)\n// +x\[1\] +volts +from -1.0 to 3.3", header
    )


@pytest.mark.parametrize(
    "name", ["y0", "y1", "j0", "gamma", "sinf", "int", "class", "2x", "a b", ""]
)
def test_names_that_c_would_trip_on_are_refused(name):
    with pytest.raises(ValueError, match=f"name='{name}'"):
        Model.parse("x0").to_c(name)


@pytest.mark.parametrize(
    ("text", "span", "cause"),
    [
        ("sin(7.3e-5*(t - 1.7e9))", (1.7e9, 1.7001e9), "input 't' only in steps of 128"),
        ("1e6*exp(1e-6*t) - 1e6", (0, 1), "large terms cancel"),
        ("exp(t)/(1 + exp(t))", (0, 100), r"exp\(t\) overflows"),
        ("1e38*(1e8*t**4)", (1e-12, 2e-12), "underflows"),
        ("1e-45*t", (1, 2), "1e-45 underflows"),
        ("(1 - cos(t))/t**2", (-10, 10), "large terms cancel"),
        ("(t + 1e6) - 1e6 + exp(-200.0*t - 100)", (0, 1), "large terms cancel"),
        ("1e45*t", (1, 2), "constant 1e.45 is outside"),
        ("exp(100.0)", (0, 1), "overflows"),
        ("t + 1e9", (0, 10), "target is too far from 0"),
    ],
)
def test_a_float_export_that_loses_accuracy_is_refused(text, span, cause):
    model = Model.parse(text, ["t"]).with_ranges({"t": span})
    with pytest.raises(ValueError, match=f"{cause}.* or use dtype='double'"):
        model.to_c(dtype="float")
    assert "double model(" in model.to_c()


def test_a_loss_is_accepted_if_it_is_below_the_models_error_or_the_tolerance():
    t = 1.7e9 + np.linspace(0, 1e5, 200)
    model = Model.parse("1e-5*(t - 1.7e9)", ["t"])
    noisy = model.refit(t, model.predict(t) + np.random.default_rng(0).normal(0, 0.05, 200))
    assert "float model(" in noisy.to_c(dtype="float")
    exact = model.with_ranges(noisy.ranges)
    assert "float model(" in exact.to_c(dtype="float", tolerance=0.01)
    with pytest.raises(ValueError, match="would lose accuracy"):
        exact.to_c(dtype="float")


def test_the_exported_c_runs_on_the_users_rows():
    X, y = table(noise=0.1)
    model = quick().fit(X, y).model_
    np.testing.assert_allclose(model.run_c(X), model.predict(X), rtol=1e-14)
    single = model.run_c(X, dtype="float")
    np.testing.assert_allclose(single, model.predict(X), rtol=1e-6)
    assert (single == single.astype(np.float32)).all()
