"""Jest's reports. Its JSON has the tests of each file, with times in milliseconds."""

from collections.abc import Iterator
from math import nan
from typing import Any
from xml.etree.ElementTree import Element

from scheduler.errors import warn
from scheduler.shard.model.observation import (
    MOST_RETRIES,
    Observation,
    Status,
    add_up,
    extra_time,
    status_of,
)
from scheduler.shard.runners.common.json_format import JsonFormat, checked_seconds, has_list
from scheduler.shard.runners.common.junit import Dialect, file_of_case


def junit_dialect(root: Element, suite: Element, case: Element) -> Dialect | None:
    if root.get("name") == "jest tests" and not file_of_case(case, suite, case.get("file", "")):
        warn(
            "A Jest report names no files, so its tests cannot be matched to them. "
            "Set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true for Jest."
        )
    return None  # The default dialect reads it.


def _is_jest_report(report: Any) -> bool:
    return has_list("testResults")(report) and "wasInterrupted" in report


def read(report: Any, separator: str = " ") -> list[Observation]:
    """Titles are joined with the separator of the JUnit report, so that both give the same id."""
    return add_up(test for file in report["testResults"] for test in _tests(file, separator))


def _tests(file: Any, separator: str) -> Iterator[Observation]:
    tests = []
    for result in file["assertionResults"]:
        name = separator.join([*result.get("ancestorTitles", []), result["title"]])
        test = f"{file['name']}::{name.strip()}"
        seconds = checked_seconds(result.get("duration"), test, 1e-3)
        tests.append(_with_retries(Observation(test, seconds, status_of(result["status"])), result))
    if not tests:  # The file failed to load.
        yield Observation(file["name"], nan, Status.NOT_RUN)
    span = (file.get("endTime", nan) - file.get("startTime", nan)) / 1000
    setup = extra_time(span, tests)
    # Vitest leaves the hooks out of this span, so no extra time does not mean no set-up.
    yield from (test._replace(setup=setup if setup >= 0.001 else nan) for test in tests)


def _with_retries(test: Observation, result: Any) -> Observation:
    """Neither runner times each attempt, so the attempts are taken to be equally long."""
    if "invocations" in result:  # Jest counts the attempts, and times the last.
        retries = min(max(int(result["invocations"] or 1) - 1, 0), MOST_RETRIES)
        seconds = test.seconds * (retries + 1)
    else:  # Vitest times them all together, and keeps their errors after a pass.
        retries = len(result.get("failureMessages") or ()) if test.status is Status.PASSED else 0
        seconds = test.seconds
    if not retries:
        return test
    spent = seconds * retries / (retries + 1)
    return test._replace(seconds=seconds, retries=retries, retry_seconds=spent)


JSON_REPORT = JsonFormat("a Jest report", _is_jest_report, read, ("testResults", "numTotalTests"))
