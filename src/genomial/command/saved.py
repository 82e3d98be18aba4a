"""The search or model that a command is to work with."""

from __future__ import annotations

import re
from pathlib import Path

from genomial.models.model import Model
from genomial.regressor import Regressor, load

_MODEL_FORMAT = re.compile(rb'"format"\s*:\s*"genomial model"')


def read_saved(path: Path, size: int | None) -> Regressor | Model:
    """What the file holds; or with a `size`, the best of its models that is no larger."""
    content = path.read_bytes()
    if b"{" not in content[:8]:
        raise ValueError(
            f"{path} is no saved search. Give a file from fit --save, before any table."
        )
    saved = Model.from_json(content) if _MODEL_FORMAT.search(content) else load(path)
    if size is None:
        return saved
    models = [saved] if isinstance(saved, Model) else saved.front_
    if small_enough := [model for model in models if model.size <= size]:
        return small_enough[-1]
    raise ValueError(
        f"{path} has no formula that small. Give a --size of {models[0].size} or more."
    )


def model_of(saved: Regressor | Model, is_clamped: bool) -> Model:
    model = saved if isinstance(saved, Model) else saved.model_
    return model.clamped() if is_clamped else model
