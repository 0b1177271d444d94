"""Finds the tests that both fail and pass on the same code, and the time that they waste."""

import pandas as pd


def flaky_tests(rows: pd.DataFrame) -> pd.DataFrame:
    """By test, the costliest first. `order` is the last run in which it was flaky.

    `retries` came before a pass. `failures` are runs that it failed, on a commit that it also
    passed. `lost` is the time of all those attempts.
    """
    # If runs have no names, a second row on one day may be another run of the same commit.
    rows = rows[~rows["is_repeat"] | (rows["run"] == "")]
    passed = rows["status"] == "passed"
    passes_there = passed.groupby([rows["test"], rows["commit"]]).transform("any")
    failed = (rows["status"] == "failed") & passes_there & (rows["commit"] != "")
    retries = rows["retries"].where(passed, 0)
    # If a report counts retries but does not time them, each is taken to be as long as the last.
    retried = rows["retry_seconds"].mask(rows["retry_seconds"] == 0, rows["retries"] * rows["own"])
    lost = retried + rows["own"].where(failed, 0)

    events = rows[["test", "order"]].assign(retries=retries, failures=failed, lost=lost)
    by_test = events[failed | (retries > 0)].groupby("test")
    flaky = by_test.agg(
        flaky_runs=("order", "size"),
        retries=("retries", "sum"),
        failures=("failures", "sum"),
        lost=("lost", "sum"),
        order=("order", "max"),
    )
    flaky.insert(0, "runs", rows["test"].value_counts().reindex(flaky.index))
    return flaky.sort_values("lost", ascending=False, kind="stable")
