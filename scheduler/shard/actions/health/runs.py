"""Puts a history in order: each test under one id, each run with its totals."""

import numpy as np
import pandas as pd

from scheduler.shard.matching import distinct, in_file, match, parse_id
from scheduler.shard.timings.observations import Timings

WHOLE = 0.9
"""A run that has less than this part of the tests around it has lost a report or was cut short."""
RERUN = 0.5
"""At either end of a history the suite may really have changed, so only less than this counts."""
WINDOW = 3
"""The median of three runs is not moved by one time-out or one slow machine."""


def numbered(timings: Timings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The observations, and the tests with the `order` of the run that first had each.

    In the observations, `test` and `file` are numbers, `order` numbers the runs from the oldest,
    and `own` is the time of the last attempt alone. All but a test's best row in a run have
    `is_repeat` set.
    """
    rows = timings.observations.reset_index(drop=True)
    ages = timings.ages["runs"].to_numpy()
    spellings = rows.groupby(["test", "file"])
    names = [in_file(test, file) if file else test for test, file in spellings.size().index]
    numbers, ids = pd.factorize(pd.Series(_one_spelling(names)), sort=True)
    tests = pd.DataFrame({"test": ids, "file": [parse_id(test).file for test in ids]})
    test = numbers[spellings.ngroup()]
    rows = rows.assign(
        test=test,
        file=pd.factorize(tests["file"])[0][test],
        order=ages.max() - ages,
        own=(rows["seconds"] - rows["retry_seconds"]).clip(lower=0),
    )
    # A run may have been recorded from both XML and JSON. Runs with no name may share a day.
    best_first = rows.sort_values(
        ["test", "order", "status", "retries", "own"], ascending=[True, True, True, False, False]
    )
    rows = best_first.assign(is_repeat=best_first.duplicated(["test", "order"]))
    return rows, tests.assign(order=rows.groupby("test")["order"].min())


def run_totals(rows: pd.DataFrame) -> pd.DataFrame:
    """`setup` is all the time outside the tests: the files' set-up and the runners' start-up."""
    rows = rows[~rows["is_repeat"]]
    by_run = rows.assign(failed=rows["status"] == "failed").groupby("order")
    runs = by_run.agg(
        run=("run", "first"),
        date=("date", "max"),
        commit=("commit", "first"),
        tests=("test", "size"),
        failed=("failed", "sum"),
        seconds=("own", "sum"),
        retry_seconds=("retry_seconds", "sum"),
    )
    files = rows.groupby(["order", "machine", "file"])["setup"].median()
    starts = rows.drop_duplicates(["order", "machine", "startup"]).set_index("order")["startup"]
    setup = (
        pd.concat([files.droplevel(["machine", "file"]), starts]).groupby(level=0).sum(min_count=1)
    )
    return runs.assign(setup=setup, partial=_is_partial(runs["tests"], rows))


def usual_times(rows: pd.DataFrame, whole: pd.Index) -> pd.DataFrame:
    """Each test's time `before` and its `seconds` now, or NaN if it did not exist then."""
    window = WINDOW if len(whole) >= 2 * WINDOW else 1

    def at(end: int, runs: pd.Index) -> "pd.Series[float]":
        near = rows[rows["order"].isin(runs)]
        # A failure ends early or times out, so it counts only if the test has no pass here.
        status = near["status"].cat.codes
        near = near[status == status.groupby(near["test"]).transform("min")]
        tests = rows["test"][rows["order"] == end].unique()
        return near.groupby("test")["own"].median().reindex(tests).fillna(0)

    return pd.DataFrame(
        {"before": at(whole[0], whole[:window]), "seconds": at(whole[-1], whole[-window:])}
    )


def _one_spelling(names: list[str]) -> list[str]:
    same = match(names, distinct(names))
    return [ids[0] if len(ids := same.get(name, [])) == 1 else name for name in names]


def _is_partial(sizes: "pd.Series[int]", rows: pd.DataFrame) -> "pd.Series[bool]":
    """Finds reruns of a few tests, runs that lost a report, and what trimming left of old runs."""
    earlier = sizes.shift(1).rolling(WINDOW, min_periods=1).max()
    later = sizes.shift(-1)[::-1].rolling(WINDOW, min_periods=1).max()
    is_dip = sizes < WHOLE * np.minimum(earlier, later.reindex(sizes.index))
    is_rerun = sizes < RERUN * earlier.fillna(later)
    # `record` keeps as many runs of each test, so rare and deleted tests reach further back.
    seen = rows.groupby("test")["order"].agg(["size", "min"])
    start = seen["min"][seen["size"] == seen["size"].max()].max()
    is_remnant = (sizes.index < start) & (sizes < WHOLE * sizes[start])
    partial: pd.Series[bool] = is_dip | is_rerun | is_remnant
    return partial & (sizes < sizes.max())
