"""Real runners on the wall clock, and how soon `shard pick` answers.

A seeded, made-up suite of sleeping tests with slow set-up in each file runs on four "machines":
processes whose starts are staggered, so that they do not compete for a core. Each is timed as a
whole command, so Evenly's figure includes listing the tests and checking the share. A first run,
split by count, gives Evenly its history and pytest-split its durations; for Playwright that run is
`--shard` itself, fully parallel so that it may split files too. Evenly then plans with default
settings. The prediction leaves out start-up, but is held to the slowest whole command.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks import measure
from benchmarks.measure import EVENLY, SAMPLES, Figure
from scheduler import shard

MACHINES = 4
NODE_MODULES = Path(__file__).parents[1] / "tests/scheduler/shard/runners/node_modules"

Line = Sequence[str | Path]


class File(NamedTuple):
    setup: float
    tests: list[float]


def run(data: Path | None) -> Iterator[Figure]:
    yield from _in_a_folder(_pick)
    with ThreadPoolExecutor() as pool:  # Both sleep nearly all the time.
        for figures in pool.map(_in_a_folder, (_pytest, _playwright)):
            yield from figures


def _in_a_folder(figures: Callable[[Path], Iterator[Figure]]) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        return list(figures(Path(folder)))


def _suite(seconds: float, seed: int = 0) -> list[File]:
    """Ten files of 2 to 14 tests. Set-up is like 10 to 30 s beside tests of about 6 s, scaled."""
    rng = random.Random(seed)
    files = [
        File(rng.uniform(10, 30), [rng.lognormvariate(1.5, 0.8) for _ in range(rng.randint(2, 14))])
        for _ in range(10)
    ]
    scale = seconds / sum(file.setup + sum(file.tests) for file in files)
    return [File(file.setup * scale, [test * scale for test in file.tests]) for file in files]


def _pytest(folder: Path) -> Iterator[Figure]:
    for number, file in enumerate(_suite(seconds=72)):
        lines = [
            "import time, pytest",
            "@pytest.fixture(scope='module', autouse=True)",
            f"def setup(): time.sleep({file.setup})",
            *(f"def test_{at:02}(): time.sleep({test})" for at, test in enumerate(file.tests)),
        ]
        (folder / f"test_{number}.py").write_text("\n".join(lines))
    pytest = [sys.executable, "-m", "pytest", "-p", "pytest_split.plugin"]
    split = [*pytest, f"--splits={MACHINES}"]

    def first_run(i: int) -> Line:
        store = ["--store-durations", f"--durations-path={i}.times", f"--junitxml=results/{i}.xml"]
        return [EVENLY, "shard", "run", f"--shard={i}/{MACHINES}", "--", *pytest, *store]

    _slowest(folder, first_run, stagger=1)
    stored = [json.loads(path.read_text()) for path in folder.glob("*.times")]
    durations = {test: seconds for part in stored for test, seconds in part.items()}
    (folder / ".test_durations").write_text(json.dumps(durations))

    peers = {
        f"pytest-split {name}": _slowest(
            folder,
            lambda i, name=name: [*split, f"--group={i}", f"--splitting-algorithm={name}"],
            stagger=0.5,
        )
        for name in ("duration_based_chunks", "least_duration")
    }
    yield from _against(peers, "pytest", folder, pytest, stagger=1)


def _playwright(folder: Path) -> Iterator[Figure]:
    if not NODE_MODULES.exists():
        yield Figure(
            "Playwright on the wall clock", f"not run: npm install in {NODE_MODULES.parent}"
        )
        return
    (folder / "node_modules").symlink_to(NODE_MODULES)
    for number, file in enumerate(_suite(seconds=160)):
        lines = [
            "const { test } = require('@playwright/test');",
            "const sleep = (s) => () => new Promise((done) => setTimeout(done, s * 1000));",
            f"test.beforeAll(sleep({file.setup}));",
            *(f"test('{at:02}', sleep({test}));" for at, test in enumerate(file.tests)),
        ]
        (folder / f"{number}.spec.js").write_text("\n".join(lines))
    (folder / "playwright.config.js").write_text(
        "module.exports = { fullyParallel: true, workers: 1,"
        " reporter: [['json', { outputFile: `results/${process.env.MACHINE}.json` }]] };"
    )
    playwright = [str(NODE_MODULES / ".bin/playwright"), "test"]
    peer = _slowest(folder, lambda i: [*playwright, f"--shard={i}/{MACHINES}"], stagger=1.5)
    yield from _against({"playwright --shard": peer}, "Playwright", folder, playwright, stagger=3)


def _against(
    peers: dict[str, float], name: str, folder: Path, command: list[str], stagger: float
) -> Iterator[Figure]:
    """Records the first run's reports, plans from them and runs the plan."""
    _call(folder, [EVENLY, "shard", "record", "results", "--into=history.csv"])
    planning = ["history.csv", f"-m{MACHINES}", "-o", "plan.json", "--json", "--", *command]
    predicted = json.loads(_call(folder, [EVENLY, "shard", "plan", *planning]))["makespan"]
    following = [EVENLY, "shard", "run", "--plan=plan.json"]
    took = _slowest(
        folder, lambda i: [*following, f"--shard={i}/{MACHINES}", "--", *command], stagger
    )
    yield Figure(
        f"{name}, slow file set-up: the slowest of {MACHINES} shards",
        f"{took:.1f} s",
        "; ".join(f"{peer} {seconds:.1f} s" for peer, seconds in peers.items()),
        "ahead",
        took < min(peers.values()),
    )
    error = abs(predicted - took) / took
    yield Figure(
        f"{name}: the prediction", f"{predicted:.1f} s, {error:.0%} off", "", "10%", error <= 0.1
    )


def _slowest(folder: Path, line: Callable[[int], Line], stagger: float) -> float:
    def machine(number: int) -> float:
        time.sleep((number - 1) * stagger)
        return measure.timed(lambda: _call(folder, line(number), MACHINE=str(number)))[1]

    with ThreadPoolExecutor(MACHINES) as pool:
        return max(pool.map(machine, range(1, MACHINES + 1)))


def _call(folder: Path, line: Line, **variables: str) -> bytes:
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **variables}
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, check=True).stdout


def _pick(folder: Path) -> Iterator[Figure]:
    plan, tests = folder / "plan.json", folder / "tests.txt"
    pandas = measure.import_pandas()
    many = [f"tests/test_{number // 20}.py::test_{number}" for number in range(10_000)]
    for planned in (shard.plan(SAMPLES / "timings.csv", 6), shard.plan(None, 50, tests=many)):
        saved = planned.saved()
        rows = saved.rows
        plan.write_text(saved.to_json())
        tests.write_text("\n".join(row.test for row in rows))
        cost = measure.evenly("shard", "pick", plan, "1", "--tests", tests, repeats=9)
        yield Figure(
            f"shard pick on a JSON plan of {len(rows):,} tests",
            str(cost),
            f"import pandas {pandas.seconds:.2f} s",
            "half",
            cost.seconds <= pandas.seconds / 2,
        )
