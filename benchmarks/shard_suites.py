"""Every suite in `suites/` on every number of machines from 2 to 32.

Each plan must hold each test once, end no later than an LPT written out here, and be the same bytes
when the suite's rows are shuffled. Machine times are added up here from the suite's own rows.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.measure import Figure
from scheduler import shard

MACHINES = range(2, 33)


class Trial(NamedTuple):
    once: bool
    no_worse: bool
    same_bytes: bool
    excess: float
    lpt_excess: float
    optimal: bool


def run(data: Path | None) -> Iterator[Figure]:
    if not data:
        return
    paths = sorted((data / "suites").glob("*.csv"))
    trials = pd.DataFrame([trial for path in paths for trial in _trials(path)])
    for column, work in [
        ("once", "hold each test once"),
        ("no_worse", "end no later than LPT"),
        ("same_bytes", "are the same bytes with the rows shuffled"),
    ]:
        passed = trials[column]
        count = f"{passed.sum()} of {len(passed)}"
        yield Figure(f"Plans of real suites that {work}", count, "", "all", bool(passed.all()))
    yield Figure(
        "Mean excess over the bound on plain sums, where there is little to gain",
        f"{trials['excess'].mean():.4%}; {trials['optimal'].sum()} proven optimal",
        f"LPT {trials['lpt_excess'].mean():.4%}",
    )


def _trials(path: Path) -> Iterator[Trial]:
    rows = pd.read_csv(path, keep_default_na=False)
    ms = (rows.set_index("test")["seconds"] * 1000).round()
    with tempfile.TemporaryDirectory() as folder:
        rows.sample(frac=1, random_state=0).to_csv(Path(folder, path.name), index=False)
        timings, shuffled = shard.read_timings(path), shard.read_timings(folder)
    for machines in MACHINES:
        plan = shard.plan(timings, machines)
        machine = plan.timeline.set_index("test")["machine"]
        makespan, lpt = ms.groupby(machine).sum().max(), _lpt(ms, machines)
        yield Trial(
            sorted(machine.index) == sorted(ms.index),
            makespan <= lpt,
            plan.saved().to_json() == shard.plan(shuffled, machines).saved().to_json(),
            makespan / 1000 / plan.bound.seconds - 1,
            lpt / 1000 / plan.bound.seconds - 1,
            plan.optimal,
        )


def _lpt(durations: "pd.Series[float]", machines: int) -> float:
    loads = np.zeros(machines)
    for duration in sorted(durations, reverse=True):
        loads[loads.argmin()] += duration
    return float(loads.max())
