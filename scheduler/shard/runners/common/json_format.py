"""What a reader of JSON timings must provide, and helpers for such readers."""

from collections.abc import Callable
from math import isnan, nan
from typing import Any, NamedTuple

from scheduler.errors import InputError
from scheduler.shard.model.observation import Observation, if_possible
from scheduler.shard.runners.registry import load_all


class NotTimingsError(InputError):
    """The file holds something other than timings. Such a file in a folder is skipped."""


class JsonFormat(NamedTuple):
    name: str
    """For messages, as in "a Jest report"."""
    recognises: Callable[[Any], bool]
    read: Callable[[Any], list[Observation]]
    label_keys: tuple[str, ...] = ()
    """`run` adds its label only to a JSON file that has all of these keys."""


class LineFormat(NamedTuple):
    """A report that has a JSON object on each line. Both functions take its text."""

    recognises: Callable[[str], bool]
    read: Callable[[str], list[Observation]]


def has_list(key: str) -> Callable[[Any], bool]:
    return lambda document: isinstance(document, dict) and isinstance(document.get(key), list)


def checked_seconds(value: object, test: str, unit: float = 1.0) -> float:
    """A time from a JSON document, where null means that there is none."""
    if value is None:
        return nan
    if isinstance(value, bool) or not isinstance(value, int | float) or isnan(value):
        raise InputError(f"The time of {test!r} is {value!r}. It must be a number.")
    return if_possible(value * unit)


def json_reports() -> list[JsonFormat]:
    return load_all("reports", "JSON_REPORT")


def line_reports() -> list[LineFormat]:
    return load_all("reports", "LINE_REPORT")
