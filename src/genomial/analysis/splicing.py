"""A model's genes, which are its outermost terms, and new models made of genes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from genomial.analysis.arguments import Models, OneModel, read_model, read_models
from genomial.analysis.regression import Regression
from genomial.analysis.views import read_inputs
from genomial.core.checks import check_count, check_share
from genomial.core.language.program import as_program
from genomial.core.language.terms import genes_of
from genomial.models.fitting import measured
from genomial.models.model import Model


def genes(model: OneModel) -> list[Model]:
    """Its outermost terms, without their signs and weights, or the bias.

    >>> genes(Model.parse("1.5 + 2.0*x0*x1 - 3.0/x1 - sin(4.0*x0)/2"))
    [x0*x1, 1/x1, sin(4.0*x0)]
    """
    model = read_model(model)
    return [
        Model(gene, model.names, model.loss, _ranges=model._ranges, _rounded=shown)
        for gene, shown in zip(genes_of(model.program), genes_of(model._shown))
    ]


def unique_genes(models: Models, X: Any, correlation: float = 0.999) -> list[Model]:
    """The genes of all these models, smallest first, less the flat ones and near-twins.

    A twin's values on `X` follow a smaller gene's with an |r| of `correlation` or more.
    """
    check_share(correlation, "correlation")
    distinct = {gene.program: gene for model in read_models(models) for gene in genes(model)}
    if not (pool := sorted(distinct.values(), key=lambda gene: gene.size)):
        return []
    likeness = abs(Regression(pool, read_inputs(pool[0], X)).correlations())
    kept: list[int] = []
    for place, row in enumerate(likeness):
        if row[place] > 0 and not (row[kept] >= correlation - 1e-12).any():
            kept.append(place)
    return [pool[place] for place in kept]


def from_genes(genes: Iterable[Model], X: Any, y: Any, sample_weight: Any = None) -> Model:
    """A bias plus these genes, weighted by least squares. Any model can serve as a gene."""
    if not (chosen := read_models(genes, "genes")):
        raise ValueError("genes is empty. Give at least one.")
    return _weighted(chosen, chosen[0], X, y, sample_weight)


def knock_out(
    model: OneModel, places: int | Iterable[int], X: Any, y: Any, sample_weight: Any = None
) -> Model:
    """The model without the genes at these places of `genes(model)`, and with new weights."""
    model = read_model(model)
    if not (own := genes(model)):
        raise ValueError("model is a constant, which has no genes. Take a larger one.")
    places = places if isinstance(places, Iterable) else [places]
    out = {check_count(place, "each of places", 0, len(own) - 1) for place in places}
    return _weighted([g for k, g in enumerate(own) if k not in out], model, X, y, sample_weight)


def _weighted(chosen: list[Model], like: Model, X: Any, y: Any, sample_weight: Any) -> Model:
    rows = like._rows(X, y, sample_weight)
    bias, *weights = Regression(chosen, rows).fit(range(len(chosen))).weights.tolist()
    terms = (weight * gene.program for weight, gene in zip(weights, chosen))
    return measured(sum(terms, as_program(bias)), like, rows)
