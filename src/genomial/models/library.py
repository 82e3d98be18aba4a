"""The models that a search kept, to filter, score and pick from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from math import inf
from os import PathLike
from typing import Any, NamedTuple

from genomial.core.checks import check_choice, check_count, check_number
from genomial.core.evaluation.losses import CUSTOM
from genomial.core.language.program import Program, subtree_ends
from genomial.models.front import Front
from genomial.models.model import Model
from genomial.models.scores import Score, Scorer
from genomial.models.table import Table


class Entry(NamedTuple):
    """`r2` is on the training rows, or None if they were not at hand."""

    model: Model
    r2: float | None
    on_front: bool


class Library(Collection[Model]):
    """Models by id. Those of the front come first, and their ids are their places on it."""

    def __init__(self, entries: Mapping[int, Entry]) -> None:
        self._entries = dict(entries)

    @classmethod
    def of(cls, front: Front, scored: Iterable[tuple[Model, float]] = ()) -> Library:
        """The front, its hall of fame, and models with their R², which may include those."""
        r2 = dict(scored)
        models = dict.fromkeys([*front, *front.hall_of_fame, *r2])
        return cls({k: Entry(each, r2.get(each), k < len(front)) for k, each in enumerate(models)})

    @property
    def ids(self) -> list[int]:
        return list(self._entries)

    def filter(
        self,
        *,
        error_at_most: float = inf,
        r2_at_least: float = -inf,
        size_at_most: float = inf,
        complexity_at_most: float = inf,
        using: str | Iterable[str] = (),
        without: str | Iterable[str] = (),
        on_front: bool | None = None,
    ) -> Library:
        """The models that meet every condition, with their ids unchanged.

        Args:
            error_at_most: On the training rows.
            r2_at_least: On the training rows.
            size_at_most: In nodes.
            complexity_at_most: Expressional complexity: the sizes of all subtrees, added up.
            using: Inputs that a model must all use.
            without: Inputs that it must not use.
            on_front: Whether it must be on the front, or off it.
        """
        check_number(error_at_most, "error_at_most", 0, inf)
        check_number(r2_at_least, "r2_at_least", -inf, 1)
        check_number(size_at_most, "size_at_most", 0, inf)
        check_number(complexity_at_most, "complexity_at_most", 0, inf)
        needed, banned = self._inputs(using, "using"), self._inputs(without, "without")
        if r2_at_least > -inf and any(entry.r2 is None for entry in self._entries.values()):
            raise ValueError(
                "r2_at_least needs R², which a checkpoint does not hold. Use error_at_most, or "
                "first give the search its rows with fit_partial(X, y, generations=0)."
            )
        return Library(
            {
                key: Entry(model, r2, is_on_front)
                for key, (model, r2, is_on_front) in self._entries.items()
                if (model.error or 0) <= error_at_most
                and (r2 is None or r2 >= r2_at_least)
                and model.size <= size_at_most
                and expressional_complexity(model.program) <= complexity_at_most
                and needed.issubset(model.inputs)
                and banned.isdisjoint(model.inputs)
                and on_front in (None, is_on_front)
            }
        )

    def best(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Model:
        """The model of least error on these rows, or else on the training rows."""
        if not self:
            raise ValueError("this library is empty, so none is best. Loosen the filter.")
        errors = [model.error or 0 for model in self]
        if _any_given(X, y, sample_weight):
            errors = [score.error for score in self._scores(X, y, sample_weight)]
        if min(errors) == inf:
            raise ValueError("every model is undefined on some row of X. Drop those rows.")
        return min(zip(errors, self), key=lambda pair: (pair[0], pair[1].size))[1]

    def table(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Table:
        """A record for each model. Given rows, it has their `test_error` and `test_r2` too."""
        tests: list[dict[str, float]] = [{}] * len(self)
        if self and _any_given(X, y, sample_weight):
            scores = self._scores(X, y, sample_weight)
            # A model does not hold a loss function, so the name must not promise its units.
            name = "test_rmse" if next(iter(self)).loss == CUSTOM.name else "test_error"
            tests = [{name: error, "test_r2": r2} for error, r2 in scores]
        return Table(
            {
                "id": key,
                "on_front": on_front,
                "size": model.size,
                "complexity": expressional_complexity(model.program),
                "error": model.error,
                "r2": r2,
                **test,
                "model": model,
            }
            for (key, (model, r2, on_front)), test in zip(self._entries.items(), tests)
        )

    def to_frame(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Any:
        """`table` as a pandas frame, indexed by id."""
        frame = self.table(X, y, sample_weight).to_frame()
        return frame.set_index("id") if self else frame

    def report(
        self,
        path: str | PathLike[str],
        X: Any = None,
        y: Any = None,
        *,
        test: tuple[Any, Any] | None = None,
        title: str = "Library of formulas",
    ) -> None:
        """Write a page to browse these models in. See `Regressor.report`."""
        from genomial.reporting.report import Subject, write_report

        subject = Subject(title, self._entries, self.best(), honour="most accurate")
        write_report(path, subject, X, y, test)

    def __getitem__(self, key: int) -> Model:
        if check_count(key, "id", 0) not in self._entries:
            raise KeyError(f"this library has no model with the id {key}. See its `ids`.")
        return self._entries[key].model

    def __iter__(self) -> Iterator[Model]:
        return (entry.model for entry in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, model: object) -> bool:
        return any(model == each for each in self)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def _with_r2(self) -> tuple[tuple[Model, float], ...]:
        """What `of` needs, besides the front, to make this library again."""
        return tuple((model, r2) for model, r2, _ in self._entries.values() if r2 is not None)

    def _scores(self, X: Any, y: Any, sample_weight: Any) -> list[Score]:
        scorer = Scorer(next(iter(self))._rows(X, y, sample_weight))
        return [scorer.score(model.program) for model in self]

    def _inputs(self, given: str | Iterable[str], argument: str) -> set[str]:
        names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        if not self:
            return set()
        return {check_choice(n, f"input in {argument}", next(iter(self)).names) for n in names}


def _any_given(*arguments: object) -> bool:
    return any(each is not None for each in arguments)


def expressional_complexity(program: Program) -> int:
    """The sizes of all its subtrees, added up.

    >>> expressional_complexity(Program("mul add $0 $1 $2", 3))
    11
    """
    return sum(end - node for node, end in enumerate(subtree_ends(program.shape)))
