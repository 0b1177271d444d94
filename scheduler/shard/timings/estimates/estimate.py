"""Gives every test that exists now an estimate, whether or not it has been timed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scheduler.errors import warn
from scheduler.shard.model.suite import Suite
from scheduler.shard.timings.estimates import average, scenarios
from scheduler.shard.timings.estimates.samples import samples_of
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
    """Each file's set-up, from the reports. For a test that is a whole file, `ms` includes it."""
    startup: int
    """What the runner usually takes on a machine outside all tests and set-up, or 0 if unknown."""
    runs: int
    samples: pd.DataFrame = field(repr=False)

    def scenarios(self, count: int, seed: int = 0) -> NDArray[np.int64]:
        """Times that the next run might show, drawn from the past: a row for each scenario."""
        return scenarios.draw(self.samples, self.ms, count, seed)


def estimate(timings: Timings, suite: Suite) -> Estimates:
    samples = samples_of(timings, suite)
    tests = pd.RangeIndex(len(suite.tests))
    files = pd.Series([test.file for test in suite.tests], dtype="str")
    usual = average.usual_times(samples)
    ms = _with_typical_times(usual.reindex(tests).astype(float), files)
    known = tests.isin(samples["test"][~samples["guessed"]])
    _warn_of_other_spellings(timings, suite, len(usual))
    return Estimates(
        ms=ms,
        known=known,
        unsteadiness=average.deviations(samples, ms).reindex(tests, fill_value=0).to_numpy(float),
        setup=_setup(samples, files),
        startup=_startup(timings),
        runs=samples["runs"].nunique(),
        samples=samples,
    )


def _with_typical_times(ms: "pd.Series[float]", files: "pd.Series[str]") -> NDArray[np.int64]:
    """A new test takes the median of its file, or else of the suite."""
    timed = ms.where(ms > 0)
    typical = timed.groupby(files).transform("median").fillna(timed.median())
    return ms.fillna(typical).fillna(UNTIMED_MS).to_numpy().astype(np.int64)


def _setup(samples: pd.DataFrame, files: "pd.Series[str]") -> dict[str, int]:
    shown = samples[samples["setup"].notna()]
    by_test = average.usual_times(shown.assign(ms=shown["setup"].astype("int64")))
    by_file = by_test.groupby(files[by_test.index]).median()
    return {str(file): int(ms) for file, ms in by_file.items() if ms >= 1}


def _startup(timings: Timings) -> int:
    """Each machine of each run gives one sample."""
    rows = (
        timings.observations[["machine", "startup"]].join(timings.ages).dropna().drop_duplicates()
    )
    samples = rows.assign(test=0, status=0, ms=(rows["startup"] * 1000).round().astype("int64"))
    return int(average.usual_times(samples).get(0, 0))


def _warn_of_other_spellings(timings: Timings, suite: Suite, matched: int) -> None:
    timed = timings.observations["test"]
    if matched * 2 >= len(suite.tests) or matched * 2 >= timed.nunique():
        return
    warn(
        f"Only {matched:,} of {len(suite.tests):,} tests have a timing. Are the ids spelt "
        f"differently? The tests look like {suite.tests[0].id!r}, the timings like "
        f"{timed.min()!r}."
    )
