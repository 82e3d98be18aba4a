"""A model as a tree for Graphviz."""

from __future__ import annotations

from genomial.core.language.alphabet import ARITY, input_index
from genomial_codegen.export.formula import Formula, printable

_MARKS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "neg": "-"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def dot_graph(formula: Formula) -> str:
    program, lines = formula.program, []
    for node, (symbol, word) in enumerate(zip(program.shape, program.words)):
        if symbol in ARITY:
            label, shape = _MARKS.get(word, word), "ellipse"
        elif (index := input_index(symbol)) is not None:
            label, shape = printable(formula.names[index]).translate(_ESCAPES), "box"
        else:
            label, shape = word, "plaintext"
        lines.append(f'n{node} [label="{label}", shape={shape}];')
        lines += [f"n{node} -> n{child};" for child in program.children(node)]
    body = "".join(f"    {line}\n" for line in ["ordering=out;", "edge [arrowhead=none];", *lines])
    return f"digraph formula {{\n{body}}}\n"
