"""The JSON report of Jest, and Vitest's copy of it: tests by file, in milliseconds."""

from collections.abc import Iterator
from math import nan
from typing import Any

from scheduler.shard.read.observation import Observation, add_up, beyond, checked_seconds, status_of
from scheduler.shard.timings import Status


def recognises(report: Any) -> bool:
    return isinstance(report, dict) and isinstance(report.get("testResults"), list)


def read(report: Any) -> list[Observation]:
    is_jest = "wasInterrupted" in report
    return add_up(test for file in report["testResults"] for test in _tests(file, is_jest))


def _tests(file: Any, is_jest: bool) -> Iterator[Observation]:
    # Titles are joined as in the same runner's JUnit, so that both reports give one id.
    separator = " " if is_jest else " > "
    tests = []
    for result in file["assertionResults"]:
        name = separator.join([*result.get("ancestorTitles", []), result["title"]])
        test = f"{file['name']}::{name.strip()}"
        seconds = checked_seconds(result.get("duration"), test, 1e-3)
        tests.append(Observation(test, seconds, status_of(result["status"])))
    if not tests:  # The file failed to load.
        yield Observation(file["name"], nan, Status.NOT_RUN)
    span = (file.get("endTime", nan) - file.get("startTime", nan)) / 1000
    setup = beyond(span, tests)
    # Vitest's span leaves the hooks out, so a span with nothing to spare proves nothing.
    yield from (test._replace(setup=setup if setup >= 0.001 else nan) for test in tests)
