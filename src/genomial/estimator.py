"""scikit-learn's conventions, without importing it unless the host has."""

from __future__ import annotations

import sys
from functools import cache
from importlib import import_module
from inspect import signature
from textwrap import shorten
from typing import Any, TypeVar

import numpy as np

from genomial.core.checks import check_choice
from genomial.warning import warn

E = TypeVar("E", bound="Estimator")


class NotFittedError(ValueError, AttributeError):
    """A result was asked for before `fit`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return not_fitted, self.args


def not_fitted(message: str) -> NotFittedError:
    """The error, which is also scikit-learn's own if that is in use."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", None)
    return (_with_base(theirs) if theirs else NotFittedError)(message)


def mention_column_vector(y: object) -> None:
    """scikit-learn expects this warning of every regressor, so its users get it."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", None)
    if theirs and isinstance(y, np.ndarray) and y.ndim == 2:
        warn("A column-vector y was passed when a 1d array was expected. Use y.ravel().", theirs)


class Estimator:
    """A regressor whose constructor only stores its keyword arguments."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _defaults(type(self))}

    def set_params(self: E, **params: Any) -> E:
        for name in params:
            check_choice(name, "parameter", _defaults(type(self)))
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is already imported."""
        tags = import_module("sklearn.utils")
        target = tags.TargetTags(required=True)
        return tags.Tags("regressor", target, regressor_tags=tags.RegressorTags())

    def __repr__(self) -> str:
        defaults = _defaults(type(self))
        shown = {
            name: shorten(repr(value), 120, placeholder=" ...")
            for name, value in self.get_params().items()
        }
        changed = (f"{k}={text}" for k, text in shown.items() if text != repr(defaults[k]))
        return f"{type(self).__name__}({', '.join(changed)})"


def _defaults(kind: type) -> dict[str, Any]:
    return {name: each.default for name, each in signature(kind).parameters.items()}


@cache
def _with_base(theirs: type) -> type[NotFittedError]:
    return type("NotFittedError", (NotFittedError, theirs), {})
