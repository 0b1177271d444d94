"""`evenly shard plan` and `size` as whole processes, from the timings' file to the plan's.

The large suites are made up: one run of log-normal times, with about ten tests in a file.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import SAMPLES, Figure, evenly, import_pandas

# Tests, machines, and the most seconds and megabytes.
LARGE = ((10_000, 50, 2, 250), (200_000, 200, 10, 1000))
MODELS = ((), ("--workers", "4", "--setup", "10s"))


def run(data: Path | None) -> Iterator[Figure]:
    sample = SAMPLES / "timings.csv"
    pandas, cost = import_pandas(), evenly("shard", "plan", sample, "-m", "6", repeats=9)
    yield Figure(
        "`shard plan` on the sample",
        f"{cost} ({cost.seconds / pandas.seconds:.1f}x)",
        f"`import pandas` {pandas}",
        "2x, 200 MB",
        cost.seconds <= 2 * pandas.seconds and cost.megabytes < 200,
    )
    yield Figure("`shard size` on the sample", str(evenly("shard", "size", sample)))

    with tempfile.TemporaryDirectory() as folder:
        timings, plan = Path(folder, "timings.csv"), Path(folder, "plan.json")
        for tests, machines, seconds, megabytes in LARGE:
            _write_suite(timings, tests)
            for model in MODELS:
                line = ["shard", "plan", timings, "-m", str(machines), "-o", plan, *model]
                cost = evenly(*line, repeats=3 if seconds < 5 else 1)
                yield Figure(
                    f"`{' '.join(['shard plan', *model])}`, {tests:,} tests on {machines} machines",
                    str(cost),
                    "",
                    f"{seconds} s, {megabytes:,} MB",
                    cost.seconds < seconds and cost.megabytes < megabytes,
                )


def _write_suite(path: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    files = rng.integers(0, count // 10, count)
    tests = [f"tests/area_{f % 50}/test_{f}.py::test_case_{n}" for n, f in enumerate(files)]
    seconds = rng.lognormal(1, 1.2, count).round(3)
    pd.DataFrame({"test": tests, "seconds": seconds}).to_csv(path, index=False)
