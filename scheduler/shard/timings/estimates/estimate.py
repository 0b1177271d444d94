"""Gives every test that exists now an estimate, whether or not it has been timed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scheduler.errors import warn
from scheduler.shard.model.suite import Suite
from scheduler.shard.timings.estimates import average, moving_setup, scenarios, speeds, steps
from scheduler.shard.timings.estimates.samples import PASSED, samples_of
from scheduler.shard.timings.observations import Timings

UNTIMED_MS = 1000
"""With no timings at all, every test gets this time, which splits the tests by count."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """Times are whole milliseconds. The arrays are in the order of the suite's tests."""

    ms: NDArray[np.int64]
    known: NDArray[np.bool_]
    """False where `ms` is a guess from other tests."""
    unsteadiness: NDArray[np.floating]
    """The mean distance of the test's past times from `ms`."""
    setup: Mapping[str, int]
    """Each file's set-up on one worker. For a test that is a whole file, `ms` includes it."""
    without_setup: frozenset[str]
    """The files whose set-up was measured as 0. Others may hide some in their tests' times."""
    startup: int
    """What the runner usually takes on a machine outside all tests and set-up, or 0 if unknown."""
    runs: int
    samples: pd.DataFrame = field(repr=False)
    """The past times that still count, without set-up, and as if on machines of the same speed."""
    measured_spread: float | None = None

    def spread(self, machines: int) -> float:
        """How much machines differ in speed: 0.15 for a standard deviation of about 15%."""
        if self.measured_spread is None:
            return speeds.inferred_spread(self.samples, machines)
        return self.measured_spread

    def scenarios(self, count: int, seed: int = 0, explained: float = 0) -> NDArray[np.int64]:
        """Times that the next run might show, drawn from the past: a row for each scenario.

        `explained` is the variance in the speed of a whole run that the caller draws by itself.
        """
        return scenarios.draw(self.samples, self.ms, count, seed, explained)


def estimate(timings: Timings, suite: Suite) -> Estimates:
    samples, session_setup, spread = samples_of(timings, suite), 0, None
    if (runs := samples["runs"].nunique()) > 1:
        samples, session_setup = moving_setup.take_out_session(moving_setup.move_to_files(samples))
        # Only other files can show that a machine was slow, and not that one file has changed.
        samples = samples[steps.is_current(speeds.at_usual_speed(samples, witness="file"))]
        spread = speeds.measured_spread(samples)
        samples = speeds.at_usual_speed(samples, witness="test")
    tests = pd.RangeIndex(len(suite.tests))
    files = pd.Series([test.file for test in suite.tests], dtype="str")
    usual = average.usual_times(samples)
    ms = _with_typical_times(usual.reindex(tests).astype(float), files)
    known = tests.isin(samples["test"][~samples["guessed"]])
    setup = _setup(samples, files, suite)
    _warn_of_other_spellings(timings, suite, len(usual))
    return Estimates(
        ms=ms,
        known=known,
        unsteadiness=average.deviations(samples, ms).reindex(tests, fill_value=0).to_numpy(float),
        setup={file: ms for file, ms in setup.items() if ms},
        without_setup=frozenset(file for file, ms in setup.items() if not ms),
        startup=_startup(timings) + session_setup,
        runs=runs,
        samples=samples,
        measured_spread=spread,
    )


def _with_typical_times(ms: "pd.Series[float]", files: "pd.Series[str]") -> NDArray[np.int64]:
    """A new test takes the median of its file, or else of the suite."""
    timed = ms.where(ms > 0)
    typical = timed.groupby(files).transform("median").fillna(timed.median())
    return ms.fillna(typical).fillna(UNTIMED_MS).to_numpy().astype(np.int64)


def _setup(samples: pd.DataFrame, files: "pd.Series[str]", suite: Suite) -> dict[str, int]:
    by_test = _current_times(samples, samples["setup"])
    by_file = by_test.groupby(files[by_test.index]).median()
    setup = {str(file): int(ms) for file, ms in by_file.items()}
    if not suite.default_setup:
        return setup
    # A new test that is a whole file needs none, because its guessed time has the set-up in it.
    new = set(files[[test.id != test.file for test in suite.tests]]) - set(files[samples["test"]])
    return setup | dict.fromkeys(sorted(new), round(suite.default_setup * 1000))


def _startup(timings: Timings) -> int:
    """Each machine of each run gives one sample."""
    rows = timings.observations[["machine", "startup"]].join(timings.ages)
    rows = rows.dropna(subset="startup").drop_duplicates().assign(test=0, status=PASSED)
    return int(_current_times(rows, rows["startup"] * 1000).get(0, 0))


def _current_times(samples: pd.DataFrame, ms: "pd.Series[float]") -> "pd.Series[int]":
    """The usual value of another time that the samples have, which may change as a test's does."""
    shown = samples[ms.notna()].assign(ms=ms.dropna().round().astype("int64"))
    return average.usual_times(shown[steps.is_current(shown)])


def _warn_of_other_spellings(timings: Timings, suite: Suite, matched: int) -> None:
    timed = timings.observations["test"]
    if matched * 2 >= len(suite.tests) or matched * 2 >= timed.nunique():
        return
    warn(
        f"Only {matched:,} of {len(suite.tests):,} tests have a timing. Are the ids spelt "
        f"differently? The tests look like {suite.tests[0].id!r}, the timings like "
        f"{timed.min()!r}."
    )
