"""Turns observations, whatever their ids, into samples of the tests that exist now."""

import pandas as pd

from scheduler.shard.matching import in_file, inner_class, match, parse_id
from scheduler.shard.model.observation import Status
from scheduler.shard.model.suite import Suite
from scheduler.shard.timings.estimates.renames import find_renames
from scheduler.shard.timings.observations import Timings

PASSED, _SKIPPED = map(list(Status).index, (Status.PASSED, Status.SKIPPED))
NO_MACHINE = -1
LEAST_IMPORT = 0.01
"""No runner loads a file in fewer seconds than this, so a shorter set-up has left that out."""


def samples_of(timings: Timings, suite: Suite) -> pd.DataFrame:
    """A row for each time that a test of the suite was timed. The rows are sorted by their values.

    test          its position in the suite
    file          a number for its file
    runs, days    the sample's age
    machine       a number for the machine that ran it, or `NO_MACHINE`
    ms, setup     its time, and its file's set-up or NaN
    status        its position in `Status`
    guessed       whether it comes from an older test with a similar name
    """
    rows = timings.observations.join(timings.ages)
    rows["seconds"] = rows["seconds"].mask(
        rows["seconds"].isna() & (rows["status"] == "skipped"), 0
    )
    rows = rows[rows["seconds"].notna()]
    spellings = rows.groupby(["test", "file"])
    links = _links(spellings["runs"].min().reset_index(), suite)
    rows = rows[["runs", "days", "seconds", "setup", "startup"]].assign(
        spelling=spellings.ngroup(),
        status=rows["status"].cat.codes,
        machine=pd.factorize(rows["machine"].mask(rows["machine"] == ""), sort=True)[0],
    )
    rows = rows.merge(links, on="spelling")
    files = pd.factorize(pd.Series([test.file for test in suite.tests], dtype="str"))[0]
    rows["file"] = files[rows["test"]]
    if suite.default_setup:
        rows["setup"] = _with_default_setup(rows, suite)
    # A part of a file's time is used only for a test that was never timed by itself.
    rows = rows[(rows["among"] == 1) | ~rows["test"].isin(rows["test"][rows["among"] == 1])]
    rows["ms"] = rows["seconds"] * 1000 / rows["among"]
    rows["setup"] = (rows["setup"] * 1000).round()
    is_part = rows["part"] != ""
    columns = ["test", "file", "runs", "days", "machine", "ms", "setup", "status", "guessed"]
    samples = pd.concat([rows.loc[~is_part, columns], _file_totals(rows[is_part])[columns]])
    samples["ms"] = samples["ms"].round().astype("int64")
    return samples.sort_values(["test", "runs", "ms", "status", "machine"], ignore_index=True)


def _with_default_setup(rows: pd.DataFrame, suite: Suite) -> "pd.Series[float]":
    """Fills in the cost of loading each file, which the runner's own reports leave out.

    A run under Evenly, which has a start-up, measures it. A file that has no such measurement is
    taken to be like those that have.
    """
    least = rows["startup"].notna().map({True: LEAST_IMPORT, False: suite.default_setup})
    measured = rows["setup"].where(rows["setup"] >= least)
    of_file = measured.groupby(rows["file"]).median()
    typical = measured[rows["startup"].notna()].groupby(rows["file"]).median().dropna()
    default = typical.median() if len(typical) else suite.default_setup
    filled = measured.fillna(rows["file"].map(of_file)).fillna(default)
    # A time that was reported for a whole file has everything in it.
    is_file = rows["test"].map(pd.Series([test.id == test.file for test in suite.tests]))
    is_whole = (is_file & (rows["part"] == "")) | (rows["among"] > 1)
    return filled.mask(is_whole, rows["setup"])


def _links(reported: pd.DataFrame, suite: Suite) -> pd.DataFrame:
    """Links each `spelling` to a listed `test`, as a `part` of it or as one `among` several."""
    listed = {test.id: position for position, test in enumerate(suite.tests)}
    names = [
        test if not file or test in listed else in_file(test, file)
        for test, file in zip(reported["test"].tolist(), reported["file"].tolist(), strict=True)
    ]
    found = match(names, list(listed))
    ages = dict(zip(names, reported["runs"].tolist(), strict=True))
    moved, renamed = find_renames(ages, listed, found)
    found |= moved | renamed
    links = [
        (spelling, listed[test], len(found[name]), _part(name, test), name in renamed)
        for spelling, name in enumerate(names)
        for test in found.get(name, ())
    ]
    types = {"spelling": int, "test": int, "among": int, "part": str, "guessed": bool}
    return pd.DataFrame(links, columns=list(types)).astype(types)


def _part(reported: str, listed: str) -> str:
    """If the listed id covers several reported tests, the project and name of this one."""
    if reported == listed:
        return ""
    part, whole = parse_id(reported), parse_id(listed)
    if inner_class(reported) != inner_class(listed):
        return reported
    is_part = (part.name and not whole.name) or (part.project and not whole.project)
    return f"[{part.project}]{part.name}" if is_part else ""


def _file_totals(parts: pd.DataFrame) -> pd.DataFrame:
    """Adds up the tests of each listed file, and its set-up, for each time that they ran."""
    parts = parts.sort_values(["ms", "setup", "status", "machine"])
    parts["repeat"] = parts.groupby(["test", "runs", "part"]).cumcount()
    sample = ["test", "runs", "repeat"]
    # A file that always skips one of its tests has still run as usual.
    parts["status"] = parts["status"].where(parts["status"] != _SKIPPED)
    totals = parts.groupby(sample, as_index=False).agg(
        file=("file", "first"),
        days=("days", "first"),
        machine=("machine", "last"),
        ms=("ms", "sum"),
        setup=("setup", "mean"),
        status=("status", "max"),
        guessed=("guessed", "all"),
    )
    return totals.assign(
        ms=totals["ms"] + totals["setup"].fillna(0),
        setup=float("nan"),
        status=totals["status"].fillna(_SKIPPED).astype("int8"),
    )
