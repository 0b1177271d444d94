"""How fast timings are read, and turned into estimates.

The files are generated. Each reading is a process of its own that imports Evenly and calls
`read_timings`, so its time and memory include Python's start. The peer is the least that could be
done with the same bytes: `pandas.read_csv`, or `ElementTree.parse` on each file, with no checks.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Figure, command, evenly, timed
from scheduler import shard

READ = "import sys; from scheduler import shard; shard.read_timings(sys.argv[1])"
READ_CSV = "import sys, pandas; pandas.read_csv(sys.argv[1])"
PARSE_XML = (
    "import sys, pathlib, xml.etree.ElementTree as xml\n"
    "for path in pathlib.Path(sys.argv[1]).iterdir(): xml.parse(path)"
)


def run(data: Path | None) -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as name:
        history, reports, wide = (Path(name, part) for part in ("history.csv", "junit", "wide.csv"))
        _history(rng, runs=30, tests=20_000).to_csv(history, index=False)
        _history(rng, runs=1, tests=200_000).to_csv(wide, index=False)
        _write_reports(rng, reports)
        yield _reading("Read a history of 30 runs of 20,000 tests", history, "read_csv", READ_CSV)
        yield _reading("Read 2,000 JUnit files of 25 tests", reports, "ElementTree", PARSE_XML)

        timings = shard.read_timings(wide)
        suite = timings.suite()
        _, seconds = timed(lambda: shard.estimate(timings, suite))
        yield Figure("Estimate 200,000 tests", f"{seconds:.2f} s")
        cost = evenly("shard", "record", reports, "--into", history, "--run", "31", repeats=1)
        yield Figure("Record those JUnit files into that history, the whole command", str(cost))


def _reading(work: str, path: Path, peer: str, peers_code: str) -> Figure:
    ours, theirs = (command(sys.executable, "-c", code, path) for code in (READ, peers_code))
    return Figure(work, str(ours), f"{peer} alone {theirs}", "under 3 s", ours.seconds < 3)


def _history(rng: np.random.Generator, runs: int, tests: int) -> pd.DataFrame:
    ids = [f"tests/area_{n // 500}/test_part_{n // 20}.py::test_case_{n}" for n in range(tests)]
    times = rng.lognormal(0, 1.5, tests) * rng.lognormal(0, 0.15, (runs, tests))
    return pd.concat(
        pd.DataFrame({"run": run, "date": date, "test": ids, "seconds": times[run].round(3)})
        for run, date in enumerate(pd.date_range("2027-01-01", periods=runs))
    )


def _write_reports(rng: np.random.Generator, folder: Path) -> None:
    folder.mkdir()
    for number, times in enumerate(rng.lognormal(-1, 1, (2000, 25))):
        name = f"com.example.shop.Part{number}Test"
        cases = "\n".join(
            f'<testcase classname="{name}" name="case{case}" time="{time:.3f}"/>'
            for case, time in enumerate(times)
        )
        suite = f'<testsuite name="{name}" time="{times.sum() + 1:.3f}">\n{cases}\n</testsuite>'
        (folder / f"TEST-{name}.xml").write_text(suite)
