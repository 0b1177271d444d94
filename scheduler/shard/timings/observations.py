"""The times of past runs as one table, whatever files they came from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from scheduler.inputs import limits
from scheduler.shard.id_list import suite_of
from scheduler.shard.matching import distinct
from scheduler.shard.model.observation import LONGEST_TEST, Status
from scheduler.shard.model.suite import Suite
from scheduler.shard.timings.typical_run import typical_run

COLUMNS: dict[str, Any] = {
    "source": "str",
    "suite": "str",
    "run": "str",
    "date": "datetime64[s]",
    "test": "str",
    "file": "str",
    "seconds": "float64",
    "setup": "float64",
    "status": pd.CategoricalDtype([status.value for status in Status], ordered=True),
    "retries": "int32",
    "retry_seconds": "float64",
    "machine": "str",
    "startup": "float64",
    "commit": "str",
}


@dataclass(frozen=True, eq=False)
class Timings:
    """Observations of tests, a row each, with a test's retries already added up.

    source    the file that the row was read from
    suite     the suite's name, or "" if the source names none
    run       the CI run, or "" if the source names none
    date      when it ran, or NaT
    test      the id, as the source spells it
    file      the test's file if the source has a column for it, or ""
    seconds   the test's own time, or NaN if the source gives none
    setup     the seconds that the test's file took outside its tests, or NaN
    status    a `Status`
    retries   how many attempts came before the last. They took `retry_seconds` of `seconds`,
              which is 0 if the source does not time them.
    machine   which of the run's machines ran it, or ""
    startup   the seconds that the runner took there outside all tests and set-up, or NaN
    commit    the commit that was tested, or ""
    """

    observations: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
    )

    @property
    def sources(self) -> list[Path]:
        """The files that the observations came from, including those found in folders."""
        return [Path(source) for source in self.observations["source"].unique()]

    @cached_property
    def suite_names(self) -> frozenset[str]:
        return frozenset(self.observations["suite"].unique()) - {""}

    def of_suite(self, name: str) -> "Timings":
        """The observations of this suite, and those with no suite name, which may belong to it."""
        rows = self.observations
        if not self.suite_names:
            return self
        own = rows["suite"] == name
        # If a run has rows with this suite's name, its rows with no name belong to another suite.
        named_runs = set(rows["run"][own].unique()) - {""}
        kept = own | ((rows["suite"] == "") & ~rows["run"].isin(named_runs))
        return self if kept.all() else Timings(rows[kept])

    @cached_property
    def current(self) -> pd.DataFrame:
        """The observations of the recent run that best shows which tests exist."""
        rows = self.observations
        tests, named = rows["test"], rows["suite"] != ""
        # If the rows with no name share no test with the named rows, they are another suite's.
        if 0 < named.sum() < len(rows) and not tests[~named].isin(tests[named]).any():
            return Timings(rows[named]).current
        return rows[typical_run(tests, self.ages)]

    @cached_property
    def ages(self) -> pd.DataFrame:
        """The age of each observation, in `runs` and in `days` before the newest observation.

        If rows name no run, each day counts as one run. A row with no run and no date is new.
        """
        rows = self.observations[["run", "date"]]
        day = _days_before_newest(rows["date"]).where(rows["run"] == "") // 1
        runs = rows.groupby(["run", day.rename("day")], dropna=False)
        ages = _ages(runs["date"].max().reset_index())
        return ages.take(runs.ngroup().to_numpy()).set_axis(rows.index)

    def suite(self, runner: str | None = None, tests: Iterable[str] | None = None) -> Suite:
        """The suite of these tests, or of the `current` ones. The timings give each test's file."""
        rows = self.observations
        if tests is None:
            current = self.current["test"].unique().tolist()
            limits.TESTS.check(len(current))
            tests = distinct(current)
        placed = rows.loc[rows["file"] != "", ["test", "file"]].join(self.ages["runs"])
        latest = placed.sort_values(["runs", "file"]).drop_duplicates("test")
        return suite_of(tests, runner, dict(latest[["test", "file"]].to_numpy().tolist()))


def without_impossible_times(rows: pd.DataFrame) -> pd.DataFrame:
    """A time from a frozen clock counts as no time."""
    times = rows[["seconds", "setup", "startup", "retry_seconds"]]
    possible = times.where((times >= 0) & (times <= LONGEST_TEST)).fillna({"retry_seconds": 0})
    return rows.assign(**{str(name): column for name, column in possible.items()})


def _ages(runs: pd.DataFrame) -> pd.DataFrame:
    placed = runs[(runs["run"] != "") | runs["date"].notna()]
    names = placed["run"].to_dict()
    by_name = placed.loc[sorted(names, key=lambda row: _natural(names[row]))]
    # A run with no date is placed by its number. If it has no number, it comes before the rest.
    dates = by_name["date"].ffill() if by_name["run"].str.isdecimal().all() else by_name["date"]
    dates = dates.sort_values(kind="stable", na_position="first").bfill()
    ages = {"runs": range(len(dates))[::-1], "days": _days_before_newest(dates).fillna(0)}
    return pd.DataFrame(ages).reindex(runs.index, fill_value=0)


def _days_before_newest(dates: "pd.Series[pd.Timestamp]") -> "pd.Series[float]":
    return dates.rsub(dates.max()).astype("timedelta64[s]") / pd.Timedelta(days=1)


def _natural(run: str) -> tuple[list[str], str]:
    """Sorts run 9 before run 10."""
    return [part.zfill(40) if part.isdecimal() else part for part in re.split(r"(\d+)", run)], run
