"""How a plan made from the past does on the run that comes next.

Evenly plans with default settings from all the earlier runs. Its peers see the last run, as they
do in practice, and give a new test the mean time: LPT, written out here, and the installed
pytest-split with its default algorithm. Each split is scored on the next run's times, as its excess
over that run's lower bound (the mean load or the longest test).

Real histories: the last 12 runs of each file in `histories/`, on 4, 8 and 16 machines by turns.
Generated: 30 nightly histories of 20 runs of 150 tests, on 4, 8 and 16 machines by turns. A time is
the test's own, log-normal around 20 s, with 15% noise; 1% of them are a time-out at 10 minutes, and
no status says so. The run that is scored has no time-out.
"""

import tempfile
import warnings
from collections import namedtuple
from collections.abc import Iterator, Mapping
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from pytest_split.algorithms import Algorithms

from benchmarks.measure import Figure
from scheduler import shard
from scheduler.errors import InputWarning

MACHINES = (4, 8, 16)
Item = namedtuple("Item", "nodeid")


def run(data: Path | None) -> Iterator[Figure]:
    if data:
        histories = sorted((data / "histories").glob("*.csv"))
        evenly, lpt, split = np.mean([score for path in histories for score in _real(path)], axis=0)
        yield Figure(
            "Excess on the next run of a real history",
            f"{evenly:.1%}",
            f"LPT on the last run {lpt:.1%}, pytest-split {split:.1%}",
            "within 1.5 points of LPT, under half of pytest-split",
            bool(evenly <= lpt + 0.015 and evenly < split / 2),
        )
    nightly = [_nightly(seed, machines) for seed, machines in zip(range(30), cycle(MACHINES))]
    evenly, lpt, split = np.mean(nightly, axis=0)
    yield Figure(
        "Excess on the next run of a nightly history with noise and time-outs",
        f"{evenly:.1%}",
        f"LPT on the last run {lpt:.1%}, pytest-split {split:.1%}",
        "a third less than LPT",
        bool(evenly <= lpt * 2 / 3),
    )


def _real(path: Path) -> Iterator[list[float]]:
    history = pd.read_csv(path, dtype={"run": str})
    runs = history.sort_values(["date", "run"])["run"].unique().tolist()
    for now, machines in zip(range(len(runs))[1:][-12:], cycle(MACHINES)):
        past = history[history["run"].isin(runs[:now])]
        last, coming = (_times(history[history["run"] == run]) for run in runs[now - 1 : now + 1])
        yield _excesses(past, last, coming, machines)


def _nightly(seed: int, machines: int) -> list[float]:
    rng = np.random.default_rng(seed)
    tests = [f"test_{number // 6:02}.py::test_{number}" for number in range(150)]
    times = rng.lognormal(3, 0.8, len(tests)) * rng.lognormal(0, 0.15, (21, len(tests)))
    times[:-1][rng.random(times[:-1].shape) < 0.01] = 600
    runs = [
        pd.DataFrame({"run": run, "date": date, "test": tests, "seconds": times[run].round(3)})
        for run, date in enumerate(pd.date_range("2027-01-01", periods=21))
    ]
    return _excesses(pd.concat(runs[:-1]), _times(runs[-2]), _times(runs[-1]), machines)


def _times(run: pd.DataFrame) -> dict[str, float]:
    """The peers are spared the run that spells its paths with a leading slash."""
    return run["seconds"].groupby(run["test"].str.lstrip("/")).mean().to_dict()


def _excesses(
    past: pd.DataFrame, last: dict[str, float], coming: Mapping[str, float], machines: int
) -> list[float]:
    tests = sorted(coming)
    bound = max(sum(coming.values()) / machines, *coming.values())
    splits = (
        _evenly(past, tests, machines),
        _lpt(last, tests, machines),
        _pytest_split(last, tests, machines),
    )
    return [max(sum(map(coming.get, share)) for share in split) / bound - 1 for split in splits]


def _evenly(past: pd.DataFrame, tests: list[str], machines: int) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        past.to_csv(history := Path(folder, "history.csv"), index=False)
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            plan = shard.plan(history, machines, tests=tests)
    return plan.timeline.groupby("machine")["test"].agg(list).tolist()


def _lpt(last: Mapping[str, float], tests: list[str], machines: int) -> list[list[str]]:
    mean = np.mean([last[test] for test in tests if test in last] or [1])
    loads, shares = np.zeros(machines), [[] for _ in range(machines)]
    for test in sorted(tests, key=lambda test: -last.get(test, mean)):
        machine = loads.argmin()
        loads[machine] += last.get(test, mean)
        shares[machine].append(test)
    return shares


def _pytest_split(last: dict[str, float], tests: list[str], machines: int) -> list[list[str]]:
    groups = Algorithms.duration_based_chunks.value(machines, list(map(Item, tests)), last)
    return [[item.nodeid for item in group.selected] for group in groups]
