"""What modelling workers and set-up gains. Excess is the makespan over Evenly's lower bound.

Every split is timed by the simulation in this file, not by Evenly's. LPT is written out here too,
and pytest-split is the installed one. Evenly has its default settings.

Workers: 4 on each machine. Where the runner fixes the order, they take tests in name order. Where
the order can be set, they take Evenly's in the plan's order and LPT's longest first; pytest-split
sets no order. The suites in `suites/` go on 2, 4 and 8 machines, and 12 made-up ones on those by
turns.
Set-up: 30 made-up suites of 8 to 60 files, whose sizes and times are log-normal, with 10, 20 or
30 s for each file, on 4 to 24 machines. The peer's figure is the best of the peers on each suite.
"""

import tempfile
from collections import defaultdict, namedtuple
from collections.abc import Iterable, Iterator
from itertools import cycle, product
from pathlib import Path

import numpy as np
import pandas as pd
from pytest_split.algorithms import Algorithms

from benchmarks.measure import Figure
from scheduler import shard

Seconds = dict[str, float]
Shares = Iterable[Iterable[str]]
Item = namedtuple("Item", "nodeid")


def run(data: Path | None) -> Iterator[Figure]:
    counts = (2, 4, 8)
    for reorderable in (False, True):
        if data:
            suites = map(_read, sorted((data / "suites").glob("*.csv")))
            yield _workers("real", product(suites, counts), reorderable)
        yield _workers("made-up", zip(map(_made_up, range(12)), cycle(counts)), reorderable)
    yield _setup(
        zip(map(_made_up, range(100, 130)), cycle((4, 8, 12, 16, 24)), cycle((10, 20, 30)))
    )


def _workers(kind: str, cases: Iterable[tuple[Seconds, int]], reorderable: bool) -> Figure:
    excesses = [_excesses(*case, 0, 4, reorderable)[:4] for case in cases]
    evenly, lpt, least, chunks = np.mean(excesses, axis=0)
    order = "the order can be set" if reorderable else "the runner fixes the order"
    return Figure(
        f"Excess with 4 workers a machine, {kind} suites, where {order}",
        f"{evenly:.2%}",
        f"LPT {lpt:.2%}, pytest-split {least:.1%} (least_duration) and {chunks:.1%} (chunks)",
        "no more than LPT's" if reorderable else "a tenth of LPT's",
        bool(evenly <= (lpt if reorderable else lpt / 10)),
    )


def _setup(cases: Iterable[tuple[Seconds, int, int]]) -> Figure:
    excesses = np.array([_excesses(*case, 1) for case in cases])
    evenly, peers = excesses[:, 0].mean(), excesses[:, 1:].min(axis=1).mean()
    return Figure(
        "Excess with 10 to 30 s of set-up a file",
        f"{evenly:.2%}",
        f"the best of LPT by test, LPT by file and pytest-split's two {peers:.1%}",
        "an eighth",
        bool(evenly <= peers / 8),
    )


def _excesses(
    seconds: Seconds, machines: int, setup: float, workers: int, reorderable: bool = False
) -> list[float]:
    """Of Evenly, LPT by test, pytest-split's least_duration and chunks, and LPT by file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "timings.csv")
        pd.Series(seconds, name="seconds").to_csv(path, index_label="test")
        runner = "pytest" if reorderable else None
        plan = shard.plan(path, machines, setup=setup, workers=workers, runner=runner)
    files = defaultdict(list)
    for test in sorted(seconds):
        files[_file(test)].append(test)
    splits = [
        plan.timeline.groupby("machine")["test"].agg(list),
        _lpt([[test] for test in sorted(seconds)], seconds, machines, 0),
        _pytest_split("least_duration", seconds, machines),
        _pytest_split("duration_based_chunks", seconds, machines),
        _lpt(list(files.values()), seconds, machines, setup),
    ]
    if not reorderable:
        splits = [map(sorted, split) for split in splits]
    times = [max(_time(share, seconds, setup, workers) for share in split) for split in splits]
    return [time / plan.bound.seconds - 1 for time in times]


def _time(share: Iterable[str], seconds: Seconds, setup: float, workers: int) -> float:
    free_at, opened = [0.0] * workers, set()
    for test in share:
        worker = free_at.index(min(free_at))
        free_at[worker] += setup * ((worker, _file(test)) not in opened) + seconds[test]
        opened.add((worker, _file(test)))
    return max(free_at)


def _lpt(jobs: list[list[str]], seconds: Seconds, machines: int, setup: float) -> Shares:
    loads, shares = [0.0] * machines, defaultdict(list)
    for job in sorted(jobs, key=lambda job: -sum(map(seconds.__getitem__, job))):
        machine = loads.index(min(loads))
        loads[machine] += setup + sum(map(seconds.__getitem__, job))
        shares[machine] += job
    return shares.values()


def _pytest_split(algorithm: str, seconds: Seconds, machines: int) -> Shares:
    groups = Algorithms[algorithm].value(machines, list(map(Item, sorted(seconds))), seconds)
    return [[item.nodeid for item in group.selected] for group in groups]


def _file(test: str) -> str:
    return test.partition("::")[0]


def _read(path: Path) -> Seconds:
    return dict(pd.read_csv(path, keep_default_na=False)[["test", "seconds"]].to_numpy().tolist())


def _made_up(seed: int) -> Seconds:
    rng, seconds = np.random.default_rng(seed), {}
    for file in range(rng.integers(8, 61)):
        usual, tests = rng.lognormal(np.log(6), 0.7), max(1, int(rng.lognormal(np.log(7), 0.9)))
        for test in range(tests):
            seconds[f"test_{file:02}.py::test_{test:03}"] = round(usual * rng.lognormal(0, 0.7), 3)
    return seconds
