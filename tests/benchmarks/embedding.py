"""Cancelling, workers, kills while checkpointing, and memory over a long run.

python -m tests.benchmarks.embedding
"""

import multiprocessing
import os
import signal
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

import genomial as gm
from genomial.saving import checkpoint
from tests.support import LIGHT, rough_table

from .publishing import command_line, markdown_table, show


def stopping(options):
    rows = []
    for count, settings in ((1000, {}), (options.rows, {}), (1000, {"islands": 2, "n_jobs": 2})):
        X, y = rough_table(count)
        gm.Regressor(generations=1, **settings).fit(X[:99], y[:99])  # start the workers
        times = []
        search = gm.Regressor(generations=options.generations, random_state=0, **settings)
        search.set_params(callback=lambda now, times=times: times.append(now.seconds)).fit(X, y)
        delays = [_ctrl_c_delay(search, X, y, times[0] + wait) for wait in (0.1, 0.3, 0.5)]
        figures = times[0], np.diff(times).max(), max(delays)
        rows.append([f"{count:,}", settings.get("n_jobs", 1), *(f"{s:.2f} s" for s in figures)])
    header = ["rows", "workers", "first callback", "longest gap after it", "Ctrl-C"]
    return markdown_table(header, rows)


def _ctrl_c_delay(search, X, y, wait):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    start = perf_counter()
    Timer(wait, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        search.set_params(generations=10**6, callback=None).fit(X, y)
    except KeyboardInterrupt:
        return perf_counter() - start - wait


def workers(options):
    X, y = rough_table(2000)
    rates = []
    for count in (1, 2):
        settings = {"islands": count, "n_jobs": count}
        gm.Regressor(generations=1, **settings).fit(X, y)
        start = perf_counter()
        for seed in range(3):
            gm.Regressor(generations=options.generations, random_state=seed, **settings).fit(X, y)
        rates.append(3 * count * options.generations / (perf_counter() - start))
    return (
        f"One island runs {rates[0]:.1f} generations a second, and two on two cores run "
        f"{rates[1]:.1f}: {rates[1] / rates[0]:.2f} times as many."
    )


def kills(options):
    X, y = rough_table(60)
    settings = {"generations": 10, "strategy": LIGHT, "max_size": 15, "random_state": 0}
    whole, resumed, rng = gm.Regressor(**settings).fit(X, y), 0, np.random.default_rng(0)

    def run_and_save_always(path):
        checkpoint._SECONDS_BETWEEN = checkpoint._PATIENCE = 0
        gm.Regressor(**settings, checkpoint=path).fit(X, y)

    with TemporaryDirectory() as folder:
        start = perf_counter()
        gm.Regressor(**settings).fit(X, y)
        length, early = perf_counter() - start, 0
        for number in range(options.kills):
            path = Path(folder, f"{number}.json")
            fork = multiprocessing.get_context("fork")
            (process := fork.Process(target=run_and_save_always, args=[path])).start()
            while not path.exists():
                time.sleep(0.001)
            time.sleep(rng.uniform(0, length))
            process.kill()
            process.join()
            loaded = gm.load(path)
            early += loaded.stop_reason_ == "interrupted"
            again = gm.Regressor(**settings, checkpoint=path).fit(X, y)
            resumed += np.isfinite(loaded.predict(X)).all() and again.front_ == whole.front_
    return (
        f"Of {options.kills} runs, {early} were killed before their end. {resumed} checkpoints "
        "loaded, predicted, and resumed to the front of an unbroken run."
    )


def memory(options):
    sizes = []

    def note(snapshot):
        if snapshot.seconds >= (len(sizes) + 1) * options.seconds / 5.1:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            megabytes = pages * os.sysconf("SC_PAGESIZE") / 1e6
            sizes.append([f"{snapshot.seconds:.0f}", snapshot.generation, f"{megabytes:.0f} MB"])

    gm.Regressor(time_limit=options.seconds, callback=note, random_state=0).fit(*rough_table(5000))
    return markdown_table(["seconds", "generation", "resident memory"], sizes)


def main():
    parts = {part.__name__: part for part in (kills, memory, workers, stopping)}
    parser = command_line(__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=parts)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=600)
    options = parser.parse_args()
    with threadpool_limits(1):
        for name in options.parts:
            show(f"embedding-{name}", parts[name](options), options)


if __name__ == "__main__":
    main()
