"""Reads the timing files of other splitters. A repeated test is one more observation."""

import re
from typing import Any

from scheduler.errors import InputError
from scheduler.inputs import limits
from scheduler.shard.model.observation import Observation
from scheduler.shard.runners.common.json_format import JsonFormat, checked_seconds, has_list

RUNTIME_LINE = re.compile(r"^([^,;\t|]+\.\w+):(-?\d+(?:\.\d+)?(?:e-?\d+)?) *$")


def _cypress_split(document: Any) -> list[Observation]:
    return [_observed(entry["spec"], entry["duration"], 1e-3) for entry in document["durations"]]


def _is_cypress_parallel(document: Any) -> bool:
    return isinstance(document, dict) and any(
        isinstance(entry, dict) and "weight" in entry for entry in document.values()
    )


def _cypress_parallel(document: Any) -> list[Observation]:
    return [_observed(spec, entry.get("time"), 1e-3) for spec, entry in document.items()]


def _is_seconds_by_test(document: Any) -> bool:
    """pytest-split and Knapsack write an object; early pytest-split wrote a list of pairs."""
    if isinstance(document, list):
        return all(isinstance(pair, list) and len(pair) == 2 for pair in document)
    if not isinstance(document, dict):
        return False
    numbers = sum(type(value) in (int, float) for value in document.values())
    return 2 * numbers >= len(document) and not any(
        isinstance(value, dict | list) for value in document.values()
    )


def _seconds_by_test(document: Any) -> list[Observation]:
    limits.TESTS.check(len(document))
    pairs = document.items() if isinstance(document, dict) else document
    return [_observed(test, seconds) for test, seconds in pairs]


def is_runtime_log(text: str) -> bool:
    """parallel_tests writes `path:seconds` lines, among whatever else the runner printed."""
    lines = [line for line in text[:10_000].splitlines() if line.strip()]
    timings = sum(bool(RUNTIME_LINE.match(line[:500])) for line in lines)
    return timings > 0 and 4 * timings >= len(lines)


def runtime_log(text: str) -> list[Observation]:
    lines = filter(None, map(RUNTIME_LINE.match, text.splitlines()))
    return [_observed(line[1], float(line[2])) for line in lines]


def _observed(test: str, time: object, unit: float = 1.0) -> Observation:
    if not test.strip():
        raise InputError(f"The time {time!r} has no test. Name the test.")
    return Observation(test.strip(), checked_seconds(time, test, unit))


JSON_FORMATS = [
    JsonFormat("cypress-split's timings", has_list("durations"), _cypress_split),
    JsonFormat("cypress-parallel's weights", _is_cypress_parallel, _cypress_parallel),
    JsonFormat("pytest-split's or Knapsack's timings", _is_seconds_by_test, _seconds_by_test),
]
