"""What a report shows of one model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import floor, isfinite, log10
from typing import Any, NamedTuple
from warnings import catch_warnings, filterwarnings

import numpy as np

from genomial.analysis import genes, views
from genomial.analysis.inputs import sensitivities_on
from genomial.analysis.worth import significance_on
from genomial.core.arrays import Floats
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import values_of
from genomial.models.model import Model
from genomial.models.scores import Scorer

_MOST_SCORED, _MOST_DOTS, _CURVE_POINTS = 20_000, 400, 60
_EXPORTS: dict[str, Callable[[Model], str]] = {
    "Text": lambda model: model._formula.text(),
    "Python": Model.to_python,
    "C": Model.to_c,
    "Spreadsheet": Model.to_spreadsheet,
    "MATLAB": Model.to_matlab,
    "LaTeX": Model.to_latex,
    "JSON": Model.to_json,
}


class Evidence(NamedTuple):
    """One set of `total` rows: those that are scored, and the fewer that are drawn as dots."""

    name: str
    total: int
    rows: Objective
    dots: Objective
    scorer: Scorer

    @classmethod
    def of(cls, name: str, whole: Objective) -> Evidence:
        rows = views.sampled(whole, _MOST_SCORED)
        return cls(name, len(whole), rows, views.sampled(rows, _MOST_DOTS), Scorer(rows))

    def summary(self) -> dict[str, Any]:
        actual = _drawable(self.dots.target)
        return {
            "name": self.name,
            "errorName": self.rows.loss.error_name,
            "total": self.total,
            "scored": len(self.rows),
            "actual": actual,
        }


def portrait(model: Model, evidence: Sequence[Evidence], spans: Floats | None) -> dict[str, Any]:
    return {
        "size": model.size,
        "error": short(model.error),
        "maxError": short(model.max_error),
        "verdict": " ".join(model._notes()),
        "meetsTolerance": model.meets_tolerance,
        "text": str(model),
        "math": model.to_mathml(),
        "definitions": model.program.sources,
        "fits": [_fit(model, each) for each in evidence],
        "terms": _terms(model, evidence),
        "responses": [] if spans is None else _responses(model, evidence, spans),
        "tree": views.tree(model),
        "exports": {name: _export(model, export) for name, export in _EXPORTS.items()},
    }


def short(value: float | None) -> float | None:
    """With digits enough to read, or None for what JSON cannot hold."""
    return float(f"{value:.7g}") if value is not None and isfinite(value) else None


def _drawable(values: Floats) -> list[float | None]:
    """Rounded to far less than a pixel, which halves their text."""
    width = np.ptp(finite) if len(finite := values[np.isfinite(values)]) else 0
    decimals = 4 - floor(log10(width)) if 0 < width < np.inf else 300
    return [round(value, decimals) if isfinite(value) else None for value in values.tolist()]


def _fit(model: Model, evidence: Evidence) -> dict[str, Any]:
    def residuals(rows: Objective) -> Floats:
        return rows.target - values_of(model.program, rows.columns)

    error, r2 = evidence.scorer.score(model.program)
    within = views.error_characteristic(residuals(evidence.rows), _CURVE_POINTS)
    return {
        "error": short(error),
        "r2": short(r2),
        "residuals": _drawable(residuals(evidence.dots)),
        "within": list(map(_drawable, within)),
    }


def _terms(model: Model, evidence: Sequence[Evidence]) -> list[dict[str, Any]]:
    terms: list[dict[str, Any]] = [{"math": gene.to_mathml()} for gene in genes(model)]
    if evidence:
        with suppress(ValueError):  # a gene is undefined on some row, so there are no figures
            for term, record in zip(terms, significance_on(model, evidence[0].rows)):
                term |= {key: short(value) for key, value in record.items() if key != "gene"}
    return terms


def _responses(model: Model, evidence: Sequence[Evidence], spans: Floats) -> list[dict[str, Any]]:
    """A curve for each input that it uses, the most telling first."""
    strengths = {}
    if evidence:
        with suppress(ValueError):  # as for the terms
            table = sensitivities_on(model, evidence[0].dots.columns)
            strengths = {record["input"]: short(record["sensitivity"]) for record in table}
    curves = [
        {
            "input": model.names[index],
            "sensitivity": strengths.get(model.names[index]),
            "span": spans[index].tolist(),
            "values": _drawable(views.response(model, index, spans, _CURVE_POINTS).y),
        }
        for index in model.program.inputs
    ]
    return sorted(curves, key=lambda curve: -(strengths.get(curve["input"]) or 0))


def _export(model: Model, export: Callable[[Model], str]) -> dict[str, str]:
    try:
        with catch_warnings():
            filterwarnings("ignore", "the formula misses tolerance")  # the page says so itself
            return {"code": export(model)}
    except ValueError as refusal:  # such as a formula too long for a spreadsheet
        return {"refusal": str(refusal)}
