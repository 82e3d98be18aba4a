"""The run loop, which serves every strategy. It owns the clock."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import numpy as np

from genomial.running.islands import Horizon, generations
from genomial.running.results import warn_of_unmet_demands
from genomial.running.search import Search
from genomial.running.snapshot import Snapshot
from genomial.running.stopping import Limits, StopReason, StopRules

_WAIT_WITH_CALLBACK = 0.05  # seconds for which workers may keep a callback waiting


@dataclass(frozen=True)
class Call:
    """How one call runs. None of it affects what a generation does.

    Attributes:
        began: By `perf_counter`.
        first: The generations that do not count against the limits.
    """

    limits: Limits
    n_jobs: int
    verbose: bool
    callback: Callable[[Snapshot], object] | None
    began: float
    first: int


def run(search: Search, call: Call, after_each: Callable[[], None] | None) -> StopReason:
    """Whatever interrupts it, the generations done so far stay usable."""
    rules = StopRules(search, call.limits, call.began, call.first)
    if not call.verbose:
        return _step_until_stopped(search, call, rules, [after_each])
    from genomial.running.progress.reporter import Reporter  # it is slow to import

    reporter = Reporter(
        search, call.began, (call.first, rules.last_generation), call.limits.seconds
    )
    news = "stopped (interrupted)"
    try:
        reason = _step_until_stopped(search, call, rules, [after_each, reporter.update])
        choice = "" if reason == "callback" else f" and chose {search.front().chosen}"
        news = f"stopped ({reason}){choice}"
    finally:
        reporter.end(news)
    return reason


def _step_until_stopped(
    search: Search, call: Call, rules: StopRules, after_each: list[Callable[[], None] | None]
) -> StopReason:
    horizon = Horizon(rules.last_generation, call.began + (call.limits.seconds or np.inf))
    if call.callback:
        horizon = horizon._replace(seconds=_WAIT_WITH_CALLBACK)
    with closing(generations(search.standing, search.problem, call.n_jobs, horizon)) as coming:
        while not (reason := rules.reason()):
            search.advance(next(coming))
            for action in filter(None, after_each):
                action()
            if call.callback and _asks_to_stop(call.callback(_snapshot(search, call))):
                return "callback"  # a host is waiting, so finishing is left to the first use
    warn_of_unmet_demands(search.front().chosen, search.problem)
    return reason


def _snapshot(search: Search, call: Call) -> Snapshot:
    standing = search.standing
    seconds = perf_counter() - call.began
    return Snapshot(*standing.history[-1][:4], seconds, partial(search.front, standing))


def _asks_to_stop(answer: object) -> bool:
    """Only True: a callback such as `file.write` returns a count without meaning to."""
    return isinstance(answer, bool | np.bool_) and bool(answer)
