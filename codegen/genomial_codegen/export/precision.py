"""What rounding does to a formula over its inputs' ranges, and whether `float` is enough."""

from __future__ import annotations

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.reference import NumpyEvaluator, evaluate, values_of
from genomial_codegen.export.formula import Formula

_POINTS = 4096
_SHARE_OF_ERROR, _SHARE_OF_RANGE = 0.25, 1e-4  # a loss below either is not a real one
_FORGIVEN = (
    0.005  # the share of points that may miss, since the box can hold poles the data did not
)
_UNKNOWN_RANGE = (0.1, 2.0)
_FLOAT = np.finfo(np.float32)


def points_in_ranges(formula: Formula, count: int = _POINTS) -> Floats:
    """Seeded points where the formula is defined: even, logarithmic and at the ends. (inputs, n)"""
    rng = np.random.default_rng(0)
    ranges = np.array(formula.ranges or [_UNKNOWN_RANGE] * len(formula.names)).reshape(-1, 2)
    points = np.repeat(ranges[:, :1], count, axis=1)
    for index in formula.program.inputs:
        low, high = ranges[index]
        shares = rng.uniform(-0.05, 1.05, count).clip(0, 1)
        points[index] = low * (1 - shares) + high * shares
        if low > 0:
            points[index, ::2] = low ** (1 - shares[::2]) * high ** shares[::2]
    return points[:, np.isfinite(values_of(formula.program, points))]


def rounding_bounds(formula: Formula, points: Floats, dtype: type[np.floating]) -> Floats:
    """To first order, how far the result moves if every node is off by one unit of rounding."""
    values, adjoints = NumpyEvaluator().trace(formula.program, points)
    limits = np.finfo(dtype)
    with np.errstate(all="ignore"):
        effects = abs(adjoints) * (abs(values) * float(limits.eps) + float(limits.tiny))
    return np.asarray(np.nansum(effects, axis=0))


@np.errstate(all="ignore")
def check_float(formula: Formula, tolerance: float | None) -> None:
    """Raise if single precision would be off by more than the tolerance, with the cause."""
    for value in formula.program.parameters:
        if value and not _FLOAT.tiny <= abs(value) <= _FLOAT.max:
            raise _refusal(f"the constant {value!r} is outside its range", "Rescale the data")
    if formula.ranges is None or not formula.program.inputs:
        return
    points = points_in_ranges(formula)
    exact = values_of(formula.program, points)
    if not len(exact):
        return
    allowed = _allowed_loss(formula, exact) if tolerance is None else tolerance

    def misses(values: Floats) -> bool:
        is_lost = not np.isfinite(values).all() and tolerance != np.inf
        return is_lost or bool(np.mean(abs(values - exact) > allowed) > _FORGIVEN)

    single = evaluate(formula.program, points.astype(np.float32), np.float32)
    if not misses(single):
        return
    loss = f"and the result would be off by up to {np.max(abs(single - exact)):.2g}"
    if part := _out_of_range(formula, points):
        raise _refusal(f"{part} overflows or underflows", "Rescale the data")
    for index in formula.program.inputs:
        coarse = points.copy()
        coarse[index] = points[index].astype(np.float32)
        if misses(values_of(formula.program, coarse)):
            step = np.spacing(np.float32(abs(points[index]).max()))
            cause = f"it holds the input {formula.names[index]!r} only in steps of {step:.3g}"
            raise _refusal(f"{cause}, {loss}", "Subtract an offset from that input")
    if misses(exact.astype(np.float32)):
        raise _refusal(f"the target is too far from 0, {loss}", "Subtract an offset from it")
    raise _refusal(
        f"large terms cancel, {loss}", "Take another model from the front, or centre the data"
    )


def _allowed_loss(formula: Formula, values: Floats) -> Floats:
    low, middle, high = np.quantile(values, [0.01, 0.5, 0.99])
    scale = np.maximum(high - low or abs(middle), abs(values - middle))
    return np.asarray(np.maximum(_SHARE_OF_RANGE * scale, _SHARE_OF_ERROR * (formula.error or 0)))


def _out_of_range(formula: Formula, points: Floats) -> str | None:
    """The text of an innermost part that `float` cannot hold."""
    lows, highs = NumpyEvaluator().ranges(Batch.of([formula.program]), points)
    peaks = np.maximum(abs(lows), abs(highs))
    nodes = np.flatnonzero((peaks > _FLOAT.max) | ((peaks > 0) & (peaks < _FLOAT.tiny)))
    return formula.text(formula.program.subtree(nodes[-1]))[:80] if len(nodes) else None


def _refusal(cause: str, remedy: str) -> ValueError:
    return ValueError(
        f"dtype='float' would lose accuracy: {cause}. {remedy} and fit again, or use "
        "dtype='double'. To accept a loss, give it as `tolerance`."
    )
