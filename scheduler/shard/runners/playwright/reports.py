"""Playwright's reports. Its JSON has a result for each attempt, with times in milliseconds."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from math import nan
from statistics import mean
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from scheduler.inputs import limits
from scheduler.shard.model.observation import Observation, Status, add_up, status_of, total
from scheduler.shard.runners.common.json_format import (
    JsonFormat,
    NotTimingsError,
    checked_seconds,
    has_list,
)
from scheduler.shard.runners.common.junit import Dialect, is_source_file
from scheduler.shard.runners.playwright.ids import playwright_id

RUNNER_OVERHEAD = 0.05
"""Up to this many seconds between two tests are the runner's own work, and not set-up."""


class Test(NamedTuple):
    id: str
    unit: tuple[str, str]
    """Its file and project."""
    results: list[Any]
    expected: str
    """The status that makes it a pass. It is "failed" for a test that is marked `test.fail()`."""


def junit_dialect(root: Element, suite: Element, case: Element) -> Dialect | None:
    has_marks = "id" in root.attrib and "hostname" in suite.attrib
    return Dialect(_junit_id) if has_marks and is_source_file(case.get("classname", "")) else None


def _junit_id(case: Element, suite: Element, file: str) -> str:
    project = suite.get("hostname", "")
    title = case.get("name", "").removeprefix(f"[{project}] ")
    return playwright_id(case.get("classname", ""), project, [title])


def _read(report: Any) -> list[Observation]:
    tests = [test for suite in report["suites"] for test in _tests(suite, suite["file"], [])]
    if tests and not any(test.results for test in tests):
        raise NotTimingsError("This lists tests but has no times. Give the report of a run.")
    setups = _setups(tests)
    return add_up(_observation(test, setups.get(test.unit, nan)) for test in tests)


def _observation(test: Test, setup: float) -> Observation:
    statuses = [_status(test, result) for result in test.results] or [Status.NOT_RUN]
    seconds = [_seconds(test, result) for result in test.results]
    # A serial group is retried whole, with its tests that passed. Those did not cause the retry.
    retried = [s for s, was in zip(seconds[:-1], statuses, strict=False) if was is Status.FAILED]
    return Observation(
        test.id,
        total(seconds),
        statuses[-1],
        setup,
        retries=len(retried),
        retry_seconds=total([0.0, *retried]),
    )


def _status(test: Test, result: Any) -> Status:
    if test.expected == "failed" and result["status"] != "skipped":
        return Status.PASSED if result["status"] == "failed" else Status.FAILED
    return status_of(result["status"])


def _tests(suite: Any, file: str, titles: list[str]) -> Iterator[Test]:
    limits.NESTING.check(len(titles))
    for spec in suite.get("specs", []):
        for test in spec["tests"]:
            project = test.get("projectName", "")
            test_id = playwright_id(file, project, [*titles, spec["title"]])
            yield Test(test_id, (file, project), test["results"], test.get("expectedStatus", ""))
    for inner in suite.get("suites", []):
        yield from _tests(inner, file, [*titles, inner["title"]])


def _seconds(test: Test, result: Any) -> float:
    # An attempt that was interrupted has a duration of -1.
    return checked_seconds(None if result["duration"] == -1 else result["duration"], test.id, 1e-3)


def _setups(tests: list[Test]) -> dict[tuple[str, str], float]:
    """No duration includes `beforeAll` or `afterAll`, but they delay the worker's next start."""
    attempts = sorted(
        (result["workerIndex"], _start(result), _seconds(test, result), test.unit)
        for test in tests
        for result in test.results
        if result.get("workerIndex", -1) >= 0 and "startTime" in result and result["duration"] >= 0
    )
    gaps: dict[tuple[str, str], dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (worker, start, seconds, unit), (next_worker, next_start, *_) in pairwise(attempts):
        if worker == next_worker and (gap := next_start - start - seconds) > RUNNER_OVERHEAD:
            gaps[unit][worker] += gap
    return {unit: mean(by_worker.values()) for unit, by_worker in gaps.items()}


def _start(result: Any) -> float:
    return datetime.fromisoformat(result["startTime"]).timestamp()


JSON_REPORT = JsonFormat("a Playwright report", has_list("suites"), _read, ("suites", "config"))
