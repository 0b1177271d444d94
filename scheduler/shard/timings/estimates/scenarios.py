"""Draws possible times for the next run, by bootstrap from the past runs."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scheduler.shard.timings.estimates.average import weights


def draw(
    samples: pd.DataFrame, ms: NDArray[np.int64], count: int, seed: int, explained: float
) -> NDArray[np.int64]:
    """Each test repeats one of its past times, and all are scaled to the speed of one past run.

    A slow day slows every test at once. Drawing the tests one by one would average that away.
    `explained` is the variance in a run's speed that is due to its machines, and is left out here.
    """
    drawn = np.tile(ms, (count, 1))
    if samples.empty:
        return drawn
    rng = np.random.default_rng(seed)
    weight = weights(samples).to_numpy()
    pace = _pace(samples, ms)
    own = samples["ms"].to_numpy() / pace
    if explained and (variance := np.cov(np.log(pace), aweights=weight, ddof=0)):
        pace = pace ** np.sqrt(max(0, 1 - explained / variance))
    tests, first = np.unique(samples["test"], return_index=True)
    reached = np.cumsum(weight)
    starts = reached[first] - weight[first]
    ends = np.append(starts[1:], reached[-1])
    for scenario in drawn:
        day = np.searchsorted(reached, rng.integers(reached[-1]), side="right")
        picks = np.searchsorted(reached, rng.integers(starts, ends), side="right")
        scenario[tests] = np.rint(own[picks] * pace[day])
    return drawn


def _pace(samples: pd.DataFrame, ms: NDArray[np.int64]) -> NDArray[np.float64]:
    """For each sample, how slow its run was. A run with only a few tests counts as normal."""
    ratio = (samples["ms"] / ms[samples["test"]]).where(lambda ratio: np.isfinite(ratio))
    by_run = ratio.where(ratio > 0).groupby(samples["runs"])
    return by_run.transform("median").where(by_run.transform("count") >= 5, 1.0).to_numpy()
