"""Reads files and folders into one table of observations."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import reports
from scheduler.errors import Faults, InputError, Place, warn
from scheduler.inputs.durations import SECONDS_IN
from scheduler.shard.matching import inner_class, match
from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.model.suite_names import suite_phrase
from scheduler.shard.timings.observations import COLUMNS, Timings, without_impossible_times
from scheduler.shard.timings.read.folders import Paths, files_in
from scheduler.shard.timings.read.formats import Purpose, Reader


class Shown(NamedTuple):
    """The tests that one report shows to have run."""

    machine: str
    """As its label or its table says, or ""."""
    tests: set[tuple[str, str]]
    """Each listed id and the nested class, if any. Such a class may have a report of its own."""
    has_failure: bool


def read_timings(
    paths: Paths, columns: Mapping[str, str] | None = None, unit: str | None = None
) -> Timings:
    """Reads reports, histories and other splitters' timing files, or folders of them.

    For tables, `columns` gives the header of each field whose name is unusual, as in
    `{"test": "Title"}`, and `unit` the unit of times that have none, as in "ms".
    """
    return Timings(read_timed(paths, Purpose.PLAN, columns, unit))


def read_timed(
    paths: Paths, purpose: Purpose, columns: Mapping[str, str] | None, unit: str | None
) -> pd.DataFrame:
    """The observations in these files. It is an error if a file has no times."""
    if unit is not None and unit not in SECONDS_IN:
        raise InputError(f"{unit!r} is not a unit of time. Use ms, s, min or h.")
    rows = _read_all(paths, Reader(purpose, columns or {}, SECONDS_IN[unit] if unit else None))
    _refuse_untimed_files(rows)
    rows = without_impossible_times(rows)
    _warn_of_untimed_tests(rows)
    return rows


def tests_run(paths: Paths, tests: Sequence[str], suite: str) -> dict[Path, Shown]:
    """For each report of the suite, which of these tests it shows. A skipped test counts as run.

    A report that names no suite counts for every suite.
    """
    rows = _read_all(paths, Reader(Purpose.VERIFY))
    names = Timings(rows).suite_names
    if names and suite not in names:
        warn(f"No report names the suite {suite!r}. Those of {suite_phrase(names)} do not count.")
    rows = rows[rows["suite"].isin(["", suite])]
    ran = rows[rows["status"] != Status.NOT_RUN.value]
    found = match(ran["test"].tolist(), tests)
    return {
        Path(str(source)): Shown(
            own["machine"].iloc[0] if own["machine"].nunique() == 1 else "",
            {
                (test, inner_class(name))
                for name in own["test"].tolist()
                for test in found.get(name, ())
            },
            bool((own["status"] == Status.FAILED.value).any()),
        )
        for source, own in ran.groupby("source")
    }


def _refuse_untimed_files(rows: pd.DataFrame) -> None:
    """A history may have no times, if those of its only run were impossible."""
    ran = rows["status"] != Status.SKIPPED.value
    untimed = rows[rows["seconds"].isna() & ran]
    if untimed.empty:
        return
    timed = rows["source"][(rows["seconds"].notna() | (rows["run"] != "")) & ran]
    with Faults() as faults:
        for source in sorted(set(untimed["source"]) - set(timed.unique())):
            message = "The tests in this file have no times. Give a report or a table with times."
            faults.add(message, Place(source))


def _warn_of_untimed_tests(rows: pd.DataFrame) -> None:
    passed = rows[rows["seconds"].isna() & (rows["status"] == Status.PASSED.value)]
    for source, tests in passed.groupby("source")["test"]:
        count = reports.counted(tests.nunique(), "test")
        warn(f"There is no time for {count}, such as {tests.min()!r}.", Place(str(source)))


def _read_all(paths: Paths, reader: Reader) -> pd.DataFrame:
    frames, reported = [], []
    with Faults() as faults:
        for file in files_in(paths):
            with faults.at(Place(file.path)):
                found = reader.read(file)
                if isinstance(found, pd.DataFrame):
                    frames.append(found)
                else:
                    source = str(file.path)
                    reported += [(source, *observation) for observation in found]
    rows = pd.DataFrame(reported, columns=["source", *Observation._fields])
    rows = rows.assign(run="", date=None, file="", commit="")[list(COLUMNS)].astype(COLUMNS)
    return pd.concat([rows, *frames], ignore_index=True)
