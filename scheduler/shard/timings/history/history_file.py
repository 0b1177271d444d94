"""A history file that is edited row by row, so that its other content stays as it was."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Collection, Iterable
from functools import cache
from math import isnan
from pathlib import Path

import pandas as pd

import reports
from scheduler.errors import InputError, Place
from scheduler.inputs.dates import day_comes_first
from scheduler.inputs.durations import unit_in
from scheduler.inputs.files import read_bytes
from scheduler.inputs.numbers import decimal_mark
from scheduler.inputs.tables import is_workbook
from scheduler.inputs.tables.sheets import text_sheets
from scheduler.shard.model.observation import Status
from scheduler.shard.model.plan_file import Row
from scheduler.shard.model.suite_names import SUITE_COLUMN
from scheduler.shard.timings.observations import without_impossible_times
from scheduler.shard.timings.read.tables import FORMAT_COLUMN, open_table, read_rows

HEADINGS = {
    "run": "run",
    "date": "date",
    "test": "test",
    "seconds": "seconds",
    "status": "status",
    "setup": "file_setup",
    "file": "file",
    "suite": SUITE_COLUMN,
}
OPTIONAL = ("commit", "machine", "startup", "retries", "retry_seconds")
"""A history gains each of these columns, under its own name, when a row first needs it."""
FORMAT = "3"
READABLE = {"1", "2", FORMAT}
"""Each row has its own format. Format 2 has no optional columns, and format 1 no suite either."""
SEPARATORS = {".csv": ",", ".tsv": "\t"}
BLANK = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*")
"""Matches a blank file in any encoding. This avoids decoding a large history, which is slow."""


class HistoryFile:
    """Both `observations` and `rows`, which has the cells, are indexed by line number."""

    def __init__(self, path: Path, add_unit: bool) -> None:
        """`add_unit` writes 2s for 2 if the header has no unit, so `--unit` cannot change it."""
        if path.suffix.lower() not in SEPARATORS:
            raise InputError("A history is a CSV file. End its name with .csv.", Place(path))
        data = read_bytes(path) if path.exists() else b""
        if is_workbook(data):
            raise InputError("This is a workbook. Save it as CSV.", Place(path))
        self.has_bom = data.startswith(codecs.BOM_UTF8)
        self.line_end = "\r\n" if b"\r" in data[: data.find(b"\n")] else "\n"
        if BLANK.fullmatch(data):
            data = (
                SEPARATORS[path.suffix.lower()].join([*HEADINGS.values(), FORMAT_COLUMN]).encode()
            )

        table = open_table(path, data, {})
        if [*table.header[:3]] == [*Row._fields]:
            raise InputError("This is a plan, not a history. Use another name.", Place(path))
        rows = without_impossible_times(read_rows(table))
        self.observations = rows.rename(index=table.lines.__getitem__)
        sheet = next(one for one in text_sheets(data, path) if one.separator == table.separator)
        self.rows = {line: [*map(sys.intern, row)] for line, row in sheet.rows()}
        self.header = self.rows[table.header_line]
        self.columns = dict(table.columns)
        self.separator = sheet.separator or ","
        self.unit = unit_in(table.heading("seconds"))
        self.suffix = "s" if add_unit and not self.unit else ""
        self.has_local_dates = day_comes_first(set(table["date"])) is not None
        self.decimal_mark = decimal_mark(table["seconds"]) or "."
        self.started_by_evenly = FORMAT_COLUMN in table.header
        if self.started_by_evenly:
            self.columns[FORMAT_COLUMN] = list(table.header).index(FORMAT_COLUMN)
            if (
                later := {*filter(str.isdecimal, table.column(self.columns[FORMAT_COLUMN]))}
                - READABLE
            ):
                message = f"This history has the newer format {max(later)}. Upgrade Evenly."
                raise InputError(message, Place(path))

    def append(self, new: pd.DataFrame) -> list[int]:
        """Returns the lines of the new rows."""
        first = max(self.rows) + 1
        new = new.set_axis(range(first, first + len(new)))
        self.rows |= {line: [""] * len(self.header) for line in new.index}
        self.observations = pd.concat([self.observations, new])
        self._write(new, [*HEADINGS, *OPTIONAL, FORMAT_COLUMN])
        return list(new.index)

    def replace(self, better: pd.DataFrame) -> None:
        self._write(better, ["seconds", "status", "setup", *OPTIONAL, FORMAT_COLUMN])
        self.observations.loc[better.index] = better[self.observations.columns]

    def remove(self, lines: Collection[int]) -> None:
        for line in lines:
            del self.rows[line]
        kept = self.observations = self.observations.drop(list(lines))
        # The removed rows may have been the only ones to show what 03/04/2027 or 1,234 means.
        if len(lines) and self.has_local_dates:
            self._write(kept[kept["date"].notna()], ["date"])
        if len(lines) and self.decimal_mark == ",":
            self._write(kept, ["seconds", "setup", "startup", "retry_seconds"])

    def to_bytes(self) -> bytes:
        encoding = "utf-8-sig" if self.has_bom else "utf-8"
        text = io.TextIOWrapper(data := io.BytesIO(), encoding, newline="")
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.line_end)
        writer.writerows(self.rows.values())
        text.flush()
        return data.getvalue()

    def _write(self, rows: pd.DataFrame, fields: Iterable[str]) -> None:
        for field in fields:
            cells = self._cells(rows, field)
            if field not in self.columns:
                if set(cells) <= {Status.PASSED if field == "status" else ""}:  # The default.
                    continue
                self._add_column(field)
            at = self.columns[field]
            for line, cell in zip(rows.index, cells, strict=True):
                row = self.rows[line]
                row += [""] * (at + 1 - len(row))
                row[at] = cell

    def _add_column(self, field: str) -> None:
        self.columns[field] = len(self.header)
        for line in self.observations.index:
            self.rows[line] += [""] * (len(self.header) + 1 - len(self.rows[line]))
        self.header.append(HEADINGS.get(field, field))

    def _cells(self, rows: pd.DataFrame, field: str) -> list[str]:
        if field == FORMAT_COLUMN:
            return [FORMAT if self.started_by_evenly else ""] * len(rows)
        if field == "date":
            dates = rows[field].drop_duplicates()
            texts = {date: date.isoformat().removesuffix("T00:00:00") for date in dates}
            return rows[field].map(texts).tolist()
        if field in ("setup", "startup"):
            return [self._number(seconds) for seconds in rows[field]]
        if field in ("retries", "retry_seconds"):
            return [self._number(value) if value else "" for value in rows[field]]
        if field == "seconds":
            numbers = map(self._number, rows[field] / (self.unit or 1))
            return [number and number + self.suffix for number in numbers]
        return [*map(cache(reports.guard), rows[field].tolist())]  # Most columns repeat one value.

    def _number(self, value: float) -> str:
        digits = "" if isnan(value) else f"{value:.6f}".rstrip("0").removesuffix(".")
        # Three decimals could be read as thousands, if no other row shows what the comma means.
        if self.decimal_mark == "," and len(digits.partition(".")[2]) == 3:
            digits += "0"
        return digits.replace(".", self.decimal_mark)
