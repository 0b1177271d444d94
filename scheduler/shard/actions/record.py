"""Adds the reports of one CI run, or timings that have been read, to a history."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from scheduler.errors import InputError, warn
from scheduler.shard.ci import commit_id
from scheduler.shard.model.suite_names import check_name, suite_phrase
from scheduler.shard.timings.history.update import TEST_KEY, add_runs, best_rows
from scheduler.shard.timings.observations import Timings, without_impossible_times
from scheduler.shard.timings.read.folders import Paths
from scheduler.shard.timings.read.formats import Purpose
from scheduler.shard.timings.read.sources import read_timed

FULL_HASH = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
SHORT_HASH = 12
"""This many digits tell the commits of Linux apart. The rest would only fill every row."""


@dataclass(frozen=True)
class Recorded:
    """`tests` counts the rows that were given, and `changed` those that were new or better."""

    runs: tuple[str, ...]
    tests: int
    changed: int
    trimmed: int

    @property
    def run(self) -> str:
        """The newest of the runs."""
        return self.runs[-1]


def record(
    paths: Timings | Paths,
    into: str | os.PathLike[str],
    *,
    run: str | int | None = None,
    commit: str | None = None,
    suite: str | None = None,
    keep: int | None = None,
    columns: Mapping[str, str] | None = None,
    unit: str | None = None,
) -> Recorded:
    """Adds these reports to a history, as a new run or as a part of a run that it already has.

    Without `run`, the run is named after its content. Without `commit`, reports are of the commit
    that the CI names, or else of Git's HEAD. `Timings` may hold many runs, which keep their own
    names, dates and commits.

    Each test keeps its last `keep` runs. The default is 30 in a history that Evenly started, and
    all in any other. When old rows are dropped, so are the tests that have not run for 30 runs and
    90 days.

    Each test is recorded under the suite that its report names. With `suite`, reports with no suite
    name get that name, and the reports of other suites are left out.
    """
    history = Path(into)
    if keep is not None and keep < 1:
        raise InputError(f"Keep at least 1 observation of each test, not {keep}.")
    check_name(suite)
    if isinstance(paths, Timings):
        rows = without_impossible_times(paths.observations).reset_index(drop=True)
    else:
        rows = read_timed(paths, Purpose.RECORD, columns, unit)
    rows = _from_elsewhere(_of_suite(rows, suite) if suite else rows, history)
    runs = set(rows["run"].unique()) - {""}
    if len(runs) > 1 and (run is not None or not isinstance(paths, Timings)):
        message = f"These timings hold {len(runs)} runs. Record one at a time, or copy the file."
        raise InputError(message)
    # A table with a run or a date of its own may be about any commit.
    if commit is None and not (isinstance(paths, Timings) or runs or rows["date"].notna().any()):
        commit = commit_id()
    rows = _as_stored(rows.assign(commit=rows["commit"].replace("", commit or "")))
    new = best_rows(rows.assign(run=_run_names(rows, run, by_day=isinstance(paths, Timings))))
    changed, trimmed = add_runs(history, new, keep, add_unit=unit is not None)
    oldest_first = new["run"].groupby(-Timings(new).ages["runs"]).first()
    return Recorded(tuple(oldest_first), len(new), changed, trimmed)


def _of_suite(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    own = rows[rows["suite"].isin(["", name])]
    if others := Timings(rows).suite_names - {name}:
        if own.empty:
            raise InputError(
                f"These reports belong to {suite_phrase(others)}, not to {name!r}. Leave out "
                "--suite here, or give the same name to `plan` and `run`."
            )
        warn(f"The reports of {suite_phrase(others)} are not recorded.")
    return own.assign(suite=name)


def _from_elsewhere(rows: pd.DataFrame, history: Path) -> pd.DataFrame:
    own = [name for name in rows["source"].unique() if Path(name).resolve() == history.resolve()]
    rows = rows[~rows["source"].isin(own)]
    if rows.empty:
        raise InputError("The reports hold no tests, so there is nothing to record.")
    return rows


def _as_stored(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with the texts that reading the history will give back."""
    texts = {name: rows[name].map(cache(_storable)) for name in ("run", "suite", "test", "machine")}
    return rows.assign(**texts, commit=rows["commit"].map(cache(_short_commit)))


def _run_names(rows: pd.DataFrame, run: str | int | None, by_day: bool) -> "pd.Series[str] | str":
    if given := _storable("" if run is None else str(run)):
        return given
    names = rows["run"]
    if by_day:  # In timings, the rows of one day are a run if they name none.
        names = names.mask(names == "", rows["date"].dt.strftime("%Y-%m-%d")).fillna("")
    if (names != "").all():
        return names
    others = names[names != ""].unique()
    return names.replace("", others[0] if len(others) == 1 else _digest(rows[names == ""]))


def _digest(rows: pd.DataFrame) -> str:
    named = TEST_KEY if (rows["suite"] != "").any() else ["test"]
    content = best_rows(rows)[[*named, "seconds", "status"]]
    text = content.to_csv(index=False, lineterminator="\n")
    return f"run-{hashlib.sha256(text.encode()).hexdigest()[:10]}"


def _short_commit(commit: str) -> str:
    return commit[:SHORT_HASH] if FULL_HASH.fullmatch(commit) else _storable(commit)


def _storable(text: str) -> str:
    return text.replace("\0", " ").strip().encode(errors="backslashreplace").decode()
