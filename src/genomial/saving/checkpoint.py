"""A file that a search saves itself to as it goes, and resumes from."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from time import perf_counter

from genomial.models.front import Front
from genomial.running.search import Search, Stored
from genomial.running.standing import Recipe
from genomial.running.stopping import StopReason
from genomial.running.task import Task
from genomial.saving.searches import Arguments, SavedSearch, read_search, write_search

_SECONDS_BETWEEN = 1.0
_PATIENCE = 30  # a piece of work is repeated only after this many times as long as it took
_QUICK = 0.1  # seconds of finishing that may delay a stop
_ARGUMENTS = {
    "held_out": "validation",
    "fingerprint": "loss",
    "demands": "costs, tolerance or monotonic",
}


def resumable(path: Path, task: Task, seed: int | None, islands: int | None) -> Stored | None:
    """What the file holds of a search for this task, if there is a file.

    A seed or a number of islands that the user left open is taken from it.
    """
    if not path.exists():
        return None
    stored = read_search(path).stored
    saved, given = stored.standing.recipe, task.recipe
    given = given if islands else replace(given, islands=saved.islands)
    names = [field.name for field in fields(Recipe)]
    others = [name for name in names if getattr(saved, name) != getattr(given, name)]
    checks = {
        "data": stored.digest != task.data.digest,
        "validation": stored.validation_digest != (task.validation and task.validation.digest),
        "random_state": seed not in (None, stored.standing.seed),
    }
    others += [name for name, differs in checks.items() if differs]
    if others:
        what = ", ".join(dict.fromkeys(_ARGUMENTS.get(name, name) for name in others))
        raise _refusal(path, f"was made with other {what}")
    return stored


def further_of(path: Path, earlier: Search | Stored, task: Task) -> Search | Stored:
    """The search in memory, or the file's if that has already gone on from it with this task."""
    if not path.exists():
        return earlier
    stored = read_search(path).stored
    ours, theirs = earlier.standing, stored.standing
    shared = min(len(ours.history), len(theirs.history))
    if ours.seed == theirs.seed and ours.history[:shared] == theirs.history[:shared]:
        is_same = stored.is_for(earlier.digest, ours.recipe)
        if len(theirs.history) > shared and (
            is_same or stored.is_for(task.data.digest, task.recipe)
        ):
            return stored
        if len(theirs.history) == shared and (is_same or shared):
            return earlier
        if stored.is_for(task.data.digest, task.recipe):  # it had only just taken on the task
            return earlier
    raise _refusal(path, "holds another search")


class Checkpoint:
    """The state is saved often. Its front is finished anew only as often as that is cheap."""

    def __init__(self, path: Path, search: Search, arguments: Arguments) -> None:
        self._path, self._search, self._arguments = path.absolute(), search, arguments
        self._stamp = self._read_stamp()
        self._front: Front | None = None
        self._finishing_seconds = self._next_finish = self._next_save = 0.0

    def update(self) -> None:
        if perf_counter() >= self._next_save:
            self.save("interrupted")

    def save(self, reason: StopReason) -> None:
        search, front = self._search, self._recent_front(reason in ("interrupted", "callback"))
        if self._stamp and self._read_stamp() not in (self._stamp, None):
            raise _refusal(self._path, "was changed by something else during this call")
        start = perf_counter()
        stored = search.stored(front)
        self._stamp = None  # if Ctrl-C comes now, the file may be either of our own
        write_search(self._path, SavedSearch(self._arguments, reason, stored))
        self._stamp = self._read_stamp()
        self._next_save = start + max(_SECONDS_BETWEEN, _PATIENCE * (perf_counter() - start))

    def _recent_front(self, is_hurried: bool) -> Front:
        start = perf_counter()
        is_too_soon = self._finishing_seconds > _QUICK and start < self._next_finish
        if self._front is None or not (is_hurried and is_too_soon):
            self._front = self._search.front()
            self._finishing_seconds = max(self._finishing_seconds, perf_counter() - start)
            self._next_finish = start + _PATIENCE * self._finishing_seconds
        return self._front

    def _read_stamp(self) -> tuple[int, int] | None:
        with suppress(FileNotFoundError):
            return (status := self._path.stat()).st_ino, status.st_mtime_ns
        return None


def _refusal(path: Path, why: str) -> ValueError:
    return ValueError(
        f"checkpoint {path} {why}, so it was left as it is. Choose another path, or delete it. To "
        "go on from it all the same, use genomial.load and then fit_partial."
    )
