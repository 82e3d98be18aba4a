"""Choosing the evaluator."""

from __future__ import annotations

import sys
from functools import cache

from genomial.core.evaluation.evaluator import Evaluator
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.warning import warn

BACKENDS = ("auto", "tape", "fused", "numpy")


def evaluator_named(backend: str) -> Evaluator:
    """The C backends are imported on first use, since cffi loads slowly."""
    if backend == "numpy":
        return NumpyEvaluator()
    if backend == "auto":
        return _fastest()
    from genomial_codegen.fused.evaluator import FusedEvaluator
    from genomial_codegen.tape.evaluator import TapeEvaluator

    return (FusedEvaluator if backend == "fused" else TapeEvaluator).compiled()


def tape_if_ready() -> Evaluator | None:
    """The tape, if using it would mean no waiting."""
    module = sys.modules.get("genomial_codegen.tape.evaluator")
    return evaluator_named("tape") if module and module.is_loaded() else None


@cache
def _fastest() -> Evaluator:
    from genomial_codegen.compiler import CompileError

    try:
        return evaluator_named("tape")
    except CompileError as error:
        warn(f"genomial is running on NumPy, several times slower, because {error}")
        return NumpyEvaluator()
