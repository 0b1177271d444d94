"""Real runners on the wall clock, with a real Redis: stealing, and what the queue itself costs.

Stealing: made-up sleeping tests run on four "machines", which are processes on this computer. Each
estimate is off by a log-normal 30%, and every sleep on machine 1 is three times as long. The best
possible is the time in which the machines could share the sleeps if those were divisible, plus what
the runner takes with no sleeps on four machines at once. A run's time is from the first start to
the last exit, and Evenly's includes planning.

Cost: 10,000 tests of 10 ms on two machines, through a proxy that delays each direction by 25 ms.
The peer is the same command with no queue. With planning, the queue has one earlier run.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import EVENLY, Figure, timed
from benchmarks.pipeline import NODE_MODULES
from benchmarks.servers import delayed, redis_server

MACHINES, SECONDS = 4, 200
SLOWNESS = (3, 1, 1, 1)
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "pytest_split.plugin"]
SLEEP_JS = (
    "const sleep = (s) => () => new Promise((r) => setTimeout(r, s * 1e3 * process.env.SLOW));"
)

Line = Sequence[str | Path]


class Runner(NamedTuple):
    name: str
    command: list[str]
    file: str
    header: str
    test: str
    id: str
    own_shards: Callable[[int], list[str]]
    tolerance: float


RUNNERS = (
    Runner(
        "pytest",
        PYTEST,
        "test_{:02}.py",
        "import os, time",
        "def test_{at}(): time.sleep({seconds} * int(os.environ['SLOW']))",
        "{file}::test_{at}",
        lambda i: [f"--splits={MACHINES}", f"--group={i}", "--splitting-algorithm=least_duration"],
        0.05,
    ),
    Runner(
        "Playwright",
        [str(NODE_MODULES / ".bin/playwright"), "test", "--workers=1", "--fully-parallel"],
        "{:02}.spec.js",
        f"const {{ test }} = require('@playwright/test'); {SLEEP_JS}",
        "test('{at}', sleep({seconds}));",
        "{file}::{at}",
        lambda i: [f"--shard={i}/{MACHINES}"],
        0.15,
    ),
    Runner(
        "Vitest",
        [str(NODE_MODULES / ".bin/vitest"), "run", "--maxWorkers=1", "--testTimeout=60000"],
        "{:02}.test.js",
        f"import {{ test }} from 'vitest'; {SLEEP_JS}",
        "test('{at}', sleep({seconds}));",
        "{file}::{at}",
        lambda i: [f"--shard={i}/{MACHINES}"],
        0.15,
    ),
)


def run(data: Path | None) -> Iterator[Figure]:
    with redis_server() as port, tempfile.TemporaryDirectory() as name:
        folder, url = Path(name), f"redis://127.0.0.1:{port}"
        # The runners' turns overlap only while the peers sleep, which they do for minutes.
        with ThreadPoolExecutor() as pool:
            turn = threading.Lock()
            yield from pool.map(lambda runner: _stealing(runner, folder, url, turn), RUNNERS)
        with delayed(port, 0.025) as far:
            yield from _cost(folder / "cost", f"redis://127.0.0.1:{far}")


def _stealing(runner: Runner, parent: Path, url: str, turn: threading.Lock) -> Figure:
    folder, rng = parent / runner.name, random.Random(0)
    files = [[rng.lognormvariate(0, 0.6) for _ in range(rng.randint(1, 6))] for _ in range(40)]
    scale = SECONDS / sum(map(sum, files))
    real = _write(runner, folder, [[scale * test for test in file] for file in files])
    estimates = {test: time * rng.lognormvariate(0, 0.3) for test, time in real.items()}
    (folder / ".test_durations").write_text(json.dumps(estimates))
    (folder / "node_modules").symlink_to(NODE_MODULES)

    numbers = range(1, MACHINES + 1)
    own_shards = [runner.command + runner.own_shards(i) for i in numbers]
    evenly = [EVENLY, "shard", "run", ".test_durations", f"--queue={url}", "--run=1"]
    lines = [[*evenly, f"--suite={runner.name}", f"--shard={i}/{MACHINES}"] for i in numbers]
    with turn:
        overhead = min(_wall_clock(folder, own_shards, [0] * MACHINES) for _ in range(2))
        took = _wall_clock(folder, [[*line, "--", *runner.command] for line in lines], SLOWNESS)
    peer = _wall_clock(folder, own_shards, SLOWNESS)
    best = overhead + SECONDS / sum(1 / slowness for slowness in SLOWNESS)
    return Figure(
        f"{runner.name}, one machine three times slower: the best possible is {best:.1f} s",
        f"{took:.1f} s, {took / best - 1:+.1%}",
        f"{'pytest-split' if runner.name == 'pytest' else '--shard'} {peer:.1f} s",
        f"within {runner.tolerance:.0%}",
        took <= best * (1 + runner.tolerance),
    )


def _cost(folder: Path, url: str) -> Iterator[Figure]:
    times = _write(RUNNERS[0], folder, [[0.01] * 100] * 100)
    (folder / ".test_durations").write_text(json.dumps(times))
    planning = [EVENLY, "shard", "plan", ".test_durations", "-m2", "-o", "plan.json"]
    _wall_clock(folder, [[*planning, "--", *PYTEST]])

    def both(*options: str) -> float:
        lines = [[EVENLY, "shard", "run", f"--shard={i}/2", *options] for i in (1, 2)]
        return _wall_clock(folder, [[*line, "--", *PYTEST] for line in lines], (1, 1))

    for name, source in (("a plan file", "--plan=plan.json"), ("planning", ".test_durations")):
        fixed, queued = both(source), both(source, f"--queue={url}", f"--run={name}")
        yield Figure(
            f"10,000 tests of 10 ms, 50 ms to the store and back, with {name}",
            f"{queued:.1f} s, {queued / fixed - 1:+.1%}",
            f"with no queue {fixed:.1f} s",
            "under 3% more",
            queued < 1.03 * fixed,
        )


def _write(runner: Runner, folder: Path, files: list[list[float]]) -> dict[str, float]:
    """Writes tests that sleep for these times, and returns each id's time."""
    folder.mkdir()
    times = {}
    for number, tests in enumerate(files):
        file = runner.file.format(number)
        lines = [runner.test.format(at=at, seconds=seconds) for at, seconds in enumerate(tests)]
        (folder / file).write_text("\n".join([runner.header, *lines]))
        times |= {runner.id.format(file=file, at=at): seconds for at, seconds in enumerate(tests)}
    return times


def _wall_clock(folder: Path, lines: Sequence[Line], slowness: Sequence[int] = (1,)) -> float:
    def machine(line: Line, slow: int) -> None:
        variables = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "SLOW": str(slow)}
        done = subprocess.run(line, cwd=folder, env=variables, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{line} failed:\n{done.stdout}{done.stderr}")

    with ThreadPoolExecutor(len(lines)) as pool:
        return timed(lambda: list(pool.map(machine, lines, slowness)))[1]
