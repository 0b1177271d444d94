"""Finds the tests whose time went up in a step, and stayed up.

This is binary segmentation (Scott and Knott, 1974) of the logarithms of each test's times, once the
speed of each machine has been taken out. A step is judged by medians, which resist time-outs.
"""

import numpy as np
import pandas as pd

SHORTEST = 3
"""A level must last this many runs, so that two time-outs in a row are no step."""
LEAST_RATIO = 1.25
LEAST_SECONDS = 0.1
LEAST_SCORE = 4.0
"""In standard errors. It is high because every run of every test is tried as the step."""
AGREEMENT = 0.8
"""On each side of a step, this part of the times must be nearer to that side's level."""
TICK = 0.01
"""Added to each time, as the ratio of two shorter times is mostly rounding."""
PEERS = 5
"""With fewer files than this, a slow machine cannot be told from files that got slower."""
CROWD = 0.05
"""One machine of twenty runs this part of the files."""
ROUNDS = 3
"""How many steps of one test are looked at."""
NORMAL_MAD = 0.6745
MEDIAN_ERROR = 1.2533
"""For normal noise: the median deviation, and a median's standard error over a mean's."""


def slower_tests(rows: pd.DataFrame, current: pd.Index) -> pd.DataFrame:
    """By test, the largest loss first: `before`, `seconds`, and the `order` of the step."""
    passes = rows[(rows["status"] == "passed") & rows["own"].notna() & ~rows["is_repeat"]]
    times = passes[["test", "file", "order", "machine", "own"]].assign(
        level=np.log(passes["own"] + TICK)
    )
    times["level"] -= _slowness(times)
    times = times[times["test"].isin(current)]
    times = times.assign(noise=_noise(times))

    found = []
    for _ in range(ROUNDS):
        steps = _steps(times)
        found.append(steps[steps["is_rise"]])
        # A test that got faster may have got slower again since.
        falls = steps["order"][steps["is_fall"]]
        times = times[times["order"] >= times["test"].map(falls)]
        if times.empty:
            break
    rises = pd.concat(found)[["before", "seconds", "order"]]
    return rises.loc[(rises["before"] - rises["seconds"]).sort_values(kind="stable").index]


def rose_together(rises: pd.DataFrame, files: "pd.Series[str]") -> "pd.Series[bool]":
    """Marks rises of a like size in many files at once, as when one machine becomes slow."""
    ratio = (rises["seconds"] + TICK) / (rises["before"] + TICK)
    crowd = max(PEERS, CROWD * files.nunique())
    together = pd.Series(False, rises.index)
    for order in rises["order"].unique():
        near = (rises["order"] - order).abs() <= 1  # Noise may move a step by a run.
        alike = near & (ratio <= LEAST_RATIO**2 * ratio[near].median())
        if files[rises.index[alike]].nunique() >= crowd:
            together |= alike
    return together


def _slowness(times: pd.DataFrame) -> "pd.Series[float]":
    """How much longer than usual each row's machine took over the other files, as a logarithm."""
    usual = times.groupby("test")["level"].transform("median")
    excess = (times["level"] - usual).where(usual > np.log(2 * TICK))
    slowness = pd.Series(np.nan, times.index)
    # Each file has one vote, as its tests may get slower together. A small suite has only tests.
    for *place, voter in (["order", "machine", "file"], ["order", "file"], ["order", "test"]):
        if slowness.isna().any():
            votes = excess.groupby([times[key] for key in (*place, voter)]).median().groupby(place)
            agreed = votes.median()[votes.count() >= PEERS].rename("slowness")
            slowness = slowness.fillna(times[place].join(agreed, on=place)["slowness"])
    return slowness.fillna(0)


def _noise(times: pd.DataFrame) -> "pd.Series[float]":
    """Each test's standard deviation, from the changes between its runs, of which a step is one."""
    changes = times.groupby("test")["level"].diff().abs() / (NORMAL_MAD * np.sqrt(2))
    own = changes.groupby(times["test"]).transform("median")
    # In a few runs, a test may be steady by chance. So it counts as no steadier than most.
    noise: pd.Series[float] = own.clip(lower=own[times["level"] > np.log(LEAST_SECONDS)].median())
    return noise


def _steps(times: pd.DataFrame) -> pd.DataFrame:
    """Judges each test's likeliest step."""
    times = times.assign(step=times["test"].map(_likeliest_step(times))).dropna(subset="step")
    test, level, is_after = times["test"], times["level"], times["order"] >= times["step"]
    before, after = level.mask(is_after).groupby(test), level.where(is_after).groupby(test)
    low, high = before.median(), after.median()
    middle = (low + high) / 2
    agrees = (level > test.map(middle)) == is_after
    agreement = agrees.groupby([test, is_after]).mean().groupby(level=0).min()
    latest = times.groupby("test").tail(SHORTEST).groupby("test")["level"].median()
    noise = times.groupby("test")["noise"].first()
    error = MEDIAN_ERROR * noise * np.sqrt(1 / before.count() + 1 / after.count())

    is_large = high - low >= np.maximum(np.log(LEAST_RATIO), LEAST_SCORE * error)
    # The times as they were measured must rise too. Otherwise the other tests only got faster.
    sides = {"before": times["own"].mask(is_after), "seconds": times["own"].where(is_after)}
    steps = pd.DataFrame(sides).groupby(test).median()
    matters = steps["seconds"] >= (LEAST_RATIO * steps["before"]).clip(
        steps["before"] + LEAST_SECONDS
    )
    return steps.assign(
        order=times.groupby("test")["step"].first().astype(int),
        is_fall=high < low,
        is_rise=is_large & matters & (agreement >= AGREEMENT) & (latest > middle),
    )


def _likeliest_step(times: pd.DataFrame) -> "pd.Series[int]":
    """The run at which two levels fit a test's times best. Rows are in order of test and run."""
    test, by_test = times["test"], times.groupby("test")["level"]
    # A running median of three removes a lone spike, and keeps the edge of a step.
    three = [by_test.shift(1), times["level"], by_test.shift(-1)]
    smooth = pd.Series(np.median(three, axis=0), times.index)
    smooth = smooth.fillna(smooth.groupby(test).ffill()).fillna(smooth.groupby(test).bfill())
    centred = smooth - smooth.groupby(test).transform("mean")
    before = by_test.cumcount()
    after = by_test.transform("size") - before
    fit = (centred.groupby(test).cumsum() - centred) ** 2 / (before * after)
    best = fit[(before >= SHORTEST) & (after >= SHORTEST)].groupby(test).idxmax()
    return times["order"][best].set_axis(best.index)
