"""A model as a function file for MATLAB and Octave."""

from __future__ import annotations

import re

from genomial.core.language.operators import OPERATORS
from genomial_codegen.export.formula import Formula, check_name, comment
from genomial_codegen.notation.matlab import HELPERS, MATLAB
from genomial_codegen.notation.printer import write_steps

_TAKEN = re.compile(
    # Keywords of either, and what the file itself uses.
    r"""break|case|catch|classdef|continue|do|else(if)?|for|function|global|if|otherwise|parfor
    |end(_?(if|(par)?for|while|function|switch|try_catch|unwind_protect))?|persistent|return|spmd|switch|try|until|while
    |unwind_protect(_cleanup)?|double|error|inf|isfinite|isnan|mod|NaN|pi|round|size|zeros|X|y|t[0-9]+""",
    re.VERBOSE,
)


def matlab_function(formula: Formula, name: str) -> str:
    check_name(name, "MATLAB", lambda n: _TAKEN.fullmatch(n) or n in OPERATORS or n in HELPERS)
    count = len(formula.names)
    columns = [f"X(:, {index + 1})" for index in range(count)]
    steps, result = write_steps(formula.program, MATLAB, columns)
    result += "" if formula.program.inputs else " + zeros(size(X, 1), 1)"
    body = "".join(f"    {step} = {text};\n" for step, text in [*steps, ("y", result)])
    helpers = "".join(code for key, code in HELPERS.items() if key in body)
    return f"""function y = {name}(X)
{comment(formula, "%", columns.__getitem__)}
    X = double({"X(:)" if count == 1 else "X"});
    if size(X, 2) ~= {count}
        error('{name} takes {count} column(s), not %d', size(X, 2));
    end
{body}    y(~isfinite(y)) = NaN;
end
{helpers}"""
