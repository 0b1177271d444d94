"""Go's reports: the events of `go test -json`, and the JUnit of gotestsum and go-junit-report."""

import re
from contextlib import suppress
from math import isfinite, nan
from xml.etree.ElementTree import Element

from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.runners.common.json_format import LineFormat
from scheduler.shard.runners.common.junit import Dialect
from scheduler.shard.runners.go.events import PackageRun, Result, package_runs, parse_event
from scheduler.shard.runners.go.times import observations

# Go's messages may come first, if its standard error went to the same file.
EVENT = re.compile(r'^\{(?=.*"Action": ?"[a-z-]+")(?=.*"(?:Package|ImportPath)": ?")', re.MULTILINE)
SEARCHED = 100_000
TEST_NAME = re.compile(r"Test|Example|Fuzz|Benchmark")
ROUNDING = 0.01
"""Go gives a test's time in hundredths of a second."""


def read_events(text: str) -> list[PackageRun]:
    # `splitlines` would also split at characters that a test's output may hold.
    return package_runs(filter(None, map(parse_event, text.split("\n"))))


LINE_REPORT = LineFormat(
    lambda text: bool(EVENT.search(text, endpos=SEARCHED)),
    lambda text: list(observations(read_events(text))),
)


def junit_dialect(root: Element, suite: Element, case: Element) -> Dialect | None:
    names_go = suite.find("properties/property[@name='go.version']") is not None
    is_go = names_go or _is_go_junit_report(root)
    return Dialect(read=_read_junit) if is_go else None


def _is_go_junit_report(root: Element) -> bool:
    """Its version 2 does not name Go. It numbers the suites, and each is a class of its own."""
    suites = root.findall("testsuite")
    return bool(suites) and all(
        suite.get("id") == str(number)
        and all(
            case.get("classname") == suite.get("name") and TEST_NAME.match(case.get("name", ""))
            for case in suite.iter("testcase")
            if case.find("error") is None
        )
        for number, suite in enumerate(suites)
    )


def _read_junit(root: Element) -> list[Observation]:
    # An old gotestsum turns the build's events into a suite without a name.
    return list(
        observations(_package_run(each) for each in root.iter("testsuite") if each.get("name"))
    )


def _package_run(suite: Element) -> PackageRun:
    cases = suite.findall("testcase")
    # Either name may have been shortened, by an option of gotestsum or by go-junit-report 1.
    path = max([suite.get("name", ""), *(case.get("classname", "") for case in cases)], key=len)
    results = [Result(case.get("name", ""), _status(case), _seconds(case)) for case in cases]
    has_failed = any(result.status is Status.FAILED for result in results)
    # Both programs make up a case for a package that fails outside its tests.
    tests = [each for each in results if TEST_NAME.match(each.name) and each.name != "TestMain"]
    seconds = _seconds(suite)
    # A package can end sooner than one of its tests only if the results come from Go's cache.
    is_cached = not has_failed and any(test.seconds > seconds + ROUNDING for test in tests)
    status = Status.FAILED if has_failed else Status.PASSED
    return PackageRun(path, tests, status, seconds, is_cached)


def _status(case: Element) -> Status:
    if case.find("failure") is not None or case.find("error") is not None:
        return Status.FAILED
    return Status.PASSED if case.find("skipped") is None else Status.SKIPPED


def _seconds(element: Element) -> float:
    """gotestsum gives a negative time to a test that never ended."""
    with suppress(ValueError):
        if isfinite(seconds := float(element.get("time", ""))) and seconds >= 0:
            return seconds
    return nan
