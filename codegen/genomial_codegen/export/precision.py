"""What rounding does to a formula over its inputs' ranges, and whether `float` is enough."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from genomial.core.arrays import Floats, Mask
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.reference import NumpyEvaluator, evaluate, values_of
from genomial_codegen.export.formula import Formula

_POINTS = 4096
_SHARE_OF_ERROR, _SHARE_OF_RANGE = 0.25, 1e-4  # a loss below either is not a real one
# The share of points that may miss, since the box can hold poles that the data did not.
_FORGIVEN = 0.005
_NEAREST_TO_ZERO = 1e-4  # as a share of the end of a range that holds 0
UNKNOWN_RANGE = (0.1, 2.0)
_FLOAT = np.finfo(np.float32)


def spread_over_ranges(formula: Formula, count: int = _POINTS) -> Floats:
    """Seeded points: half spread evenly and at the ends, half by magnitude. (inputs, count)"""
    rng = np.random.default_rng(0)
    ranges = np.array(formula.ranges or [UNKNOWN_RANGE] * len(formula.names)).reshape(-1, 2)
    points = np.repeat(ranges[:, :1], count, axis=1)
    for index in formula.program.inputs:
        low, high = ranges[index]
        shares = rng.uniform(-0.05, 1.05, count).clip(0, 1)
        points[index] = low * (1 - shares) + high * shares
        ends = np.where(points[index, ::2] < 0, low, high)
        nearest = _NEAREST_TO_ZERO * ends if low <= 0 <= high else min(low, high, key=abs)
        shares = rng.random(len(ends))
        points[index, ::2] = np.sign(ends) * abs(nearest) ** shares * abs(ends) ** (1 - shares)
    return points


def points_in_ranges(formula: Formula, count: int = _POINTS) -> Floats:
    """Those of `spread_over_ranges` where the formula is defined."""
    points = spread_over_ranges(formula, count)
    return points[:, np.isfinite(values_of(formula.program, points))]


def output_scale(values: Floats) -> Floats:
    """For each value, the size beside which an error in it is large or small."""
    low, middle, high = np.quantile(values, [0.01, 0.5, 0.99])
    return np.asarray(np.maximum(high - low or abs(middle), abs(values - middle)))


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
    can_measure = formula.ranges is not None or not formula.program.inputs
    for value in formula.program.parameters:
        is_tiny = 0 < abs(value) < _FLOAT.tiny and not can_measure and tolerance is None
        if is_tiny or abs(value) > _FLOAT.max:
            raise _refusal(f"the constant {value!r} is outside its range", "Rescale the data")
    if not can_measure or tolerance == np.inf or not (points := points_in_ranges(formula)).shape[1]:
        return

    exact = values_of(formula.program, points)
    harmless = np.maximum(
        _SHARE_OF_RANGE * output_scale(exact), _SHARE_OF_ERROR * (formula.error or 0)
    )
    harmless = np.minimum(harmless, formula.room or np.inf)
    allowed, forgiven = (harmless, _FORGIVEN) if tolerance is None else (tolerance, 0)

    def is_too_much(losses: Floats) -> bool:
        return not np.isfinite(losses).all() or bool(np.mean(abs(losses) > allowed) > forgiven)

    losses = evaluate(formula.program, points.astype(np.float32), np.float32) - exact
    if is_too_much(losses):
        cause, remedy = _diagnose(formula, points, is_too_much)
        if np.isfinite(worst := abs(losses).max()):
            cause += f", so results are off by up to {worst:.2g} (`tolerance` can accept that)"
        raise _refusal(cause, remedy)


def _diagnose(
    formula: Formula, points: Floats, is_too_much: Callable[[Floats], bool]
) -> tuple[str, str]:
    """A cause and its remedy: the first kind of rounding that is too much on its own."""
    program = formula.program
    lows, highs = NumpyEvaluator().ranges(Batch.of([program]), points)
    peaks, exact = np.maximum(abs(lows), abs(highs)), values_of(program, points)

    def innermost(is_flawed: Mask) -> str:
        return formula.text(program.subtree(np.flatnonzero(is_flawed)[-1]))[:80]

    if (peaks > _FLOAT.max).any():
        return f"{innermost(peaks > _FLOAT.max)} overflows", "Rescale the data"
    for index in program.inputs:
        coarse = points.copy()
        coarse[index] = points[index].astype(np.float32)
        if is_too_much(values_of(program, coarse) - exact):
            step = np.spacing(np.float32(abs(points[index]).max()))
            cause = f"it holds the input {formula.names[index]!r} only in steps of {step:.3g}"
            return cause, "Subtract an offset from that input"
    if peaks[0] >= _FLOAT.tiny and is_too_much(exact.astype(np.float32) - exact):
        return "the target is too far from 0", "Subtract an offset from it"
    is_tiny = (peaks > 0) & (peaks < _FLOAT.tiny)
    # Float's 29 fewer bits.
    relative_rounding = rounding_bounds(formula, points, np.float64) * 2**29
    if is_tiny.any() and not is_too_much(relative_rounding):
        return f"{innermost(is_tiny)} underflows", "Rescale the data"
    return "large terms cancel", "Take another model from the front, or centre the data"


def _refusal(cause: str, remedy: str) -> ValueError:
    return ValueError(
        f"dtype='float' would lose accuracy: {cause}. "
        f"{remedy} and fit again, or use dtype='double'."
    )
