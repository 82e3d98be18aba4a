"""Choosing the evaluator."""

from __future__ import annotations

from functools import cache

from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.warning import warn

BACKENDS = ("auto", "tape", "numpy")

_REMEDY = "Install gcc or clang, or genomial's `compiler` extra (pip install ziglang)."


def evaluator_named(backend: str) -> Evaluator:
    if backend == "numpy":
        return NumpyEvaluator()
    if backend == "auto":
        return _fastest()
    from genomial_codegen.compiler import CompileError
    from genomial_codegen.tape.evaluator import TapeEvaluator

    try:
        return TapeEvaluator.compiled()
    except CompileError as error:
        cause = " ".join(str(error).split())
        raise CompileError(f"the C kernel cannot be built ({cause}). {_REMEDY}") from None


@cache
def _fastest() -> Evaluator:
    from genomial_codegen.compiler import CompileError

    try:
        return evaluator_named("tape")
    except CompileError as error:
        warn(f"genomial is running on NumPy, several times slower, because {error}")
        return NumpyEvaluator()
