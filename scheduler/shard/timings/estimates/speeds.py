"""How much the machines of one run differ in speed.

A *spread* is the standard deviation of the logarithm of a machine's speed, so 0.15 is about 15%.
"""

from math import sqrt

import numpy as np
import pandas as pd

from scheduler.shard.timings.estimates.average import FULL_WEIGHT, weights
from scheduler.shard.timings.estimates.samples import NO_MACHINE, PASSED

LEAST_MS = 10
"""Shorter times are mostly rounding."""
WITNESSES = 3
"""With fewer tests or files than this on a machine, it may be they that were slow."""
SWEEPS = 3
ODD = 2
"""A time that is off by more than this factor, at its machine's speed, is an outlier."""
MACHINE = ["runs", "machine"]


def at_usual_speed(samples: pd.DataFrame, witness: str) -> pd.DataFrame:
    """The samples as they would be on the median machine of their run, by Tukey's median polish.

    A machine's speed is the median over each `witness` on it, which is "test" or "file".
    """
    rows = _telling(samples[samples["machine"] != NO_MACHINE])
    if rows.empty:
        return samples
    for _ in range(SWEEPS):
        ratio = rows["ms"] / rows.groupby("test")["ms"].transform("median")
        witnesses = rows.assign(ratio=ratio).groupby([*MACHINE, witness])["ratio"].median()
        machines = witnesses.groupby(MACHINE).agg(["median", "size"])
        slowness = machines["median"][machines["size"] >= WITNESSES]
        slowness /= slowness.groupby("runs").transform("median")
        rows, samples = _divided(rows, slowness), _divided(samples, slowness)
    return samples.assign(ms=samples["ms"].round().astype("int64"))


def measured_spread(samples: pd.DataFrame) -> float | None:
    """By analysis of variance. None unless runs name several machines with enough tests."""
    rows = _with_residuals(samples[samples["machine"] != NO_MACHINE], MACHINE)
    machines = rows.groupby(MACHINE)["residual"].agg(["mean", "var", "size"])
    machines = machines[machines["size"] >= WITNESSES]
    between = machines["mean"].groupby("runs").var().dropna()
    if len(between) < 2:
        return None
    return sqrt(max(0, between.mean() - (machines["var"] / machines["size"]).mean()))


def inferred_spread(samples: pd.DataFrame, machines: int) -> float:
    """For timings that name no machines, supposing that each run had this many.

    Tests that vary by themselves average out over a run, but a few machines do not. So their speeds
    make both the mean and the variance of a run's residuals vary more than chance would.
    """
    rows = _with_residuals(samples, ["runs"])
    by_run = rows.groupby("runs")["residual"]
    rows["square"] = (rows["residual"] - by_run.transform("mean")) ** 2
    rows = rows[by_run.transform("size") > machines]
    if machines < 2 or rows["runs"].nunique() < 3:
        return 0.0
    from_means = machines * _excess_variance(rows, "residual")
    # A slow day moves the mean too, but not the variance. That is the noisier sign, so it only
    # sets a limit, with room for its error.
    from_variances = machines * sqrt(_excess_variance(rows, "square") / (2 * (machines - 1)))
    at_most = float(rows["square"].mean()) * machines / (machines - 1)
    return sqrt(min(from_means, 1.5 * from_variances, at_most))


def _excess_variance(rows: pd.DataFrame, column: str) -> float:
    """How much more the column's mean varies from run to run than that of independent values."""
    runs = rows.groupby("runs")[column].agg(["mean", "var", "size"])
    return max(0.0, float(np.var(runs["mean"], ddof=1) - (runs["var"] / runs["size"]).mean()))


def _with_residuals(samples: pd.DataFrame, together: list[str]) -> pd.DataFrame:
    """Recent rows, with the logarithm of each time less the mean for its test."""
    rows = _telling(samples[weights(samples) >= FULL_WEIGHT // 16])
    ratio = rows["ms"] / rows.groupby("test")["ms"].transform("median")
    ratio /= rows.assign(ratio=ratio).groupby(together)["ratio"].transform("median")
    rows = _telling(rows[ratio.between(1 / ODD, ODD)])
    logs = rows["ms"].transform("log")
    count, mean = (logs.groupby(rows["test"]).transform(name) for name in ("size", "mean"))
    # A time is nearer to a mean that it is part of than to the true mean.
    return rows.assign(residual=(logs - mean) * (count / (count - 1)) ** 0.5)


def _telling(samples: pd.DataFrame) -> pd.DataFrame:
    """The passes that are long enough to show a speed, and have another to be compared with."""
    rows = samples[(samples["status"] == PASSED) & (samples["ms"] >= LEAST_MS)]
    return rows[rows["test"].duplicated(keep=False)]


def _divided(rows: pd.DataFrame, slowness: "pd.Series[float]") -> pd.DataFrame:
    by_row = rows[MACHINE].join(slowness.rename("slowness"), on=MACHINE)["slowness"].fillna(1)
    return rows.assign(ms=rows["ms"] / by_row, setup=rows["setup"] / by_row)
