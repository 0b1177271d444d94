"""The wall clock to expect, given how tests and machines vary from run to run."""

from dataclasses import dataclass

import numpy as np

from scheduler.shard.solve.encode import Ints, quantile_rank

DRAWS = 2000
"""Machines' speeds are cheap to draw, so each scenario is tried with several sets of them."""


@dataclass(frozen=True)
class Forecast:
    """The seconds from the start of the runners until the last one ends."""

    median: float
    p90: float


@dataclass(frozen=True, eq=False)
class Scenarios:
    """Possible next runs. Times are in milliseconds."""

    durations: Ints
    """Each row has a duration for each test."""
    spread: float = 0.0
    """The standard deviation of the logarithm of a machine's speed."""
    startup: int = 0
    seed: int = 0

    def wall_clock(self, times: Ints, quantile: float) -> float:
        """In seconds. `times` has a row for each scenario, and a column for each machine."""
        busy = np.tile(times + self.startup * (times > 0), (-(-DRAWS // len(times)), 1))
        slowness = np.random.default_rng(self.seed).lognormal(0, self.spread, busy.shape)
        ends = np.sort((busy * slowness).max(axis=1))
        return round(float(ends[quantile_rank(quantile, len(ends))])) / 1000

    def forecast(self, times: Ints) -> Forecast:
        return Forecast(self.wall_clock(times, 0.5), self.wall_clock(times, 0.9))
