"""Progress in Jupyter: one output with a bar, a plot and the front, replaced as the search goes."""

from __future__ import annotations

import sys
from html import escape
from importlib import import_module
from typing import Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.running.progress.status import Status

_MOST_ROWS = 8
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 410, 12, 130  # of the plot's area, in pixels
_BLUE = "#2b7bd6"  # legible on light and dark themes
_FORMULA_STYLE = (
    "text-align:left;font-family:monospace;max-width:60ch;"
    "overflow:hidden;white-space:nowrap;text-overflow:ellipsis"
)


class Notebook:
    interval = 0.3

    def __init__(self) -> None:
        self._output: Any = None

    def show(self, status: Status) -> None:
        bar = f'<progress value="{status.share:.3f}"></progress>'
        text = status.headline()
        self._replace(text, f"<p>{bar} {escape(text)}</p>{_plot(status)}{_table(status)}")

    def end(self, status: Status, news: str) -> None:
        text = status.headline(news)
        self._replace(text, f"<p><code>{escape(text.strip())}</code></p>{_plot(status)}")

    def _replace(self, text: str, html: str) -> None:
        # The classes keep MathJax from reading dollar signs in names as mathematics.
        html = f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
        bundle = {"text/plain": text, "text/html": html}
        if self._output is None:
            display = import_module("IPython.display").display
            self._output = display(bundle, raw=True, display_id=True)
        else:
            self._output.update(bundle, raw=True)


def is_in_notebook() -> bool:
    """A kernel has always imported IPython, so we never do."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _table(status: Status) -> str:
    rows = "".join(
        f"<tr><td>{'*' if is_chosen else ''}</td><td>{size}</td><td>{error:.4g}</td>"
        f'<td style="{_FORMULA_STYLE}">{escape(formula)}</td></tr>'
        for is_chosen, size, error, formula in status.rows(_MOST_ROWS)
    )
    head = f'<th></th><th>size</th><th>{status.error_name}</th><th style="text-align:left">formula'
    return f"<table><tr>{head}</th></tr>{rows}</table>"


def _plot(status: Status) -> str:
    """The front as a staircase of error, on a logarithmic scale, against size."""
    points = [(each.size, each.error) for each in status.front if np.isfinite(each.error)]
    if len(points) < 2:
        return ""
    sizes, errors = np.array(points).T
    least_shown = max(errors.max() * 1e-16, np.finfo(float).tiny)  # an exact fit has no logarithm
    xs = _scaled(sizes, _LEFT, _RIGHT)
    ys = _scaled(np.log(np.maximum(errors, least_shown)), _BOTTOM, _TOP)
    stairs = f"M{xs[0]},{ys[0]}" + "".join(f"H{x}V{y}" for x, y in zip(xs, ys))
    dots = "".join(f'<circle cx="{x}" cy="{y}" r="3" fill="{_BLUE}"/>' for x, y in zip(xs, ys))
    labels = [
        (_LEFT - 12, _TOP + 4, "end", f"{errors.max():.3g}"),
        (_LEFT - 12, (_TOP + _BOTTOM) / 2, "end", status.error_name),
        (_LEFT - 12, _BOTTOM + 4, "end", f"{errors.min():.3g}"),
        (_LEFT, _BOTTOM + 22, "middle", f"{sizes.min():g}"),
        ((_LEFT + _RIGHT) / 2, _BOTTOM + 22, "middle", "size"),
        (_RIGHT, _BOTTOM + 22, "middle", f"{sizes.max():g}"),
    ]
    texts = "".join('<text x="{}" y="{}" text-anchor="{}">{}</text>'.format(*at) for at in labels)
    return (
        f'<svg width="{_RIGHT + 20}" height="{_BOTTOM + 30}" font-size="11" fill="currentColor" '
        'role="img" aria-label="Error against size">'
        f'<path d="M{_LEFT - 7},{_TOP - 7}V{_BOTTOM + 7}H{_RIGHT + 7}" fill="none" stroke="gray"/>'
        f'<path d="{stairs}" fill="none" stroke="{_BLUE}"/>{dots}{texts}</svg>'
    )


def _scaled(values: Floats, start: float, end: float) -> Floats:
    return np.interp(values, (values.min(), values.max()), (start, end)).round(1)
