"""Sends a file to the reader for its format. In a folder, files of other kinds are skipped."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

import pandas as pd

from scheduler.errors import Fault, InputError, Place, warn
from scheduler.inputs.files import decode, read_bytes
from scheduler.inputs.tables import NoColumnError, is_workbook
from scheduler.shard.model.observation import Observation
from scheduler.shard.model.suite_names import SUITE_COLUMN
from scheduler.shard.runners.common.json_format import NotTimingsError, json_reports, line_reports
from scheduler.shard.runners.labels import read_label
from scheduler.shard.timings.read import splitters, tables
from scheduler.shard.timings.read.folders import File
from scheduler.shard.timings.read.json_reports import read_json
from scheduler.shard.timings.read.junit import read_junit
from scheduler.shard.timings.read.machines import with_a_machine, with_label

JSON_START = re.compile(r'\{|\[\s*([\[\]{"]|$)')
PATH_LIKE = re.compile(r"[./:]")
PLAN_HEADER = ["test", "machine", "seconds"]


class Purpose(Enum):
    PLAN = auto()
    RECORD = auto()
    """Reads one run, so a history in a folder is skipped."""
    VERIFY = auto()
    """Also skips other splitters' timing files, which do not show that a test has just run."""


@dataclass(frozen=True)
class Reader:
    purpose: Purpose
    columns: Mapping[str, str] = field(default_factory=dict)
    unit: float | None = None

    def read(self, file: File) -> pd.DataFrame | list[Observation]:
        data = read_bytes(file.path)
        if file.is_named:
            return self._any(file, data)
        if file.path.suffix.lower() == ".log":
            return self._log_in_folder(file.path, data)
        with suppress(NotTimingsError):
            return self._any(file, data)
        return []

    def _any(self, file: File, data: bytes) -> pd.DataFrame | list[Observation]:
        # Decoding a large history only to see that it is a table would be slow.
        if is_workbook(data) or (file.path.suffix == ".csv" and tables.is_own_history(data)):
            return self._table(file, data)
        text = decode(data, file.path).lstrip()
        if (found := self._text(file, text)) is None:
            return self._table(file, data)
        label = read_label(text)
        if self.purpose is Purpose.RECORD:
            label = with_a_machine(label, found)
        return with_label(found, label)

    def _text(self, file: File, text: str) -> list[Observation] | None:
        """Returns None if the text can only be a table."""
        suffix = file.path.suffix.lower()
        if not text:
            # A first run plans from an empty file, which may be named like a splitter's JSON file.
            if suffix == ".xml" or (suffix == ".json" and self.purpose is not Purpose.PLAN):
                raise InputError("This report is empty: its run was cut short. Write it again.")
            return []
        if text.startswith("<"):
            return read_junit(text)
        for report in line_reports():
            if report.recognises(text):
                return report.read(text)
        if JSON_START.match(text) or suffix == ".json":
            return self._json(file, text)
        return splitters.runtime_log(text) if splitters.is_runtime_log(text) else None

    def _json(self, file: File, text: str) -> list[Observation]:
        reports_only = self.purpose is Purpose.VERIFY and not file.is_named
        found = read_json(text, json_reports() + ([] if reports_only else splitters.JSON_FORMATS))
        # A summary such as {"passed": 4, "failed": 1} has the shape of pytest-split's timings.
        return found if file.is_named or any(PATH_LIKE.search(o.test) for o in found) else []

    def _log_in_folder(self, path: Path, data: bytes) -> list[Observation]:
        """A log may hold anything, even markup or binary data, so nothing in it is an error."""
        with suppress(InputError):
            log = decode(data, path)
            if splitters.is_runtime_log(log) and self.purpose is not Purpose.VERIFY:
                return splitters.runtime_log(log)
        return []

    def _table(self, file: File, data: bytes) -> pd.DataFrame | list[Observation]:
        # The options describe another tool's export, which may be given with Evenly's history.
        is_own = tables.is_own_history(data)
        columns, unit = ({}, None) if is_own else (self.columns, self.unit)
        try:
            table = tables.open_table(file.path, data, columns)
        except NoColumnError as error:
            if not file.is_named:
                warn("Skipped: this table has no column of tests or of times.", Place(file.path))
                return []
            advice = Fault("Or name the columns, as in --columns test=Title,seconds=Elapsed.")
            raise error if columns else InputError([*error.faults, advice]) from None
        is_history = is_own or len(set(table["run"])) > 1
        is_plan = table.header in (PLAN_HEADER, [*PLAN_HEADER, SUITE_COLUMN])
        is_unwanted = is_plan or (is_history and self.purpose is not Purpose.PLAN)
        return [] if is_unwanted and not file.is_named else tables.observations(table, unit)
