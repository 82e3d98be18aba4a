"""Making one search out of several."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from genomial.core.language.vocabulary import in_order
from genomial.core.suggestions import listing
from genomial.inputs import settings
from genomial.regressor import Regressor, data_for
from genomial.running.search import Search


def merge(
    searches: Iterable[Regressor], X: Any = None, y: Any = None, sample_weight: Any = None
) -> Regressor:
    """A new search that starts from the formulas of all these, scored on one table.

    It has the first one's settings, widened to all their operators and sizes, and that one's rows
    unless others are given.
    """
    searches = list(searches) if isinstance(searches, Iterable) else []
    if not searches or not all(isinstance(each, Regressor) for each in searches):
        raise TypeError("searches must be a list of fitted Regressors, with at least one.")
    standings = [each._fitted().standing for each in searches]
    first = standings[0]
    for place, standing in enumerate(standings):
        if standing.names != first.names:
            raise ValueError(
                f"searches[{place}] has the inputs {listing(standing.names)}, but searches[0] has "
                f"{listing(first.names)}. Merge searches on the same columns, in the same order."
            )
    merged = Regressor(**searches[0].get_params()).set_params(
        operators=list(in_order(entry for each in standings for entry in each.recipe.operators)),
        max_size=max(each.recipe.max_size for each in standings),
        checkpoint=None,
        random_state=None,
    )
    task = merged._task(data_for(searches[0]._search, X, y, sample_weight))
    eras = tuple(era for standing in standings for era in standing.legacy())
    # A seed of its own keeps it from being taken for one of them, as by a checkpoint.
    seed = settings.read_seed(np.random.default_rng([each.seed for each in standings]))
    merged._search, merged.stop_reason_ = Search.begin(task, seed, eras=eras), "merged"
    return merged
