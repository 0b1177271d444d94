"""Finds the tests that have become much slower or faster, whose older times no longer count."""

import pandas as pd

from scheduler.shard.timings.estimates.average import most_reliable

STEP = 1.4
"""A time that is this many times longer or shorter than another is on a different level."""
RUNS = 3
"""A level must last this many runs. One or two odd runs may be time-outs."""
RUNS_BEFORE = 10
AGREEING = 0.8
"""This fraction of the runs before a step must be off the new level, or the test just wavers."""


def is_current(samples: pd.DataFrame) -> "pd.Series[bool]":
    """False for the samples from before their test's last step."""
    if samples["runs"].nunique() <= RUNS:
        return pd.Series(True, samples.index)
    runs = most_reliable(samples).groupby(["test", "runs"], as_index=False)[["ms"]].median()
    test, ms = runs["test"], runs["ms"] + 1
    place = runs.groupby("test").cumcount()
    level = ms.where(place < RUNS).groupby(test).transform("median")
    distance = ms.clip(lower=level) / ms.clip(upper=level)

    # The size of the step is that of the latest odd times. A time over halfway there is off level.
    odd = distance > STEP
    size = distance.where(odd & (odd.groupby(test).cumsum() <= 2 * RUNS - 1))
    off = distance * distance > size.groupby(test).transform("median")

    # Counting back from the newest run, times on the level have their greatest lead at the step.
    lead = (1 - 2 * off).groupby(test).cumsum()
    greatest = lead.groupby(test).transform("max")
    has_lasted = (~off).groupby(test).cumsum() >= RUNS
    last = place.where((lead == greatest) & has_lasted).groupby(test).transform("min")
    before = (place > last) & (place <= last + RUNS_BEFORE)
    agreeing = off[before].groupby(test).mean()
    stepped = agreeing.index[
        (agreeing >= AGREEING) & (distance[before].groupby(test).median() > STEP)
    ]
    oldest = runs[(place == last) & test.isin(stepped)].set_index("test")["runs"]
    return ~(samples["runs"] > samples["test"].map(oldest))
