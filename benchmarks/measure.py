"""What every benchmark uses: a figure to report, and the timing of calls and commands."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

EVENLY = Path(sys.executable).with_name("evenly")
SAMPLES = Path(__file__).parent.parent / "data"


@dataclass(frozen=True)
class Figure:
    """One row of the results. `met` is None where there is no target."""

    work: str
    evenly: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def timed(call: Callable[[], T]) -> tuple[T, float]:
    """The call's result and its seconds on the wall clock."""
    start = time.perf_counter()
    result = call()
    return result, time.perf_counter() - start


def command(*args: str | Path, repeats: int = 3) -> Cost:
    """The median time and the peak memory of a whole process, which must succeed."""
    with tempfile.NamedTemporaryFile("r") as peaks:
        # GNU time, since a child forked from here would count this process's memory as its own.
        line = ["/usr/bin/time", "--format=%M", "--append", "--output", peaks.name, *args]
        seconds = [timed(lambda: _run(line))[1] for _ in range(repeats)]
        return Cost(statistics.median(seconds), max(map(int, peaks)) / 1024)


def evenly(*args: str | Path, repeats: int = 3) -> Cost:
    return command(EVENLY, *args, repeats=repeats)


def import_pandas(repeats: int = 9) -> Cost:
    """The yardstick for start-up."""
    return command(sys.executable, "-c", "import pandas", repeats=repeats)


def _run(line: list[str | Path]) -> None:
    done = subprocess.run(line, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise RuntimeError(f"{line} failed:\n{done.stderr}")
