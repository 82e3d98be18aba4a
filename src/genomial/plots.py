"""Plots, with matplotlib. Each draws on the axis `ax`, or on a new one, and returns it.

Wherever one takes a model, a fitted `Regressor` stands for its chosen one.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from genomial.analysis import views
from genomial.analysis.arguments import Models, OneModel, read_model, read_models
from genomial.core.arrays import Floats
from genomial.core.checks import check_choice
from genomial.core.evaluation.losses import CUSTOM, LOSSES
from genomial.models.front import Front
from genomial.models.library import Library
from genomial.models.model import Model
from genomial.models.prediction import predict_columns
from genomial.models.scores import Scorer
from genomial.regressor import Regressor
from genomial_codegen.export.formula import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "error_characteristic",
    "front",
    "history",
    "predictions",
    "residuals",
    "response",
    "tree",
]

_MOST_DOTS, _CURVE_POINTS = 5000, 200
_DOTS: dict[str, Any] = {"s": 14, "alpha": 0.55, "linewidths": 0}
_GUIDE: dict[str, Any] = {"color": "0.5", "linewidth": 1, "linestyle": "--"}
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}
_NODE_COLOURS = {"operator": "#e9ebf0", "input": "#cfe0fc", "number": "#fdebd0"}


def front(
    search: Regressor | Front | Library, X: Any = None, y: Any = None, *, ax: Axes | None = None
) -> Axes:
    """Training error against size, and test error if rows are given.

    A library's models that are off the front appear as grey dots.
    """
    source = search.front_ if isinstance(search, Regressor) else search
    if not isinstance(source, Front | Library):
        raise TypeError(f"search must be a Regressor, its front_ or library_, not {search!r:.60}.")
    if not (everything := list(source)):
        raise ValueError("search holds no models. Loosen the filter.")
    models = list(source.filter(on_front=True)) if isinstance(source, Library) else everything
    scorer = None if X is None and y is None else Scorer(everything[0]._rows(X, y))
    ax = _axis(ax, "size", LOSSES[everything[0].loss].error_name)
    if isinstance(source, Library) and (others := list(source.filter(on_front=False))):
        ax.scatter(*_sizes_and_errors(others), color="0.55", label="others", **_DOTS)
    sizes, errors = _sizes_and_errors(models)
    ax.step(sizes, errors, "o-", where="post", markersize=4, label="training")
    if scorer:
        label = f"test {everything[0]._scoring_loss.error_name}"
        if everything[0].loss == CUSTOM.name:  # the two series are in different units
            ax.set_ylabel(f"training {CUSTOM.error_name}, and {label}")
        ax.plot(sizes, [scorer.score(m.program).error for m in models], "D", ms=4, label=label)
    if isinstance(source, Front):
        chosen = _sizes_and_errors([source.chosen])
        ax.plot(*chosen, "o", markersize=11, fillstyle="none", color="C3", label="chosen")
    return _with_error_scale(ax, _sizes_and_errors(everything)[1])


def history(search: Regressor | Iterable[Mapping[str, float]], *, ax: Axes | None = None) -> Axes:
    """The errors of a search, or of its `history_`, by generation."""
    records = search.history_ if isinstance(search, Regressor) else search
    records = list(records) if isinstance(records, Iterable) else [records]
    if not all(isinstance(record, Mapping) for record in records):
        raise TypeError(f"search must be a Regressor or its history_, not {search!r:.60}.")
    ax = _axis(ax, "generation", "error")
    lines = {"error": "best", "chosen_error": "chosen", "error_mean": "population's mean"}
    marker = "o" if len(records) == 1 else None  # one point makes no line
    for key, label in lines.items():
        if points := [(each["generation"], each[key]) for each in records if key in each]:
            ax.plot(*zip(*points), "-" if key == "error" else "--", label=label, marker=marker)
    return _with_error_scale(ax, [record["error"] for record in records]) if records else ax


def predictions(model: OneModel, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """Predicted against actual values. A perfect model would lie on the diagonal."""
    actual, predicted = _dots(read_model(model), X, y)
    ax = _axis(ax, "actual", "predicted")
    ax.scatter(actual, predicted, **_DOTS)
    ax.axline((actual[0], actual[0]), slope=1, **_GUIDE)
    return ax


def residuals(model: OneModel, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """What the model misses, against what it predicts. A pattern is something left to find."""
    actual, predicted = _dots(read_model(model), X, y)
    ax = _axis(ax, "predicted", "actual \N{MINUS SIGN} predicted")
    ax.scatter(predicted, actual - predicted, **_DOTS)
    ax.axhline(0, **_GUIDE)
    return ax


def response(
    model: OneModel, X: Any = None, *, input: str | None = None, ax: Axes | None = None
) -> Axes:
    """The prediction as each input crosses its range, or as one `input` does, in its own units.

    The other inputs stay at their medians in `X`, or else in the middle of their ranges.
    """
    model = read_model(model)
    if (spans := views.spans(model, None if X is None else views.read_inputs(model, X))) is None:
        raise ValueError("this model has no ranges. Pass X, or call with_ranges first.")
    if input is not None:
        index = model.names.index(check_choice(input, "input", model.names))
        ax = _axis(ax, input, "prediction")
        ax.plot(*views.response(model, index, spans, _CURVE_POINTS))
        return ax
    ax = _axis(ax, "share of the input's range", "prediction")
    curves = (views.response(model, index, spans, _CURVE_POINTS) for index in model.program.inputs)
    shares = np.linspace(0, 1, _CURVE_POINTS)
    return _with_named_curves(ax, [views.Curve(shares, each.y) for each in curves], model.inputs)


def error_characteristic(models: Models, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """For one model or several, the share of the rows that lie within each tolerance."""
    if not (found := read_models(models.model_ if isinstance(models, Regressor) else models)):
        raise ValueError("models is empty. Give at least one.")
    rows = found[0]._rows(X, y)
    misses = (rows.target - predict_columns(model.program, rows.columns) for model in found)
    curves = [views.error_characteristic(each, _CURVE_POINTS) for each in misses]
    ax = _axis(ax, "tolerance", "share of rows within it")
    return _with_named_curves(ax, curves, [f"size {model.size}" for model in found])


def tree(model: OneModel, *, ax: Axes | None = None) -> Axes:
    """The formula as a tree. A new axis is made as large as the tree needs."""
    nodes = views.tree(read_model(model))
    left = min(node.x - len(node.label) / 2 for node in nodes) - 2
    right = max(node.x + len(node.label) / 2 for node in nodes) + 2
    depth = max(node.depth for node in nodes)
    ax = _axis(ax, "", "", inches=(max(2, 0.09 * (right - left)), 0.45 * (depth + 2)))
    for node in nodes:
        parent = nodes[node.parent]
        ax.plot([node.x, parent.x], [node.depth, parent.depth], color="0.65", linewidth=1)
        box = {"boxstyle": "round", "facecolor": _NODE_COLOURS[node.kind], "linewidth": 0}
        style: dict[str, Any] = {"ha": "center", "va": "center", "size": 9, "color": "black"}
        ax.text(node.x, node.depth, node.label, bbox=box, **style, **_AS_TEXT)
    ax.set(xlim=(left, right), ylim=(depth + 0.5, -0.5))
    ax.set_axis_off()
    return ax


def _axis(ax: Axes | None, x: str, y: str, inches: tuple[float, float] | None = None) -> Axes:
    if ax is None:
        if not find_spec("matplotlib"):
            raise ImportError("plots need matplotlib. Install genomial's `plot` extra.")
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=inches, layout="constrained").add_subplot()
    ax.set_xlabel(printable(x), **_AS_TEXT)
    ax.set_ylabel(y)
    return ax


def _sizes_and_errors(models: Sequence[Model]) -> tuple[list[int], list[float]]:
    return [model.size for model in models], [model.error or 0.0 for model in models]


def _dots(model: Model, X: Any, y: Any) -> tuple[Floats, Floats]:
    """Actual and predicted values, on as many rows as the eye can use."""
    rows = views.sampled(model._rows(X, y), _MOST_DOTS)
    return rows.target, predict_columns(model.program, rows.columns)


def _with_error_scale(ax: Axes, errors: Sequence[float]) -> Axes:
    """Logarithmic if the errors differ widely, but with room for an exact 0."""
    least = min((error for error in errors if error > 0), default=0)
    if 0 in errors and least:
        ax.set_yscale("symlog", linthresh=least)
    elif max(errors) > 10 * least:
        ax.set_yscale("log")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.legend(frameon=False)
    return ax


def _with_named_curves(ax: Axes, curves: Sequence[views.Curve], names: Sequence[str]) -> Axes:
    if lines := [ax.plot(*curve)[0] for curve in curves]:
        # Names go in afterwards, since a legend would drop one that starts with an underscore.
        legend = ax.legend(lines, ["name"] * len(lines), frameon=False)
        for text, name in zip(legend.get_texts(), names):
            text.set(text=printable(name), **_AS_TEXT)
    return ax
