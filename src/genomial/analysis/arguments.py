"""Reading the arguments that stand for models."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from genomial.core.suggestions import listing
from genomial.models.model import Model
from genomial.regressor import Regressor

OneModel: TypeAlias = Model | Regressor
Models: TypeAlias = OneModel | Iterable[Model]


def read_model(model: OneModel) -> Model:
    """A search stands for its chosen model."""
    if not isinstance(model, Model | Regressor):
        raise TypeError(f"model must be a Model or a fitted Regressor, not {model!r:.60}.")
    return model if isinstance(model, Model) else model.model_


def read_models(models: Models, argument: str = "models") -> list[Model]:
    """Models with the same inputs. A search stands for its library."""
    models = models.library_ if isinstance(models, Regressor) else models
    found = list(models) if isinstance(models, Iterable) else [models]
    for place, model in enumerate(found):
        if not isinstance(model, Model):
            raise TypeError(f"{argument} must hold Models, but item {place} is {model!r:.60}.")
        if model.names != found[0].names:
            raise ValueError(
                f"{argument} has a model of the inputs {listing(model.names)} beside one of "
                f"{listing(found[0].names)}. Give models with the same names."
            )
    return found
