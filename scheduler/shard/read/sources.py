"""Files and folders, each sent to the reader of its format."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

import reports
from scheduler.durations import SECONDS_IN
from scheduler.errors import Fault, Faults, InputError, Place, warn
from scheduler.files import decode, read_bytes
from scheduler.shard import ids
from scheduler.shard.read import peers, tables
from scheduler.shard.read.documents import read_json
from scheduler.shard.read.junit import read_junit
from scheduler.shard.read.observation import NotTimingsError, Observation
from scheduler.shard.timings import COLUMNS, Status, Timings
from scheduler.table.read import OLD_EXCEL, ZIP

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

ENDINGS = (".xml", ".json", ".csv", ".tsv", ".xlsx", ".log", ".test_durations")
JSON_START = re.compile(r'\{|\[\s*([\[\]{"]|$)')
PLAN_HEADER = ["test", "machine", "seconds"]


def read_timings(
    paths: Paths, columns: Mapping[str, str] | None = None, unit: str | None = None
) -> Timings:
    """Reads reports, histories and other splitters' timing files, or folders of them.

    For tables, `columns` gives the header of each field whose name is unusual, as in
    `{"test": "Title"}`, and `unit` the unit of bare numbers, as in "ms".
    """
    if unit is not None and unit not in SECONDS_IN:
        raise InputError(f"{unit!r} is not a unit of time. Use ms, s, min or h.")
    rows = _read_all(paths, columns or {}, SECONDS_IN[unit] if unit else None)
    _check_times(rows)
    return Timings(rows)


def tests_run(paths: Paths, tests: Sequence[str]) -> dict[Path, set[str]]:
    """Which of these tests each report shows as having run. A skipped test has."""
    rows = _read_all(paths, {}, None)
    ran = rows[rows["status"] != Status.NOT_RUN.value]
    found = ids.match(ran["test"].tolist(), tests)
    return {
        Path(str(source)): {test for name in names for test in found.get(name, ())}
        for source, names in ran.groupby("source")["test"]
    }


def _check_times(rows: pd.DataFrame) -> None:
    untimed = rows[rows["seconds"].isna() & (rows["status"] != Status.SKIPPED.value)]
    if untimed.empty:
        return
    timed = rows["source"][rows["seconds"].notna() & (rows["status"] != Status.SKIPPED.value)]
    with Faults() as faults:
        for source in sorted(set(untimed["source"]) - set(timed.unique())):
            message = "Its tests have no times. Give a report or a table that has them."
            faults.add(message, Place(source))
    for source, tests in untimed[untimed["status"] == Status.PASSED.value].groupby("source")[
        "test"
    ]:
        count = reports.counted(len(tests), "test")
        warn(f"It gives no time for {count}, such as {tests.min()!r}.", Place(str(source)))


def _read_all(paths: Paths, columns: Mapping[str, str], unit: float | None) -> pd.DataFrame:
    frames, reported = [], []
    with Faults() as faults:
        for path, is_named in _files(paths):
            with faults.at(Place(path)):
                try:
                    found = _read(path, columns, unit, is_named)
                except NotTimingsError:
                    if is_named:
                        raise
                    continue
                if isinstance(found, pd.DataFrame):
                    frames.append(found)
                else:
                    source = str(path)
                    reported += [(source, *observation) for observation in found]
    rows = pd.DataFrame(reported, columns=["source", *Observation._fields])
    rows = rows.assign(run="", date=None, file="")[list(COLUMNS)].astype(COLUMNS)
    return pd.concat([rows, *frames], ignore_index=True)


def _files(paths: Paths) -> Collection[tuple[Path, bool]]:
    """Each file once, and whether it was named or only found in a folder."""
    files: dict[str, tuple[Path, bool]] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name too long)
            files[os.path.realpath(path)] = (path, True)
            continue
        inside = sorted(_walk(path))
        if not inside:
            warn("There is no report in this folder.", Place(path))
        for file in inside:
            files.setdefault(os.path.realpath(file), (file, False))
    return files.values()


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        for name in names:
            # Excel and macOS leave these beside the real files.
            if name.lower().endswith(ENDINGS) and not name.startswith(("~$", "._")):
                yield Path(parent, name)


def _read(
    path: Path, columns: Mapping[str, str], unit: float | None, is_named: bool
) -> pd.DataFrame | list[Observation]:
    data = read_bytes(path)
    found = None if data.startswith((ZIP, OLD_EXCEL)) else _read_text(decode(data, path), path)
    return _read_table(path, data, columns, unit, is_named) if found is None else found


def _read_text(text: str, path: Path) -> list[Observation] | None:
    """None for text that can only be a table."""
    text = text.lstrip()
    if not text and path.suffix.lower() == ".xml":
        raise InputError("This report is empty: its run was cut short. Write it again.")
    if not text:
        return []
    if text.startswith("<"):
        return read_junit(text)
    if JSON_START.match(text) or path.suffix.lower() == ".json":
        return read_json(text)
    return peers.runtime_log(text) if peers.is_runtime_log(text) else None


def _read_table(
    path: Path, data: bytes, columns: Mapping[str, str], unit: float | None, is_named: bool
) -> pd.DataFrame:
    if not is_named and path.suffix == ".log":
        raise NotTimingsError("This is a log of something else.")
    try:
        table = tables.open_table(path, data, columns)
    except InputError as error:
        if columns or not error.faults[0].message.startswith("No column"):
            raise
        advice = Fault("Or name the columns, as in --columns test=Title,seconds=Elapsed.")
        raise InputError([*error.faults, advice]) from None
    if not is_named and table.header == PLAN_HEADER:
        raise NotTimingsError("This is a plan.")
    return tables.observations(table, unit)
