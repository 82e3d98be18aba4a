"""Checks on `loss`, and on whether it suits the target."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.checks import check_choice
from genomial.core.evaluation.losses import CUSTOM, LOSSES, MAX, Loss
from genomial.inputs.numbers import refuse

_NAMES = [name for name in LOSSES if name != CUSTOM.name]
_EXAMPLE = "lambda y, predicted: abs(y - predicted)"
_WIDEST_FOR_MAX = 1e25  # the eighth powers of its residuals must stay inside float64
_TRIED_ROWS = 256


def read_loss(loss: object) -> Loss:
    if callable(loss):
        return replace(CUSTOM, function=loss)
    if isinstance(loss, str) and loss == CUSTOM.name:
        raise ValueError(
            "loss was a Python function, which is never saved. Pass it again as loss=."
        )
    return LOSSES[check_choice(loss, "loss", _NAMES)]


def check_target(loss: Loss, target: Floats, is_used: Any = True) -> None:
    """`is_used` tells the rows of positive weight."""
    if loss.is_relative and (zeros := (abs(target) < 1e-100) & is_used).any():
        remedy = "loss='relative' divides by it: drop those rows, or choose another loss."
        refuse(zeros[None], "y", None, "a zero", remedy)
    if (
        loss == MAX
        and (width := np.ptp(target))
        and not 1 / _WIDEST_FOR_MAX < width < _WIDEST_FOR_MAX
    ):
        raise ValueError(
            f"y spans {width:.3g}, and loss='max' takes from {1 / _WIDEST_FOR_MAX:g} to "
            f"{_WIDEST_FOR_MAX:g}. Rescale it."
        )
    if loss.function:
        fingerprint(loss, target)


def fingerprint(loss: Loss, target: Floats) -> float:
    """A number that tells one function from another, which is checked on the way."""
    if not loss.function:
        return 0.0
    target = target[:: len(target) // _TRIED_ROWS + 1]
    gaps = np.sort(abs(target - target[::-1] / 3)) * np.geomspace(1e-3, 1, len(target))
    missing = np.concatenate(
        [_penalties(loss.function, target, target + k * gaps) for k in (1, -0.3)]
    )
    perfect = _penalties(loss.function, target, target)
    slack = 1e-9 * (typical := float(missing[np.isfinite(missing)].sum())) / len(target) + 1e-12
    if not (abs(perfect) <= abs(slack)).all() or (missing < -abs(slack)).any():
        raise ValueError(
            "loss must give 0 for a perfect prediction, and never less. Subtract its value at "
            "predicted = y."
        )
    return typical


@np.errstate(all="ignore")
def _penalties(function: Callable[..., Any], target: Floats, predicted: Floats) -> Floats:
    penalties = np.asarray(function(target.copy(), predicted.copy()))
    if penalties.shape != target.shape or penalties.dtype.kind not in "fiub":
        raise ValueError(
            f"loss must return a number for each row, as `{_EXAMPLE}` does, and not "
            f"{penalties!r:.40}. genomial weighs the rows and takes the mean."
        )
    return penalties.astype(float)
