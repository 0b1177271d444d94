"""A file's rows as text: a sheet for each of a workbook's, or for each separator to try."""

import csv
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import reports
from scheduler import limits
from scheduler.errors import InputError, Place
from scheduler.table.header import Row

SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    """`rows` gives each row with its line number, from the top every time."""

    rows: Callable[[], Iterator[tuple[int, Row]]]
    name: str | None = None
    separator: str | None = None


def text_sheets(text: str, path: Path) -> list[Sheet]:
    csv.field_size_limit(limits.FILE_BYTES.most)  # A cell may hold a whole stack trace.
    data = text.encode()  # Readers share these bytes; each StringIO would copy the text.
    return [Sheet(partial(_text_rows, data, mark, path), separator=mark) for mark in SEPARATORS]


def workbook_sheets(data: bytes, path: Path) -> list[Sheet]:
    from openpyxl import load_workbook

    with _opening(path):
        unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
        limits.WORKBOOK_BYTES.check(unpacked, Place(path))
        with warnings.catch_warnings(action="ignore"):  # Of styles, which Evenly does not read.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [Sheet(partial(_workbook_rows, sheet, path), sheet.title) for sheet in shown]


def _text_rows(data: bytes, separator: str, path: Path) -> Iterator[tuple[int, Row]]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        message = 'A quote (") opens a cell here and does not close it. Add or remove one.'
        raise InputError(message, Place(path, line)) from None


def _workbook_rows(sheet: Any, path: Path) -> Iterator[tuple[int, Row]]:
    with _opening(path):
        sheet.reset_dimensions()  # Some programs declare too few rows.
        for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            yield line, [_text(value) for value in values]


def _text(value: object) -> str:
    match value:
        case str():
            return reports.unescape_cell(value)
        case None:
            return ""
        case datetime():
            return (value.date() if value.time() == time() else value).isoformat()
        case timedelta():
            return f"{value.total_seconds():.4f}s"
        case float() if value.is_integer():
            return str(int(value))
    return str(value)


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in zip, zlib, XML or openpyxl code.
        message = "This is not a workbook that Evenly can read. Save it again as XLSX or CSV."
        raise InputError(message, Place(path)) from error
