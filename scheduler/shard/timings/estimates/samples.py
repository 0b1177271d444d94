"""Turns observations, whatever their ids, into samples of the tests that exist now."""

import pandas as pd

from scheduler.shard.matching import in_file, inner_class, match, parse_id
from scheduler.shard.model.observation import Status
from scheduler.shard.model.suite import Suite
from scheduler.shard.timings.estimates.renames import find_renames
from scheduler.shard.timings.observations import Timings

_SKIPPED = list(Status).index(Status.SKIPPED)


def samples_of(timings: Timings, suite: Suite) -> pd.DataFrame:
    """A row for each time that a test of the suite was timed. The rows are sorted by their values.

    test          its position in the suite
    runs, days    the sample's age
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
    rows = rows[["runs", "days", "seconds", "setup"]].assign(
        spelling=spellings.ngroup(), status=rows["status"].cat.codes
    )
    rows = rows.merge(links, on="spelling")
    # A part of a file's time is used only for a test that was never timed by itself.
    rows = rows[(rows["among"] == 1) | ~rows["test"].isin(rows["test"][rows["among"] == 1])]
    rows["ms"] = rows["seconds"] * 1000 / rows["among"]
    rows["setup"] = (rows["setup"] * 1000).round()
    is_part = rows["part"] != ""
    columns = ["test", "runs", "days", "ms", "setup", "status", "guessed"]
    samples = pd.concat([rows.loc[~is_part, columns], _file_totals(rows[is_part])[columns]])
    samples["ms"] = samples["ms"].round().astype("int64")
    return samples.sort_values(["test", "runs", "ms", "status"], ignore_index=True)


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
    parts = parts.sort_values(["ms", "setup", "status"])
    parts["repeat"] = parts.groupby(["test", "runs", "part"]).cumcount()
    sample = ["test", "runs", "repeat"]
    # A file that always skips one of its tests has still run as usual.
    parts["status"] = parts["status"].where(parts["status"] != _SKIPPED)
    totals = parts.groupby(sample, as_index=False).agg(
        days=("days", "first"),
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
