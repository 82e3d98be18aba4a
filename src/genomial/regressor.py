"""The estimator that users call."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from time import perf_counter
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from genomial import saving
from genomial.backends import BACKENDS, evaluator_named
from genomial.core.arrays import Floats
from genomial.core.checks import check_choice, check_share
from genomial.core.evaluation.losses import LOSSES
from genomial.core.language.program import Program
from genomial.core.search.strategy import AnyStrategy
from genomial.estimator import Estimator, mention_column_vector, not_fitted
from genomial.inputs import settings
from genomial.inputs.losses import read_loss
from genomial.inputs.tables import check_no_other_columns, default_names
from genomial.inputs.training import Data, read_data
from genomial.models.front import Front
from genomial.models.library import Entry, Library
from genomial.models.model import Model
from genomial.models.scores import r_squared
from genomial.running.islands import require_joblib
from genomial.running.loop import Call, run
from genomial.running.search import Search, Stored, continued
from genomial.running.snapshot import Snapshot
from genomial.running.stopping import Limits, StopReason
from genomial.running.task import Task


class Result(TypedDict):
    error: float | None
    complexity: int
    program: Program


class Regressor(Estimator):
    """Searches for short formulas that explain a table.

    >>> X = [[0, 0], [1, 0], [0, 1], [1, 2], [-1, -2], [5, 3], [8, -4]]
    >>> search = Regressor(random_state=0).fit(X, [(a + b) / 2 for a, b in X])
    >>> search.model_
    0.5*(x0 + x1)

    Args:
        operators: What formulas may use, besides `add` and `mul`: names, or definitions such as
            `"soft(z) = log(1 + exp(z))"`.
        max_size: The most nodes in a formula. By default 64, or a classic strategy's own.
        tolerance: The worst error that is accepted on any row, in the target's units. The cheapest
            formula within it is chosen.
        costs: What each operator adds to a formula's size: a mapping, `"cortex-m4f"` or
            `"cortex-m0"`.
        loss: `"squared"`, `"absolute"`, `"huber"`, `"relative"` or `"max"`; or a function of the
            target and the predictions that returns a penalty for each row.
        guesses: Formulas to start from, such as `"a*exp(-x0/b)"`. Unknown names are parameters.
        monotonic: By input, 1 if formulas must never fall with it, or -1 if they must never rise.
        generations: The most generations in one call.
        time_limit: The most seconds in one call. With neither this nor `generations`, a call has
            a fixed budget of work.
        stagnation_limit: Stop after this many generations without progress. None turns that off.
            `"auto"` is 50 under the default budget or with `validation`, and else off.
        validation: A fraction of the rows, or `(X, y)`. These rows are not fitted: they choose the
            model, and progress is measured on them.
        strategy: `"guided"`, `"koza"`, `"nsga2"` or `"multigene"`; or a `Guided`, `Koza`, `NSGA2`
            or `Multigene` with other settings.
        backend: `"tape"` or `"fused"` for generated C, `"numpy"`, or `"auto"` for the fastest.
        islands: How many searches run side by side and exchange formulas. The default is 1, or 4
            if `n_jobs` asks for workers.
        n_jobs: How many of joblib's workers run the islands; -1 is one for each core. For a given
            `islands` it never changes a result.
        random_state: A seed. The same seed gives the same formulas, unless time ends the call.
        verbose: Whether to write progress to standard error.
        callback: Called with a `Snapshot` after each generation. Returning True ends the call.
        checkpoint: A file that the search is saved to as it goes, and resumed from if it exists.
    """

    stop_reason_: StopReason
    _search: Search | Stored | None = None

    def __init__(
        self,
        *,
        operators: list[str] | tuple[str, ...] | None = None,
        max_size: int | None = None,
        tolerance: float | None = None,
        costs: Mapping[str, int] | str | None = None,
        loss: str | Callable[[Floats, Floats], Floats] = "squared",
        guesses: Sequence[str | Model] | None = None,
        monotonic: Mapping[str, int] | None = None,
        generations: int | None = None,
        time_limit: float | None = None,
        stagnation_limit: int | Literal["auto"] | None = "auto",
        validation: float | tuple[Any, Any] | None = None,
        strategy: str | AnyStrategy = "guided",
        backend: str = "auto",
        islands: int | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
        verbose: bool = False,
        callback: Callable[[Snapshot], object] | None = None,
        checkpoint: str | PathLike[str] | None = None,
    ) -> None:
        self.operators = operators
        self.max_size = max_size
        self.tolerance = tolerance
        self.costs = costs
        self.loss = loss
        self.guesses = guesses
        self.monotonic = monotonic
        self.generations = generations
        self.time_limit = time_limit
        self.stagnation_limit = stagnation_limit
        self.validation = validation
        self.strategy = strategy
        self.backend = backend
        self.islands = islands
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose
        self.callback = callback
        self.checkpoint = checkpoint

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Regressor:
        """Start a new search on lists, arrays or data frames. A 1-D `X` is one column."""
        call = self._call(self.generations)
        data = read_data(X, y, sample_weight, loss=read_loss(self.loss))
        mention_column_vector(y)
        return self._run(self._start(data), call)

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
        call = self._call(self.generations if generations is None else generations)
        data, earlier = data_for(self._search, X, y, sample_weight), self._search
        if earlier is None:
            search = self._start(data)
        else:
            task = self._task(data, earlier.standing.recipe.islands)
            if self.checkpoint is not None:
                earlier = saving.further_of(
                    saving.as_path(self.checkpoint, "checkpoint"), earlier, task
                )
            search = continued(earlier, task)
        return self._run(search, replace(call, first=len(search.standing.history)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the search, without its rows, to one JSON file that `genomial.load` reads."""
        search, target = self._fitted(), saving.as_path(path, "path")
        stored = replace(search.stored(search.front()), kept=search.library()._with_r2())
        saving.write_search(
            target, saving.SavedSearch(self._arguments(search), self.stop_reason_, stored)
        )

    def report(
        self,
        path: str | PathLike[str],
        X: Any = None,
        y: Any = None,
        *,
        test: tuple[Any, Any] | None = None,
        title: str = "Formula search",
    ) -> None:
        """Write one offline HTML page to explore the front in.

        Args:
            path: Of the page. The only kind of file that it replaces is an earlier report.
            X: The rows to plot. The default is the training rows, which a loaded search lacks.
            y: Their target.
            test: Further rows, as `(X, y)`, to show beside those.
            title: The page's heading.
        """
        from genomial.reporting.report import Subject, write_report

        search, standing = self._fitted(), self._fitted().standing
        entries = {place: Entry(model, None, True) for place, model in enumerate(self.front_)}
        facts = {
            "strategy": settings.name_of(standing.recipe.strategy),
            "generations": f"{len(standing.history):,}",
            "stopped by": self.stop_reason_,
        }
        subject = Subject(title, entries, self.model_, search.named_rows(), standing.history, facts)
        write_report(path, subject, X, y, test)

    def predict(self, X: Any) -> Floats:
        """The chosen model's predictions. See `Model.predict`."""
        return self.model_.predict(X)

    def predict_interval(self, X: Any, coverage: float = 0.9) -> tuple[Floats, Floats]:
        """Lows and highs, between which this share of new rows like the old ones should lie."""
        if not 0 < check_share(coverage, "coverage") < 1:
            raise ValueError(f"coverage must be above 0 and below 1, not {coverage}.")
        predictions = self.predict(X)
        margins = self._fitted().calibration(self.model_).margins(predictions, coverage)
        return predictions - margins, predictions + margins

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of the chosen model: 1 is perfect, and 0 is as good as the mean."""
        rows = read_data(X, y, sample_weight, self.model_.names).objective(LOSSES["squared"])
        predicted = self.predict(X)
        if len(predicted) > len(rows):  # rows of weight 0 do not count
            predicted = predicted[np.ravel(sample_weight) > 0]
        return r_squared(rows, float(rows.error(rows.target - predicted)))

    def results(self) -> list[Result]:
        """The front as plain records, smallest first."""
        return [Result(error=m.error, complexity=m.size, program=m.program) for m in self.front_]

    @property
    def model_(self) -> Model:
        """The chosen formula: by default, the one that best trades error against size."""
        return self.front_.chosen

    @property
    def meets_tolerance_(self) -> bool | None:
        """Whether the chosen formula is within `tolerance` on every row. None without one."""
        return self.model_.meets_tolerance

    @property
    def front_(self) -> Front:
        """The best formula at each size, smallest first."""
        return self._fitted().front()

    @property
    def hall_of_fame_(self) -> list[Model]:
        """The ten most accurate formulas that the search kept, whatever their size, best first."""
        return list(self.front_.hall_of_fame)

    @property
    def library_(self) -> Library:
        """The models that the search kept: its front, its hall of fame, and up to 100 others."""
        return self._fitted().library()

    @property
    def history_(self) -> list[dict[str, Any]]:
        """A few numbers for each generation so far."""
        return [record.as_dict() for record in self._fitted().standing.history]

    @property
    def n_features_in_(self) -> int:
        return len(self._fitted().standing.names)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """As in scikit-learn, it exists only if the training data had column names."""
        standing = self._fitted().standing
        if not standing.is_named and standing.names == default_names(len(standing.names)):
            raise AttributeError("feature_names_in_ needs training data with named columns.")
        return np.array(standing.names, dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return self._search is not None

    def _fitted(self) -> Search | Stored:
        if self._search is None:
            raise not_fitted("this Regressor is not fitted yet. Call fit(X, y) first.")
        return self._search

    def _start(self, data: Data) -> Search:
        """A new search, or the checkpoint's."""
        task, seed = self._task(data), settings.read_seed(self.random_state)
        if self.checkpoint is not None:
            wanted = seed if isinstance(self.random_state, Integral) else None
            stored = saving.resumable(
                saving.as_path(self.checkpoint, "checkpoint"), task, wanted, self.islands
            )
            if stored:
                return continued(stored, replace(task, recipe=stored.standing.recipe))
        return Search.begin(task, seed)

    def _run(self, search: Search, call: Call) -> Regressor:
        checkpoint = None
        if self.checkpoint is not None:
            path = saving.as_path(self.checkpoint, "checkpoint")
            checkpoint = saving.Checkpoint(path, search, self._arguments(search))
            checkpoint.update()  # a path that cannot be written is refused before any work
        self._search, self.stop_reason_ = search, "interrupted"
        try:
            self.stop_reason_ = run(search, call, checkpoint.update if checkpoint else None)
        finally:
            if checkpoint:
                checkpoint.save(self.stop_reason_)
        return self

    def _call(self, generations: object) -> Call:
        """The clock starts once the kernel is compiled."""
        limits = Limits.read(generations, self.time_limit, self.stagnation_limit)
        if (n_jobs := settings.read_n_jobs(self.n_jobs)) != 1:
            require_joblib()
        if self.callback is not None and not callable(self.callback):
            raise TypeError(f"callback must be a function or None, not {self.callback!r:.60}.")
        evaluator_named(check_choice(self.backend, "backend", BACKENDS))
        return Call(limits, n_jobs, self.verbose, self.callback, perf_counter(), first=0)

    def _task(self, data: Data, islands_so_far: int = 1) -> Task:
        return Task.read(self.get_params(), data, islands_so_far)

    def _arguments(self, search: Search | Stored) -> saving.Arguments:
        return saving.Arguments.read(self.get_params(), search.standing.names)


def load(path: str | PathLike[str]) -> Regressor:
    """A search that `save` or `checkpoint` wrote. It predicts, and given its rows it continues.

    Nothing in the file is executed.
    """
    arguments, stop_reason, stored = saving.read_search(saving.as_path(path, "path"))
    search = Regressor(**vars(arguments))
    search.operators = None if arguments.operators is None else list(arguments.operators)
    search.guesses = None if arguments.guesses is None else list(arguments.guesses)
    search._search, search.stop_reason_ = stored, stop_reason
    return search


def data_for(earlier: Search | Stored | None, X: Any, y: Any, sample_weight: Any) -> Data:
    """The rows given, which must have the earlier search's columns; or else that search's rows."""
    if X is not None:
        data = read_data(X, y, sample_weight, earlier.standing.names if earlier else None)
        check_no_other_columns(X, data.names)
        return replace(data, is_named=earlier.standing.is_named) if earlier else data
    if y is not None or sample_weight is not None:
        raise TypeError("y and sample_weight need X. Pass the whole training set, or nothing.")
    if earlier is None:
        raise not_fitted("there is no search to continue. Pass X and y the first time.")
    if isinstance(earlier, Stored):
        raise ValueError("a saved search holds no rows. Pass X and y again, this first time.")
    earlier.task.data.check_unchanged()
    return earlier.task.data
