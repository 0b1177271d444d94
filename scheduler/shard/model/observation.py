"""One test's time and status in one report, and the sums that readers make of them."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from math import inf, isnan, nan
from typing import NamedTuple

from scheduler.inputs.durations import SECONDS_IN, DurationRangeError, parse_duration

LONGEST_TEST = 30 * SECONDS_IN["d"]
"""No CI job lasts this long. A test that freezes the clock may seem to, or to take less than 0s."""
IMPOSSIBLE = inf
"""Stands for such a time while a file is read, so that it spoils every sum that it is part of."""
MOST_RETRIES = 10_000


class Status(StrEnum):
    """How a test's last attempt ended. Earlier members say more about the test's usual time."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    NOT_RUN = "not run"


STATUS_WORDS = {
    Status.FAILED: (
        "failed fail failure error errored broken timedout timeout interrupted aborted rerun"
    ),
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
    """The part of `seconds` that those attempts took, or 0 if the report does not time them."""
    machine: str = ""
    startup: float = nan


@lru_cache
def status_of(word: str) -> Status:
    from scheduler.inputs.tables import header_key  # Slow to load, and `run` does not use it.

    return _STATUSES.get(header_key(word), Status.PASSED)


def if_possible(seconds: float) -> float:
    return seconds if 0 <= seconds <= LONGEST_TEST else IMPOSSIBLE


def parse_measured(text: str, unit: float = 1.0, mark: str | None = None) -> float:
    """As `parse_duration`, for a time that was measured with a clock that may have been wrong."""
    try:
        return if_possible(parse_duration(text, unit, mark))
    except DurationRangeError:
        return IMPOSSIBLE


def total(seconds: Iterable[float]) -> float:
    """The sum of the times that are known, or NaN if none is."""
    known = [part for part in seconds if not isnan(part)]
    return sum(known) if known else nan


def extra_time(whole: float, tests: Iterable[Observation]) -> float:
    """The part of a suite's time that was not spent in its tests."""
    inside = total([0.0, *(test.seconds for test in tests)])
    return IMPOSSIBLE if inside == IMPOSSIBLE else max(whole - inside, 0.0)


def add_up(cases: Iterable[Observation], repeats_are_retries: bool = False) -> list[Observation]:
    """One observation for each id in a report. Retries and tests with the same name add up."""
    tests: dict[str, Observation] = {}
    for case in cases:
        if earlier := tests.get(case.test):
            # pytest shows an attempt that it retried as a pass. What follows a failure is an error
            # in the teardown of the same attempt.
            if repeats_are_retries and earlier.status is Status.PASSED:
                spent = total((0.0, earlier.seconds))
                earlier = earlier._replace(retries=earlier.retries + 1, retry_seconds=spent)
            both = (earlier.status, case.status)
            status = Status.FAILED if Status.FAILED in both else min(both, key=list(Status).index)
            case = case._replace(
                seconds=total((earlier.seconds, case.seconds)),
                status=status,
                retries=earlier.retries + case.retries,
                retry_seconds=earlier.retry_seconds + case.retry_seconds,
            )
        tests[case.test] = case
    return list(tests.values())
