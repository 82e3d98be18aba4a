"""A model as a Python module."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from functools import lru_cache
from keyword import iskeyword
from typing import Any

from genomial.core.language.program import Program
from genomial_codegen.export.formula import Formula, check_name, comment
from genomial_codegen.notation.printer import Notation, write_steps
from genomial_codegen.notation.python import HELPERS, NUMPY, PYTHON


def python_module(formula: Formula, name: str, use_numpy: bool) -> str:
    check_name(name, "Python", _is_taken)
    code = (_for_arrays if use_numpy else _for_rows)(formula.program, name)
    return f"{comment(formula, '#', 'x[{}]'.format)}\n{code}"


@lru_cache(maxsize=256)
def row_function(program: Program) -> Callable[[Sequence[float]], float]:
    """The exported function, live. Its source holds numbers and operators, and no user's text."""
    namespace: dict[str, Any] = {}
    exec(_for_rows(program, "model"), namespace)
    function: Callable[[Sequence[float]], float] = namespace["model"]
    return function


def _is_taken(name: str) -> bool:
    return iskeyword(name) or name in ("math", "np") or hasattr(builtins, name)


def _for_rows(program: Program, name: str) -> str:
    body, count = _body(program, PYTHON), program.n_inputs
    helpers = "".join(f"\n{code}" for key, code in HELPERS.items() if f"_{key}(" in body)
    return f'''import math


def {name}(row):
    """The prediction for one row of inputs, or NaN where the formula is undefined."""
    x = list(map(float, row))
    if len(x) != {count}:
        raise ValueError(f"{name} takes {count} input(s), not {{len(x)}}")
    try:
{body}    except ValueError:
        return math.nan
    return y if math.isfinite(y) else math.nan
{helpers}'''


def _for_arrays(program: Program, name: str) -> str:
    count = program.n_inputs
    return f'''import numpy as np


def {name}(rows):
    """A prediction for each row of inputs, with NaN where the formula is undefined."""
    x = np.asarray(rows, dtype=float)
    x = x.T if x.ndim == 2 else x.reshape({"1, -1" if count == 1 else "-1, 1"})
    if len(x) != {count}:
        raise ValueError(f"{name} takes {count} input(s), not {{len(x)}}")
    with np.errstate(all="ignore"):
{_body(program, NUMPY)}    return np.where(np.isfinite(y), y, np.full(x.shape[1], np.nan))
'''


def _body(program: Program, notation: Notation) -> str:
    steps, result = write_steps(program, notation, [f"x[{i}]" for i in range(program.n_inputs)])
    return "".join(f"        {step} = {text}\n" for step, text in [*steps, ("y", result)])
