"""Time and memory to write each format, and how the time grows with the rows.

The schedule is a year of five daily rotations with two roles, taken in turn by 60 people (3,640
slots); the plan has 10,000 tests of log-normal length, with set-up, on 16 machines of 4 workers.
Both are made beforehand. Each figure is for a whole process that loads the result, builds its
report and writes one format, imports included. Growth compares the processor time of building
and writing once, for ten years or 100,000 tests, with the best of three at the usual size.
"""

import contextlib
import io
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import reports
from benchmarks.measure import Figure, command
from scheduler import oncall, shard

FORMS = (*reports.FORMATS, "terminal")


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _figures("a year for 60 people", "oncall", _schedule, folder)
        yield from _figures("10,000 tests", "shard", lambda scale: _plan(scale, folder), folder)


def _figures(work: str, job: str, make: Callable[[int], Any], folder: Path) -> Iterator[Figure]:
    usual, tenfold = make(1), make(10)
    saved = folder / "result.pickle"
    saved.write_bytes(pickle.dumps((job, usual)))
    for form in FORMS:
        cost = command(sys.executable, "-m", __name__, saved, form)
        met = cost.seconds < 2 and cost.megabytes < 300
        yield Figure(f"{work}: {form}", str(cost), target="under 2 s and 300 MB", met=met)
    growth = {}
    for form in FORMS:
        best = min(_seconds(job, usual, form, folder) for _ in range(3))
        growth[form] = _seconds(job, tenfold, form, folder) / best
    ratios = ", ".join(f"{form} {ratio:.1f}x" for form, ratio in growth.items())
    yield Figure(f"ten times {work}", ratios, target="at most 12x", met=max(growth.values()) <= 12)


def _schedule(scale: int) -> Any:
    names = [f"Person {number}" for number in range(60)]
    daily = {"roles": ["primary", "secondary"], "shifts": [{"name": "day", "start": "09:00"}]}
    team = oncall.parse_team(
        {
            "timezone": "Europe/London",
            "holidays": "GB-ENG",
            "start": "2027-01-04",
            "weeks": 52 * scale,
            "people": names,
            "rotations": [{"name": f"service {number}", **daily} for number in range(5)],
        }
    )
    # The shift by one in each round moves everyone through every rotation and role.
    turns = (names[(slot + slot // 60) % 60] for slot in range(len(team.slots)))
    return oncall.check(team, oncall.Schedule.of(team.slots, turns))


def _plan(scale: int, folder: Path) -> Any:
    count = 10_000 * scale
    tests = [f"tests/test_part_{number // 20}.py::test_case_{number}" for number in range(count)]
    seconds = np.random.default_rng(0).lognormal(0, 1.2, count).round(3)
    pd.DataFrame({"test": tests, "seconds": seconds}).to_csv(folder / "timings.csv", index=False)
    return shard.plan(folder / "timings.csv", 16, workers=4, setup=2)


def _seconds(job: str, result: Any, form: str, folder: Path) -> float:
    start = time.process_time()
    _write(job, result, form, folder)
    return time.process_time() - start


def _write(job: str, result: Any, form: str, folder: Path) -> None:
    report = (oncall if job == "oncall" else shard).report(result)
    if form in reports.FORMATS:
        reports.write(report, folder / f"report{form}")
    else:
        with contextlib.redirect_stdout(io.StringIO()):
            reports.show(report)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    _write(*pickle.loads(path.read_bytes()), form=sys.argv[2], folder=path.parent)
