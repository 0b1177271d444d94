"""Adds runs to a history and drops old rows. Many processes may do this at once."""

from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

import reports
from scheduler.errors import InputError, Place
from scheduler.shard.model.observation import Status
from scheduler.shard.timings.history.history_file import HistoryFile
from scheduler.shard.timings.observations import Timings

TEST_KEY = ["suite", "test"]
"""The columns that identify a test."""
RANKING = {"status": True} | dict.fromkeys(
    ["retries", "seconds", "setup", "retry_seconds", "startup", "machine", "commit"], False
)
"""Which of two rows is the better one. True means the row with the lower value."""
KEEP = 30
GONE_DAYS = 90
"""Counting runs cannot show that a test was deleted: a weekly suite may share a busy history."""


def add_runs(history: Path, new: pd.DataFrame, keep: int | None, add_unit: bool) -> tuple[int, int]:
    """Returns how many rows were added or changed, and how many old rows were dropped."""
    with _locked(history):
        file = HistoryFile(history, add_unit)
        old = file.observations.index
        changed = _merge(new.assign(date=_dates(new, file.observations)), file)
        if keep := keep or (KEEP if file.started_by_evenly else None):
            _trim(file, keep)
        # A row may be too old to keep as soon as it is added.
        kept = file.observations.index
        counts = len(kept.intersection(changed)), len(old.difference(kept))
        if any(counts):
            reports.write_files({history: file.to_bytes()})
    return counts


def best_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The best row for each of `_slots`: a pass, then the most retries, then the longest time.

    The choice does not depend on the order or the number of times that reports are recorded.
    """
    rounded = rows.round(dict.fromkeys(["seconds", "setup", "retry_seconds", "startup"], 3))
    order = dict.fromkeys(["run", *TEST_KEY], True) | RANKING
    best_first = rounded.sort_values(list(order), ascending=list(order.values()))
    return best_first[~_slots(best_first).duplicated()]


def _slots(rows: pd.DataFrame) -> pd.MultiIndex:
    """In a run, a test has a row for a failure and a row for any other outcome.

    So the failure in a job that was retried stays beside the pass, and is read as a retry.
    """
    failed = rows["status"] == Status.FAILED.value
    return pd.MultiIndex.from_frame(rows[["run", *TEST_KEY]].assign(failed=failed))


def _locked(history: Path) -> AbstractContextManager[object]:
    reports.check_writable(history)
    real = history.resolve()
    try:
        return FileLock(real.with_name(f".{real.name}.lock")).acquire()
    except OSError as error:
        raise InputError(f"Cannot lock this history: {error.strerror}.", Place(history)) from None


def _dates(new: pd.DataFrame, past: pd.DataFrame) -> "pd.Series[pd.Timestamp]":
    """Each run's date in the history, or else its own, or else the date for a run that is new."""
    known = past.groupby("run")["date"].max().reindex(new["run"]).set_axis(new.index)
    own = new.groupby("run")["date"].transform("max")
    return known.fillna(own).fillna(_now(past, bool(new["run"].str.isdecimal().all())))


def _now(past: pd.DataFrame, is_numbered: bool) -> pd.Timestamp:
    """Now, but never before a run in the history."""
    now = pd.Timestamp.now("UTC").tz_localize(None).floor("s")
    latest: pd.Timestamp = past["date"].max() if past["date"].notna().any() else now.normalize()
    # Within a day, numbered runs sort by their numbers, in whatever order they were recorded.
    if is_numbered and latest == latest.normalize():
        return max(now.normalize(), latest)
    return max(now, latest + pd.Timedelta(seconds=1))


def _merge(new: pd.DataFrame, file: HistoryFile) -> list[int]:
    """Returns the lines that were added or changed."""
    same_runs = file.observations[file.observations["run"].isin(new["run"].unique())]
    added = new[~_slots(new).isin(_slots(same_runs))]
    # Several rows in one slot are attempts that another tool recorded. They stay as they are.
    single = same_runs[~_slots(same_runs).duplicated(keep=False)]
    repeated = new[_slots(new).isin(_slots(single))]
    best = best_rows(pd.concat([single.assign(is_new=False), repeated.assign(is_new=True)]))
    better = best[best["is_new"]]
    lines = single.index[_slots(single).get_indexer(_slots(better))]
    file.replace(better.set_axis(lines))
    return [*lines, *file.append(added.sort_values("date", kind="stable"))]


def _trim(file: HistoryFile, keep: int) -> None:
    """Drops old rows. Each suite counts its own runs, so a busy suite cannot push out a quiet one.

    A row that names no suite counts for every suite, and stays while any suite needs it.
    """
    rows = file.observations
    needed = np.zeros(len(rows), dtype=bool)
    for name in Timings(rows).suite_names or [""]:
        own = rows["suite"].isin([name, ""]).to_numpy()
        needed[own] |= _is_needed(Timings(rows if own.all() else rows[own]), keep).to_numpy()
    file.remove(rows.index[~needed])


def _is_needed(timings: Timings, keep: int) -> "pd.Series[bool]":
    rows, ages = timings.observations, timings.ages
    last_seen = ages.groupby(rows["test"]).transform("min")
    deleted = (last_seen["runs"] >= max(keep, KEEP)) & (last_seen["days"] > GONE_DAYS)
    # Rows with no run and no date are the oldest. Their order in the file gives their age.
    placed = (rows["run"] != "") | rows["date"].notna()
    age = ages["runs"].where(
        placed, ages["runs"].max() + rows.index.to_series().rank(ascending=False)
    )
    old = deleted | (age.groupby(rows["test"]).rank(method="dense") > keep)
    # Reruns must not push tests out of the typical run, which shows which tests exist.
    return ~old | (placed & rows.index.isin(timings.current.index))
