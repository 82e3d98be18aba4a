"""All that a report shows, as JSON values. Its size does not grow with rows or generations."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from math import isclose
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from genomial.analysis import views
from genomial.core.evaluation.losses import LOSSES
from genomial.core.evaluation.objective import Objective
from genomial.models.library import Entry
from genomial.models.model import Model
from genomial.models.scores import Scorer
from genomial.reporting.portrait import Evidence, portrait, short
from genomial.running.standing import Record, outlines

_MOST_FRAMES = 120
_BYTES_FOR_MODELS = 1_300_000


class Subject(NamedTuple):
    """What a report is about.

    Attributes:
        title: Of the page.
        entries: The models, by id.
        chosen: The one that the page opens on.
        rows: Sets of rows to judge them on, by name.
        history: Of the search.
        facts: Short texts about it, by their labels.
        honour: What sets the chosen model apart.
    """

    title: str
    entries: Mapping[int, Entry]
    chosen: Model
    rows: Mapping[str, Objective] = MappingProxyType({})
    history: Sequence[Record] = ()
    facts: Mapping[str, str] = MappingProxyType({})
    honour: str = "chosen"


@np.errstate(all="ignore")
def contents(subject: Subject) -> dict[str, Any]:
    chosen = subject.chosen
    evidence = [
        Evidence.of("training" if _is_training(chosen, name, rows) else name, rows)
        for name, rows in subject.rows.items()
    ]
    return {
        "errorName": LOSSES[chosen.loss].error_name,
        "facts": {"inputs": f"{len(chosen.names):,}", **subject.facts},
        "sets": [each.summary() for each in evidence],
        "honour": subject.honour,
        "kept": len(subject.entries),
        "models": _models(subject, evidence),
        "frames": _frames(subject.history),
    }


def _is_training(model: Model, name: str, rows: Objective) -> bool:
    """Given rows are taken for the training rows if they give the training error."""
    if name != "given" or model.error is None:
        return False
    error = Scorer(rows).score(model.program).error
    return isclose(error, model.error, rel_tol=1e-9, abs_tol=rows.exact_error)


def _models(subject: Subject, evidence: Sequence[Evidence]) -> list[dict[str, Any]]:
    """As many as the page has room for: the chosen one, and then the front evenly, and the rest."""

    def urgency(key: int) -> tuple[bool, bool, str]:
        model, _, on_front = subject.entries[key]
        return model != subject.chosen, not on_front, f"{key:016b}"[::-1]  # 0, 4, 2, 6, 1, 5, ...

    spans = views.spans(subject.chosen, evidence[0].rows if evidence else None)
    shown: dict[int, dict[str, Any]] = {}
    room = _BYTES_FOR_MODELS
    for key in sorted(subject.entries, key=urgency):
        model, _, on_front = subject.entries[key]
        marks = {"id": key, "onFront": on_front, "isChosen": model == subject.chosen}
        described = marks | portrait(model, evidence, spans)
        room -= len(json.dumps(described, separators=(",", ":")))
        if room < 0 and shown:
            break
        shown[key] = described
    return [shown[key] for key in sorted(shown)]


def _frames(history: Sequence[Record]) -> list[dict[str, Any]]:
    """The front at some of the generations that changed it, and at the last."""
    moments = [k for k, each in enumerate(history) if each.changes or k == len(history) - 1]
    wanted = {moments[place] for place in views.evenly(len(moments), _MOST_FRAMES)}
    return [
        {
            "generation": record.generation,
            "error": short(record.error),
            "chosenError": short(record.chosen_error),
            "front": sorted(outline.items()),
        }
        for place, (record, outline) in enumerate(zip(history, outlines(history)))
        if place in wanted
    ]
