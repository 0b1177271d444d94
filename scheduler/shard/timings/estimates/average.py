"""A test's usual time: a mean that favours recent runs and leaves out outliers.

Weights and times are whole numbers, so that every machine rounds every sum the same way.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# A sample's weight halves after this many days, and again after this many runs. So nightly runs are
# averaged over about two weeks. If runs are months apart, only the last one counts.
HALF_LIFE_DAYS = 14
HALF_LIFE_RUNS = 16
FULL_WEIGHT = 2**16

OUTLIER = 0.5
"""A time is an outlier if it differs from the median by more than this fraction of it."""
SPIKE, GREAT_SPIKE = 2, 10
"""A newest time that is off the earlier ones by such a factor may be a time-out or a crash."""
FEW_TESTS, FEW_OF_ALL = 5, 0.02
RUNS_WITHOUT_PASS = 10
"""After this many runs with no pass, failing or being skipped is what a test usually does."""


def weights(samples: pd.DataFrame) -> "pd.Series[int]":
    """Ages count from each test's own newest sample, which has the full weight."""
    halvings = samples["days"] / HALF_LIFE_DAYS + samples["runs"] / HALF_LIFE_RUNS
    halvings -= halvings.groupby(samples["test"]).transform("min")
    return (FULL_WEIGHT * 0.5**halvings).round().astype("int64")


def usual_times(samples: pd.DataFrame) -> "pd.Series[int]":
    """Milliseconds for each test that has a sample."""
    samples = _without_spikes(most_reliable(samples)).sort_values(["test", "ms"])
    test, ms, weight = samples["test"], samples["ms"], weights(samples)
    median = _weighted_median(test, ms, weight)
    middle = median[test].to_numpy()
    weight = weight.where((ms - middle).abs() <= OUTLIER * middle, 0)
    total = weight.groupby(test).sum()
    mean = (ms * weight).groupby(test).sum() / total
    return mean.fillna(median).round().astype("int64")


def deviations(samples: pd.DataFrame, ms: NDArray[np.int64]) -> "pd.Series[float]":
    """The weighted mean distance of each test's samples from its estimate, outliers included."""
    test, weight = samples["test"], weights(samples)
    distance = (samples["ms"] - ms[test]).abs()
    return (distance * weight).groupby(test).sum() / weight.groupby(test).sum()


def most_reliable(samples: pd.DataFrame) -> pd.DataFrame:
    """Prefers passes, because a failure ends early or times out, and a skip takes no time."""
    test, runs, status = samples["test"], samples["runs"], samples["status"]
    recent = runs < runs.groupby(test).transform("min") + RUNS_WITHOUT_PASS
    return samples[status <= status.where(recent).groupby(test).transform("min")]


def _without_spikes(samples: pd.DataFrame) -> pd.DataFrame:
    """If runs are far apart, the newest outweighs the rest, so the median would keep a spike."""
    samples = samples.sort_values(["test", "runs", "ms"])
    test, ms, place = samples["test"], samples["ms"], samples.groupby("test").cumcount()
    is_newest = (place == 0) & test.isin(test[place == 2])

    def is_off(earlier: "pd.Series[bool]", factor: int) -> "pd.Series[bool]":
        others = ms.where(earlier).groupby(test)
        longer, shorter = (
            ms > factor * others.transform("max"),
            factor * ms < others.transform("min"),
        )
        return is_newest & (longer | shorter)

    spikes = is_off(place.between(1, 2), SPIKE)
    # Time-outs strike a few tests. If many tests jump at once, it is the code that has changed.
    if spikes.sum() > max(FEW_TESTS, FEW_OF_ALL * test.nunique()):
        spikes = is_off(place > 0, GREAT_SPIKE)
    return samples[~spikes]


def _weighted_median(
    test: "pd.Series[int]", ms: "pd.Series[int]", weight: "pd.Series[int]"
) -> "pd.Series[float]":
    """Takes rows sorted by test and then by time."""
    by_test = weight.groupby(test)
    lead = 2 * by_test.cumsum() - by_test.transform("sum")
    return (ms[lead >= 0].groupby(test).first() + ms[lead > 0].groupby(test).first()) / 2
