"""What each gene is worth to a model, with the bias and the weights fitted by least squares."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from genomial.analysis.arguments import OneModel, read_model, read_models
from genomial.analysis.regression import Regression
from genomial.analysis.splicing import genes
from genomial.analysis.student import p_value
from genomial.core.evaluation.objective import Objective
from genomial.models.model import Model
from genomial.models.table import Table


def significance(model: OneModel, X: Any, y: Any, sample_weight: Any = None) -> Table:
    """A t-test of each gene's weight, and last of the bias, with the R² lost without the gene.

    The search chose these genes for fitting its rows, so only other rows give honest p-values.
    """
    model = read_model(model)
    return significance_on(model, model._rows(X, y, sample_weight))


def significance_on(model: Model, rows: Objective) -> Table:
    own = genes(model)
    fit = Regression(own, rows).fit(range(len(own)))
    lost = [fit.r2 - r2 for r2 in fit.r2_without]
    records = [
        {
            "weight": weight,
            "std_error": std_error,
            "t": weight / std_error,
            "p_value": p_value(weight / std_error, fit.freedom),
            "r2_lost": r2_lost,
            "gene": gene,
        }
        for gene, weight, std_error, r2_lost in zip(
            ["bias", *own], fit.weights.tolist(), fit.std_errors.tolist(), [None, *lost]
        )
    ]
    return Table([*records[1:], records[0]])


def gene_impact(
    model: OneModel, X: Any, y: Any, sample_weight: Any = None, *, candidates: Iterable[Model] = ()
) -> Table:
    """R² after removing each of its genes, and after adding each candidate, best first."""
    model = read_model(model)
    own, others = genes(model), read_models([model, *candidates], "candidates")[1:]
    present = {gene.program for gene in own}
    pool = own + [gene for gene in others if gene.program not in present]
    regression, places = Regression(pool, model._rows(X, y, sample_weight)), range(len(own))
    fit = regression.fit(places)
    r2_with = [regression.fit([*places, place]).r2 for place in range(len(own), len(pool))]
    records = [
        {
            "action": "remove" if k in places else "add",
            "r2": r2,
            "change": r2 - fit.r2,
            "gene": gene,
        }
        for k, (gene, r2) in enumerate(zip(pool, fit.r2_without + r2_with))
    ]
    return Table(sorted(records, key=itemgetter("r2"), reverse=True))
