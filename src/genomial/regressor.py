"""The estimator that users call."""

from __future__ import annotations

from importlib import import_module
from textwrap import shorten
from time import perf_counter
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from genomial.core.arrays import Floats
from genomial.core.checks import check_choice, check_count
from genomial.core.evaluation.losses import LOSSES
from genomial.core.guided.strategy import Guided
from genomial.core.language.program import Program
from genomial.inputs import settings
from genomial.inputs.tables import default_names
from genomial.inputs.training import Data, read_data, read_validation
from genomial.models.front import Front
from genomial.models.model import Model
from genomial.running.backends import BACKENDS, evaluator_named
from genomial.running.progress import Progress
from genomial.running.search import Record, Search, Task
from genomial.running.stopping import Limits, StopReason, StopRules


class NotFittedError(ValueError, AttributeError):
    """A result was asked for before `fit`."""


class Result(TypedDict):
    error: float | None
    complexity: int
    program: Program


class Regressor:
    """Searches for short formulas that explain a table.

    >>> X = [[0, 0], [1, 0], [0, 1], [1, 2], [-1, -2], [5, 3], [8, -4]]
    >>> search = Regressor(random_state=0).fit(X, [(a + b) / 2 for a, b in X])
    >>> search.model_
    0.5*(x0 + x1)

    Args:
        operators: The names of the operators that formulas may use, besides `add` and `mul`.
        max_size: The most nodes in a formula. The default is 64.
        loss: `"squared"` or `"absolute"`.
        generations: The most generations in one call.
        time_limit: The most seconds in one call. With neither this nor `generations`, a call has
            a fixed budget of work.
        stagnation_limit: Stop after this many generations without progress. None turns that off.
            `"auto"` is 50 under the default budget or with `validation`, and else off.
        validation: A fraction of the rows, or `(X, y)`. These rows are not fitted: they choose the
            model, and progress is measured on them.
        strategy: `"guided"`, or a `Guided` with other settings.
        backend: `"tape"` or `"fused"` for generated C, `"numpy"`, or `"auto"` for the fastest.
        random_state: A seed. The same seed gives the same formulas, unless time ends the call.
        verbose: Whether to write progress to standard error.
    """

    stop_reason_: StopReason
    _search: Search | None = None

    def __init__(
        self,
        *,
        operators: list[str] | tuple[str, ...] | None = None,
        max_size: int | None = None,
        loss: str = "squared",
        generations: int | None = None,
        time_limit: float | None = None,
        stagnation_limit: int | Literal["auto"] | None = "auto",
        validation: float | tuple[Any, Any] | None = None,
        strategy: str | Guided = "guided",
        backend: str = "auto",
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.operators = operators
        self.max_size = max_size
        self.loss = loss
        self.generations = generations
        self.time_limit = time_limit
        self.stagnation_limit = stagnation_limit
        self.validation = validation
        self.strategy = strategy
        self.backend = backend
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Regressor:
        """Start a new search on lists, arrays or data frames. A 1-D `X` is one column."""
        began = self._start_clock()
        return self._run(read_data(X, y, sample_weight), None, self.generations, began)

    def fit_partial(
        self,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        generations: int | None = None,
    ) -> Regressor:
        """Continue the search, or start one: 8 generations and then 8 more equal 16.

        With no data it goes on with the last. Data given is the whole training set from then on.
        """
        began = self._start_clock()
        earlier = self._search
        if X is None and (y is not None or sample_weight is not None):
            raise TypeError("y and sample_weight need X. Pass the whole training set, or nothing.")
        if X is not None:
            data = read_data(X, y, sample_weight, earlier.task.data.names if earlier else None)
        elif earlier:
            data = earlier.task.data
        else:
            raise NotFittedError("there is no search to continue. Pass X and y the first time.")
        return self._run(
            data, earlier, self.generations if generations is None else generations, began
        )

    def predict(self, X: Any) -> Floats:
        """The chosen model's predictions. See `Model.predict`."""
        return self.model_.predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of the chosen model: 1 is perfect, and 0 is as good as the mean."""
        rows = read_data(X, y, sample_weight, self.model_.names).objective(LOSSES["squared"])
        predicted = self.predict(X)
        if len(predicted) > len(rows):  # rows of weight 0 do not count
            predicted = predicted[np.ravel(sample_weight) > 0]
        error = float(rows.error(rows.target - predicted))
        if not rows.spread:
            return float(error <= rows.exact_error)
        return 1 - (error / rows.spread) * (error / rows.spread)

    def results(self) -> list[Result]:
        """The front as plain records, smallest first."""
        return [Result(error=m.error, complexity=m.size, program=m.program) for m in self.front_]

    @property
    def model_(self) -> Model:
        """The formula on the front that best trades error against size."""
        return self.front_.chosen

    @property
    def front_(self) -> Front:
        """The best formula at each size, smallest first."""
        return self._fitted().front()

    @property
    def history_(self) -> list[Record]:
        """A few numbers for each generation so far."""
        return [record.copy() for record in self._fitted().history]

    @property
    def n_features_in_(self) -> int:
        return len(self._fitted().task.data.names)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """As in scikit-learn, it exists only if the training data had column names."""
        data = self._fitted().task.data
        if not data.is_named and data.names == default_names(len(data.names)):
            raise AttributeError("feature_names_in_ needs training data with named columns.")
        return np.array(data.names, dtype=object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _DEFAULTS}

    def set_params(self, **params: Any) -> Regressor:
        for name in params:
            check_choice(name, "parameter", _DEFAULTS)
        vars(self).update(params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._search is not None

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is already imported."""
        tags = import_module("sklearn.utils")
        target = tags.TargetTags(required=True)
        return tags.Tags("regressor", target, regressor_tags=tags.RegressorTags())

    def __repr__(self) -> str:
        shown = {
            name: shorten(repr(value), 120, placeholder=" ...")
            for name, value in self.get_params().items()
        }
        changed = (f"{k}={text}" for k, text in shown.items() if text != repr(_DEFAULTS[k]))
        return f"{type(self).__name__}({', '.join(changed)})"

    def _fitted(self) -> Search:
        if self._search is None:
            raise NotFittedError("this Regressor is not fitted yet. Call fit(X, y) first.")
        return self._search

    def _start_clock(self) -> float:
        """Compile the kernel if need be. That does not count against the time limit."""
        evaluator_named(check_choice(self.backend, "backend", BACKENDS))
        return perf_counter()

    def _run(
        self, data: Data, earlier: Search | None, generations: object, began: float
    ) -> Regressor:
        """The run loop. Whatever interrupts it, the generations done so far stay usable."""
        task, limits = self._task(data), self._limits(generations)
        if earlier and earlier.task == task:
            search = earlier
        else:
            seed = earlier.seed if earlier else settings.read_seed(self.random_state)
            search = Search(task, seed, earlier)
        self._search, self.stop_reason_ = search, "interrupted"
        rules = StopRules(search, limits, began)
        progress = Progress(search, began) if self.verbose else None
        while not (reason := rules.reason()):
            search.step()
            if progress:
                progress.update()
        self.stop_reason_ = reason
        search.front()
        if progress:
            progress.close(reason)
        return self

    def _task(self, data: Data) -> Task:
        strategy = settings.read_strategy(self.strategy)
        return Task(
            data=data,
            validation=read_validation(self.validation, data.names),
            operators=settings.read_operators(self.operators),
            max_size=settings.read_max_size(self.max_size, strategy),
            loss=check_choice(self.loss, "loss", LOSSES),
            strategy=strategy,
            backend=self.backend,
        )

    def _limits(self, generations: object) -> Limits:
        stagnation = self.stagnation_limit
        if isinstance(stagnation, str) and stagnation != "auto":
            raise ValueError(
                f"stagnation_limit must be a count, 'auto' or None, not {stagnation!r}."
            )
        if stagnation is not None and stagnation != "auto":
            stagnation = check_count(stagnation, "stagnation_limit", 1)
        return Limits(
            generations=None if generations is None else check_count(generations, "generations", 0),
            seconds=settings.read_time_limit(self.time_limit),
            stagnation=stagnation,
        )


_DEFAULTS: dict[str, Any] = Regressor.__init__.__kwdefaults__ or {}
