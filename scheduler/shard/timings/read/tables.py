"""Reads timings from a CSV, TSV or XLSX table: a history, or a CI system's export."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scheduler.errors import Faults, InputError, did_you_mean, warn
from scheduler.inputs.numbers import parse_number
from scheduler.inputs.tables import Table, is_total, read_table
from scheduler.shard.model.observation import MOST_RETRIES, Status, parse_measured, status_of
from scheduler.shard.model.suite_names import SUITE_COLUMN
from scheduler.shard.timings.observations import COLUMNS

_UNITS = ("", "s", "sec", "secs", "seconds", "in seconds", "ms", "in ms", "millis", "minutes")
_TIMES = ("duration", "elapsed", "elapsed time", "runtime", "execution time", "time")
HEADERS = {
    "test": [
        *("test", "nodeid", "test name", "automatedTestName", "full name", "name", "test case"),
        *("testCaseTitle", "title", "test id", "spec", "id", "file", "test file", "path"),
    ],
    "seconds": ["seconds", *(f"{time} {unit}" for time in _TIMES for unit in _UNITS), "secs", "ms"],
    "run": ["run", "run id", "run number", "build", "build id", "build number", "pipeline id"],
    "date": ["date", "run date", "timestamp", "started at", "created at"],
    "file": ["file", "filename", "file path", "test file", "spec", "spec file", "path"],
    "status": ["status", "outcome", "result", "state"],
    "setup": ["file setup"],
    "retries": ["retries"],
    "retry_seconds": ["retry seconds"],
    "machine": ["machine", "shard"],
    "startup": ["startup"],
    "commit": ["commit", "commit sha", "commit hash", "git sha", "sha", "revision"],
}
# Some exports give only a test's short name, and keep the rest of its id in these columns.
_SCOPES = {
    "class": ["test class", "classname", "class"],
    "parent suite": ["parent suite"],
    "middle suite": ["suite"],
    "sub suite": ["sub suite"],
}
_TEXTS = ("suite", "run", "test", "file", "machine", "commit")
FORMAT_COLUMN = "evenly_format"
"""A history has this column only if Evenly started it."""


def is_own_history(data: bytes) -> bool:
    return FORMAT_COLUMN.encode() in data[:1000]


def open_table(path: Path, data: bytes, columns: Mapping[str, str]) -> Table:
    for field in columns.keys() - HEADERS.keys():
        hint = did_you_mean(field, HEADERS) or f" The fields are {', '.join(HEADERS)}."
        raise InputError(f"--columns has no field called {field!r}.{hint}")
    named = {field: [header] for field, header in columns.items()}
    # A field takes the first free column that fits it, so those that the user named go first.
    headers = named | {field: names for field, names in HEADERS.items() if field not in named}
    needs = list(dict.fromkeys(["test", "seconds", *named]))
    others = {"id": ["id"], "suite": [SUITE_COLUMN]}
    return read_table(path, headers | others | _SCOPES, needs, data=data)


def read_rows(table: Table, unit: float | None = None) -> pd.DataFrame:
    """The table's rows with no retries added up, indexed by their position in the table."""
    with Faults() as faults:
        with faults.at():
            seconds = table.seconds("seconds", unit, parse_measured)
        with faults.at():
            dates = table.moments("date")[0]
        setup = table.seconds("setup", parse=parse_measured)
    texts = {field: pd.Series(table[field], dtype="str") for field in _TEXTS if field in table}
    rows = pd.DataFrame(dict.fromkeys(_TEXTS, "") | texts).assign(
        source=str(table.path),
        date=_converted(dates, _in_utc, COLUMNS["date"]),
        seconds=np.array(seconds, dtype=float),
        setup=np.array(setup, dtype=float),
        status=_converted(table["status"], lambda word: status_of(word).value, COLUMNS["status"]),
        retries=_optional(table, "retries").fillna(0),
        retry_seconds=_optional(table, "retry_seconds").fillna(0),
        startup=_optional(table, "startup"),
    )
    if _has_full_ids(table):  # Its `file` is where a test is defined, not where it runs.
        rows = rows.assign(
            test=[a or b for a, b in zip(table["id"], table["test"], strict=True)], file=""
        )
    return _with_unique_ids(_tests_only(rows, table), table)[list(COLUMNS)].astype(COLUMNS)


def observations(table: Table, unit: float | None) -> pd.DataFrame:
    """The rows, with the retries within each run added up."""
    rows = read_rows(table, unit)
    named = rows["run"] != ""
    key = ["suite", "run", "test", "file"]
    retried = (named | _has_full_ids(table)) & rows.duplicated(key, keep=False)
    if named.any():  # Rows from before the table had runs are older than them all.
        rows["run"] = rows["run"].mask(~named & rows["date"].isna(), "0")
    if not retried.any():
        return rows
    return pd.concat([rows[~retried], _added_up(rows[retried], key)])


def _added_up(repeats: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """Rows are in no known order, so the best one counts as the last attempt.

    Any other row is a retry if it failed. If it passed, it may be another test with the same name.
    """
    rows = repeats.sort_values(["status", "seconds", "machine", "startup", "commit"])
    is_retry = rows.duplicated(key) & (rows["status"] == Status.FAILED.value)
    by_test = rows.assign(
        retries=rows["retries"] + is_retry,
        retry_seconds=rows["retry_seconds"].mask(is_retry, rows["seconds"]),
    ).groupby(key)
    added = by_test.agg(
        dict.fromkeys(["source", "status", "machine", "startup", "commit"], "first")
        | dict.fromkeys(["date", "setup"], "max")
        | dict.fromkeys(["retries", "retry_seconds"], "sum")
    )
    return added.assign(seconds=by_test["seconds"].sum(min_count=1)).reset_index().astype(COLUMNS)


def _converted(values: Sequence[Any], convert: Callable[[Any], object], dtype: Any) -> Any:
    """Converts each distinct value once, as a long column has few. None stays missing."""
    codes, distinct = pd.factorize(np.fromiter(values, object, len(values)))
    return pd.array([*map(convert, distinct)], dtype).take(codes, allow_fill=True)


def _optional(table: Table, field: str) -> "pd.Series[float]":
    """A column of numbers that another tool's table may use for something else."""
    values: list[float | None] = []
    try:
        if field == "retries" and field in table:
            values = table.parse(field, _count)
        elif field in table:
            values = table.seconds(field, parse=parse_measured)
    except InputError as error:
        first = error.faults[0]
        warn(f"The column {table.heading(field)!r} is not used. {first.message}", first.place)
    return pd.Series(
        np.array(values, dtype=float) if values else None, range(len(table)), dtype=float
    )


def _count(text: str) -> float:
    if not (count := parse_number(text)).is_integer() or count > MOST_RETRIES:
        raise InputError(f"{text!r} is not a number of retries.")
    return count


def _has_full_ids(table: Table) -> bool:
    """An export such as pytest-csv's has an `id` column of `FILE::NAME`, and holds one run."""
    return "id" in table and any("::" in test for test in table["id"][:1])


def _in_utc(moment: date | datetime) -> pd.Timestamp:
    stamp = pd.Timestamp(moment).floor("s")
    return stamp.tz_convert(UTC).tz_localize(None) if stamp.tzinfo else stamp


def _tests_only(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Drops the notes and the totals that people put under a table."""
    labelled = [test for test in rows["test"].unique() if not test or is_total(test, adds_up=True)]
    if not labelled:
        return rows
    is_note = rows["seconds"].isna() & (rows["status"] == Status.PASSED.value)
    totals = rows["test"].isin(labelled) & (is_note | _adds_up(rows))
    for row in rows.index[totals & (rows["test"] != "")]:
        warn("This row looks like a total, so it is skipped.", table.place(row, "test"))
    rows = rows[~totals]
    with Faults() as faults:
        for row in rows.index[rows["test"] == ""]:
            faults.add("This row has a time but no test. Name the test.", table.place(row, "test"))
    return rows


def _adds_up(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Finds totals. Sorting may have moved one, and `record` may have added runs below it."""
    seconds, has_run = rows["seconds"].fillna(0), rows["run"] != ""
    above = seconds.cumsum().shift().where(has_run.shift(-1, fill_value=False))
    gaps = [(seconds - rest).abs() / rest for rest in (seconds.sum() - seconds, above)]
    return (gaps[0] < 0.01) | (gaps[1] < 0.01)


def _with_unique_ids(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """If tests share a name, adds the file, class or suite that differs to their ids."""
    fields = [field for field in ("file", *_SCOPES) if field in table and any(table[field])]
    if not fields:
        return rows
    bare = rows["test"][~rows["test"].str.contains("::", regex=False)]
    prefix = pd.Series("", bare.index, dtype="str")
    for field in fields:
        scope = pd.Series(table[field], dtype="str")[bare.index]
        # A blank sub suite means that the test is in none. Any other blank means unknown.
        scopes = scope if field == "sub suite" else scope.mask(scope == "")
        shared = (scopes.groupby([prefix, bare]).transform("nunique") > 1) & (scope != "")
        prefix += (scope + "::").where(shared, "")
    return rows.assign(test=(prefix + bare).reindex(rows.index).fillna(rows["test"]))
