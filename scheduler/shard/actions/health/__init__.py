"""Reads the health of a suite from its history: what it costs, what got slower, what is flaky."""

from dataclasses import dataclass

import pandas as pd

from scheduler.errors import InputError
from scheduler.shard.actions.health.flaky import flaky_tests
from scheduler.shard.actions.health.folders import folder_times
from scheduler.shard.actions.health.runs import numbered, run_totals, usual_times
from scheduler.shard.actions.health.slower import rose_together, slower_tests
from scheduler.shard.actions.plan import choose_suite
from scheduler.shard.model.suite_names import check_name, suite_phrase
from scheduler.shard.timings.observations import Timings
from scheduler.shard.timings.read.folders import Paths
from scheduler.shard.timings.read.sources import read_timings


@dataclass(frozen=True, eq=False)
class Health:
    """Times are seconds. `before` is a time in the first whole runs, and `seconds` in the latest.

    runs      oldest first: run, date, commit, tests, failed, seconds, retry_seconds, setup, partial
    slower    test, before, seconds, and the run, date and commit since which it has been slower
    together  the same, for tests that got slower at once, as they do on a slow machine
    new       test, seconds, and the run, date and commit that first had it
    flaky     test, runs, flaky_runs, retries, failures, lost, and its last flaky run, date, commit
    folders   folder, top, tests, before, seconds
    unknown   the fields that the history lacks, of run, status, retries, commit and machine
    """

    suite: str
    runs: pd.DataFrame
    slower: pd.DataFrame
    together: pd.DataFrame
    new: pd.DataFrame
    flaky: pd.DataFrame
    folders: pd.DataFrame
    unknown: tuple[str, ...]

    @property
    def seconds(self) -> float:
        """What the tests of a run take now, on all machines together."""
        return float(self.folders["seconds"].sum())

    @property
    def before(self) -> float:
        return float(self.folders["before"].sum())


def health(history: Timings | Paths, *, suite: str | None = None) -> Health:
    """`suite` names one of several suites, as in `plan`."""
    check_name(suite)
    timings = history if isinstance(history, Timings) else read_timings(history)
    name = choose_suite(timings, suite)
    own = timings.of_suite(name)
    if own.observations.empty:
        others = timings.suite_names
        advice = f"They are of {suite_phrase(others)}." if others else "Record a run first."
        raise InputError(f"These timings have no run to report on. {advice}")

    rows, tests = numbered(own)
    runs = run_totals(rows)
    whole = runs.index[~runs["partial"]]
    tests = tests.join(usual_times(rows, whole))
    current = tests[tests["seconds"].notna()]
    new = current[current["order"] > whole[0]].sort_values(
        "seconds", ascending=False, kind="stable"
    )

    slower, unknown = slower_tests(rows, current.index), _unknown(own.observations)
    is_together = rose_together(slower, current["file"]) & ("machine" in unknown)

    def named(found: pd.DataFrame) -> pd.DataFrame:
        """Gives the tests and the runs their names in place of their numbers."""
        found = tests[["test"]].join(found, how="right")
        found = found.join(runs[["run", "date", "commit"]], on="order")
        return found.drop(columns="order").reset_index(drop=True)

    return Health(
        suite=name,
        runs=runs.reset_index(drop=True),
        slower=named(slower[~is_together]),
        together=named(slower[is_together]),
        new=named(new[["seconds", "order"]]),
        flaky=named(flaky_tests(rows)),
        folders=folder_times(tests),
        unknown=unknown,
    )


def _unknown(rows: pd.DataFrame) -> tuple[str, ...]:
    """A history with no such column cannot be told from one in which it is always empty."""
    shown = {
        "run": (rows["run"] != "") | rows["date"].notna(),
        "status": rows["status"] != "passed",
        "retries": rows["retries"] > 0,
        "commit": rows["commit"] != "",
        "machine": rows["machine"] != "",
    }
    return tuple(field for field, known in shown.items() if not known.any())
