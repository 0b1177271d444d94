"""One test's time and status in one report, and the sums that readers make of them."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple


class Status(StrEnum):
    """How a test's last attempt ended. Earlier members say more about the test's usual time."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    NOT_RUN = "not run"


STATUS_WORDS = {
    Status.FAILED: "failed fail failure error errored broken timedout timeout interrupted aborted",
    Status.SKIPPED: "skipped skip pending todo ignored disabled notexecuted notapplicable",
    Status.NOT_RUN: "notrun",
}
_STATUSES = {word: status for status, words in STATUS_WORDS.items() for word in words.split()}


class Observation(NamedTuple):
    test: str
    seconds: float
    status: Status = Status.PASSED
    setup: float = nan
    suite: str = ""
    retries: int = 0
    """How many attempts came before the last."""
    retry_seconds: float = 0.0
    """The part of `seconds` that those attempts took."""
    machine: str = ""
    startup: float = nan


@lru_cache
def status_of(word: str) -> Status:
    from scheduler.inputs.tables import header_key  # Slow to load, and `run` does not use it.

    return _STATUSES.get(header_key(word), Status.PASSED)


def total(seconds: Iterable[float]) -> float:
    """The sum of the times that are known, or NaN if none is."""
    known = [part for part in seconds if not isnan(part)]
    return sum(known) if known else nan


def extra_time(whole: float, tests: Iterable[Observation]) -> float:
    """The part of a suite's time that was not spent in its tests."""
    rest = whole - total([0.0, *(test.seconds for test in tests)])
    return 0.0 if rest < 0 else rest


def add_up(attempts: Iterable[Observation]) -> list[Observation]:
    """One observation for each id in a report. Retries and tests with the same name add up."""
    tests: dict[str, Observation] = {}
    for attempt in attempts:
        if earlier := tests.get(attempt.test):
            # A report may show the attempts before a failure as passes, as pytest's does.
            both = (earlier.status, attempt.status)
            status = Status.FAILED if Status.FAILED in both else min(both, key=list(Status).index)
            seconds = total((earlier.seconds, attempt.seconds))
            attempt = attempt._replace(seconds=seconds, status=status)
        tests[attempt.test] = attempt
    return list(tests.values())
