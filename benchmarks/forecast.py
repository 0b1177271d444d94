"""How often the next run ends by the forecast's 90th percentile, on generated histories.

Each history has 10 to 30 nightly runs of 60 to 400 tests on 3 to 12 machines. A test's time is
log-normal, with 5 to 20% noise, and one in 500 is a time-out. Each past run was split by LPT on the
run before. Every machine of every run has a new speed, log-normal with the given spread. The plan
is then run 1,000 times in the simulation here.

*Too wide* is the forecast's 90th percentile over the true one, less 1. The seeds here were not used
while the forecast was being written.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measure import Figure
from scheduler import shard

SEEDS = range(7000, 7060)
NEXT_RUNS = 1000


def run(data: Path | None) -> Iterator[Figure]:
    for (spread, day), named in product([(0.15, 0), (0, 0), (0, 0.1)], (True, False)):
        held, wide = np.mean([trial(seed, spread, day, named) for seed in SEEDS], axis=0)
        machines = f"machines {spread:.0%} apart" if spread else "machines alike"
        days = f", days {day:.0%} apart" if day else ""
        yield _figure(f"The 90th percentile, {machines}{days}", named, held, wide, spread)
    held, wide = np.mean([trial(seed, 0.15, 0, False, risk=0.9) for seed in SEEDS], axis=0)
    yield _figure("The wall clock with --risk 0.9, machines 15% apart", False, held, wide, 0.15)


def _figure(work: str, named: bool, held: float, wide: float, spread: float) -> Figure:
    return Figure(
        f"{work}; the history {'names' if named else 'does not name'} them",
        f"holds in {held:.0%} of runs; {wide:+.1%} too wide",
        target="85 to 95%" if spread else "under 5% too wide",
        met=bool(0.85 <= held <= 0.95 if spread else wide < 0.05),
    )


def trial(
    seed: int, spread: float, day: float, named: bool, risk: float | None = None
) -> tuple[float, float]:
    """The fraction of next runs that end in time, and how much too wide the forecast is."""
    rng = np.random.default_rng(seed)
    runs, count, machines = rng.integers([10, 60, 3], [31, 401, 13]).tolist()
    tests = [f"test_{number // 6:02}.py::test_{number:03}" for number in range(count)]
    usual, noise = rng.lognormal(2, 0.8, count), rng.uniform(0.05, 0.2)

    def times(split: np.ndarray) -> np.ndarray:
        own = usual * rng.lognormal(0, noise, count)
        own[rng.random(count) < 0.002] += 60
        return own * rng.lognormal(0, spread, machines)[split] * rng.lognormal(0, day)

    past, seconds = [], usual
    for number, date in enumerate(pd.date_range("2027-01-01", periods=runs)):
        split = _lpt(seconds, machines)
        seconds = times(split).round(3)
        columns = {"run": number, "date": date, "test": tests, "seconds": seconds}
        past.append(pd.DataFrame(columns | {"machine": split.astype(str) if named else ""}))

    plan = shard.plan(_timings(pd.concat(past, ignore_index=True)), machines, quick=True, risk=risk)
    split = plan.timeline.set_index("test")["machine"][tests].to_numpy() - 1
    ends = np.array([np.bincount(split, times(split)).max() for _ in range(NEXT_RUNS)])
    promised = plan.wall_clock if risk else plan.forecast.p90
    return np.mean(ends <= promised), promised / np.quantile(ends, 0.9) - 1


def _timings(history: pd.DataFrame) -> shard.Timings:
    with TemporaryDirectory() as folder:
        history.drop(columns="machine").to_csv(path := Path(folder, "history.csv"), index=False)
        rows = shard.read_timings(path).observations
    machines = history.astype({"run": str})[["run", "test", "machine"]]
    return shard.Timings(rows.drop(columns="machine").merge(machines))


def _lpt(seconds: np.ndarray, machines: int) -> np.ndarray:
    loads, split = np.zeros(machines), np.zeros(len(seconds), dtype=int)
    for test in np.argsort(-seconds):
        split[test] = loads.argmin()
        loads[split[test]] += seconds[test]
    return split
