"""A search as a file. It holds no rows, no path and no number of workers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, NamedTuple

from genomial.backends import BACKENDS
from genomial.core.checks import check_choice
from genomial.core.evaluation.losses import CUSTOM, LOSSES
from genomial.core.language.operators import OPERATORS, Vocabulary
from genomial.core.language.vocabulary import is_definition, read_vocabulary
from genomial.core.search.calibration import Calibration
from genomial.core.search.strategy import AnyStrategy, State
from genomial.inputs import settings
from genomial.inputs.demands import read_costs, read_tolerance, read_trends
from genomial.inputs.training import read_share
from genomial.models.front import Front
from genomial.models.model import Model
from genomial.running.guesses import read_guesses
from genomial.running.search import Stored
from genomial.running.standing import Standing
from genomial.running.stopping import Limits, StopReason
from genomial.saving.codec import decode, encode
from genomial.saving.documents import reading, to_text, write_atomically
from genomial.saving.models import model_fields, model_from


@dataclass(frozen=True)
class Arguments:
    """Those of the `Regressor`'s arguments that a file may set, in plain types."""

    operators: tuple[str, ...] | None
    max_size: int | None
    tolerance: float | None
    costs: dict[str, int] | str | None
    loss: str
    guesses: tuple[str, ...] | None
    monotonic: dict[str, int] | None
    generations: int | None
    time_limit: float | None
    stagnation_limit: int | Literal["auto"] | None
    validation: float | None
    strategy: AnyStrategy | str
    backend: str
    islands: int | None
    random_state: int | None

    @classmethod
    def read(cls, params: Mapping[str, Any], names: Sequence[str]) -> Arguments:
        """From `get_params`, checked. Validation rows, a generator and a function are left out."""
        operators, strategy, seed = params["operators"], params["strategy"], params["random_state"]
        costs, monotonic, loss = params["costs"], params["monotonic"], params["loss"]
        prices = read_costs(costs, read_vocabulary(settings.read_operators(operators)))
        read_trends(monotonic, names)
        settings.read_max_size(params["max_size"], settings.read_strategy(strategy))
        settings.read_islands(params["islands"])
        limits = Limits.read(
            params["generations"], params["time_limit"], params["stagnation_limit"]
        )
        is_share = isinstance(validation := params["validation"], Real)
        return cls(
            None if operators is None else tuple(map(str, operators)),
            params["max_size"],
            read_tolerance(params["tolerance"]),
            dict(prices) if isinstance(costs, Mapping) else costs,
            CUSTOM.name if callable(loss) else check_choice(loss, "loss", LOSSES),
            None if params["guesses"] is None else read_guesses(params["guesses"], names),
            monotonic and {str(name): int(sign) for name, sign in monotonic.items()},
            limits.generations,
            limits.seconds,
            limits.stagnation,
            read_share(validation) if is_share else None,
            strategy,
            check_choice(params["backend"], "backend", BACKENDS),
            params["islands"],
            settings.read_seed(seed) if isinstance(seed, Integral) else None,
        )


class SavedSearch(NamedTuple):
    arguments: Arguments
    stop_reason: StopReason
    stored: Stored


@dataclass(frozen=True)
class _Fields:
    """All of a document but its strategy and its models."""

    stop_reason: StopReason
    chosen: int
    library_r2: tuple[float, ...]
    arguments: Arguments
    digest: str
    validation_digest: str | None
    calibration: Calibration
    standing: Standing


def write_search(path: Path, saved: SavedSearch) -> None:
    arguments, stop_reason, stored = saved
    front, standing = stored.finished, stored.standing
    if arguments.random_state is not None:  # continuing keeps the seed, whatever is set
        arguments = replace(arguments, random_state=standing.seed)
    fields = {
        "strategy": settings.name_of(standing.recipe.strategy),
        "definitions": tuple(filter(is_definition, standing.recipe.operators)),
        "stop_reason": stop_reason,
        "chosen": front.index(front.chosen),
        "front": [model_fields(model) for model in front],
        "hall_of_fame": [model_fields(model) for model in front.hall_of_fame],
        "library": [model_fields(model) for model, _ in stored.kept],
        "library_r2": tuple(r2 for _, r2 in stored.kept),
        "arguments": encode(arguments),
        "digest": stored.digest,
        "validation_digest": stored.validation_digest,
        "calibration": stored.calibrated,
        "standing": encode(standing),
    }
    write_atomically(path, to_text("search", fields))


def read_search(path: Path) -> SavedSearch:
    with reading("search", path.read_bytes(), str(path)) as document:
        strategy = settings.read_strategy(decode(str, document.get("strategy"), "strategy"))
        definitions = decode(tuple[str, ...], document.get("definitions"), "definitions")
        operators = {**OPERATORS, **read_vocabulary(definitions)}
        concrete = {AnyStrategy: type(strategy), State: strategy.state_type, Vocabulary: operators}
        fields: _Fields = decode(_Fields, document, "", concrete)
        _check(fields.standing, definitions)
        front, kept = _front_and_library(document, fields)
        stored = Stored(
            fields.standing,
            fields.digest,
            fields.validation_digest,
            front,
            fields.calibration,
            kept,
        )
        return SavedSearch(
            Arguments.read(vars(fields.arguments), fields.standing.names),
            fields.stop_reason,
            stored,
        )


def _front_and_library(
    document: dict[str, Any], fields: _Fields
) -> tuple[Front, tuple[tuple[Model, float], ...]]:
    def models(key: str) -> list[Model]:
        if not isinstance(entries := document.get(key), list):
            raise ValueError(f"{key} should be an array of models.")
        found = [model_from(entry, f"{key}[{place}]") for place, entry in enumerate(entries)]
        if any(model.names != fields.standing.names or model.error is None for model in found):
            raise ValueError(f"each model of {key} should have the search's names, and an error.")
        return found

    if not 0 <= fields.chosen < len(front := models("front")):
        raise ValueError("front should be an array that holds the chosen model.")
    if len(library := models("library")) != len(fields.library_r2):
        raise ValueError("library_r2 should have one number for each model of library.")
    kept = tuple(zip(library, fields.library_r2))
    return Front(front, front[fields.chosen], models("hall_of_fame")), kept


def _check(standing: Standing, definitions: tuple[str, ...]) -> None:
    """The C kernel trusts a program's input numbers, so none may point outside the table."""
    recipe, columns = standing.recipe, len(standing.names)
    settings.read_max_size(recipe.max_size, recipe.strategy)
    if definitions != tuple(filter(is_definition, recipe.operators)):
        raise ValueError("definitions should be those among the recipe's operators.")
    if len(standing.states) != settings.read_islands(recipe.islands):
        raise ValueError("standing should have one state for each island.")
    numbers = [record.generation for record in standing.history]
    if numbers != [*range(1, len(numbers) + 1)] or not 0 <= standing.born <= len(numbers):
        raise ValueError("standing.history should count the generations.")
    n_inputs = columns + len(standing.origins)
    if standing.seed < 0 or not all(recipe.strategy.is_sound(s, n_inputs) for s in standing.states):
        raise ValueError("standing.states holds what no search would.")
    for era in standing.legacy():
        used = [index for program in era.programs for index in program.inputs]
        is_outside = max(used, default=0) >= columns + len(era.origins)
        if is_outside or not all(0 <= column < columns for column, _ in era.origins):
            raise ValueError("standing refers to inputs that it does not name.")
