"""Reads JUnit XML, which has suites of cases, with times in seconds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import isnan, nan
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from scheduler.errors import InputError
from scheduler.inputs import limits
from scheduler.shard.matching import outer_class
from scheduler.shard.model.observation import (
    Observation,
    Status,
    add_up,
    extra_time,
    parse_measured,
    total,
)
from scheduler.shard.model.suite import file_of
from scheduler.shard.runners.common.json_format import NotTimingsError
from scheduler.shard.runners.common.junit import Dialect, is_source_file, junit_dialects
from scheduler.shard.timings.read.fixture_times import move_fixtures_to_setup

OTHER_ATTEMPTS = {"flakyFailure", "flakyError", "rerunFailure", "rerunError"}
SUBTEST = re.compile(r"(.*?::\w+|\w+)/.")
# XML forbids these, but reporters copy a terminal's colour codes into it anyway.
CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:27|x1[bB]);")


def read_junit(text: str) -> list[Observation]:
    root = _parse(text)
    dialect = _dialect(root)
    if dialect.read:
        return dialect.read(root)
    cases = {suite: _cases(suite, file, dialect) for suite, file in _suites(root)}
    setups: dict[str, float] = defaultdict(float)
    for file, seconds in _setups(root, cases) if dialect.shows_setup else ():
        setups[file] += seconds
    tests = add_up(case for own in cases.values() for case in own)
    if setups:
        tests = [test._replace(setup=setups.get(_file(test.test), nan)) for test in tests]
    return move_fixtures_to_setup(root, tests)


def _dialect(root: Element) -> Dialect:
    suite = next(root.iter("testsuite"), root)
    case = next(suite.iter("testcase"), suite)
    own = next(filter(None, (find(root, suite, case) for find in junit_dialects())), None)
    return own or Dialect(shows_setup=suite.get("name") != "Mocha Tests")


class _Builder(TreeBuilder):
    """Leaves namespaces out, and stops as soon as the nesting is too deep."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        limits.NESTING.check(self.depth)
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def _parse(text: str) -> Element:
    parser = DefusedXMLParser(target=_Builder())
    try:
        parser.feed(CONTROLS.sub("", text))
        root: Element = parser.close()
    except ParseError as error:
        raise InputError(f"This XML is cut short or damaged ({error}). Write it again.") from None
    except DefusedXmlException:
        raise InputError("This XML declares entities, unlike any report. Remove them.") from None
    if root.tag not in ("testsuites", "testsuite"):
        raise NotTimingsError(f"This XML holds <{root.tag}>, not <testsuite>. Give JUnit XML.")
    return root


def _suites(suite: Element, file: str = "") -> Iterator[tuple[Element, str]]:
    """Yields each suite, with the file that it or an enclosing suite names."""
    file = suite.get("file") or suite.get("filepath") or file
    yield suite, file
    for inner in suite:
        if inner.tag in ("testsuite", "testsuites"):
            # Mocha, which Cypress uses, names a file only on the root suite that comes first.
            if inner.get("name") == "Root Suite":
                file = inner.get("file", "")
            yield from _suites(inner, file)


def _cases(suite: Element, file: str, dialect: Dialect) -> list[Observation]:
    cases = [
        _observation(test, case)
        for case in suite.findall("testcase")
        if (test := dialect.test_id(case, suite, case.get("file") or file))
    ]
    return _without_subtests(add_up(cases, dialect.repeats_are_retries))


def _observation(test: str, case: Element) -> Observation:
    others = [_seconds(child) for child in case if child.tag in OTHER_ATTEMPTS]
    return Observation(
        test,
        total([_seconds(case), *others]),
        _status(case),
        retries=len(others),
        retry_seconds=total([0.0, *others]),
    )


def _without_subtests(cases: list[Observation]) -> list[Observation]:
    """`Parent/sub` is a part of `Parent`, unless it is a title in a file, such as `users/new`."""
    tests = {case.test: case for case in cases}
    for case in cases:
        found = "/" in case.test and SUBTEST.match(case.test)
        if found and (parent := tests.get(found[1])) and not is_source_file(file_of(case.test)):
            del tests[case.test]
            # Go leaves a subtest out of its parent's time if the subtest runs in parallel.
            tests[parent.test] = parent._replace(seconds=max(parent.seconds, case.seconds))
    return list(tests.values())


def _setups(
    suite: Element, cases: Mapping[Element, list[Observation]]
) -> Iterator[tuple[str, float]]:
    """The time outside the tests, for each outermost suite that is timed and holds one file.

    A suite's time includes that of the suites inside it. node:test writes a test that has subtests
    as such a suite.
    """
    inside = [case for inner in suite.iter() for case in cases.get(inner, ())]
    files = {_file(case.test) for case in inside}
    if suite.tag == "testsuite" and len(files) == 1 and not isnan(_seconds(suite)):
        yield files.pop(), extra_time(_seconds(suite), inside)
    else:
        for inner in filter(cases.__contains__, suite):
            yield from _setups(inner, cases)


def _file(test: str) -> str:
    return outer_class(file_of(test))


def _status(case: Element) -> Status:
    tags = {child.tag for child in case}
    if "failure" in tags or "error" in tags:
        return Status.FAILED
    return Status.SKIPPED if "skipped" in tags else Status.PASSED


@lru_cache(maxsize=2**16)  # Times in whole milliseconds repeat often.
def _parse_time(text: str) -> float:
    # Surefire groups thousands, as in 1,234.5, but a lone comma is a locale's decimal mark.
    return parse_measured(text, mark="." if text.rfind(".") > text.rfind(",") else ",")


def _seconds(element: Element) -> float:
    text = element.get("time", "").strip()
    if text in ("", "NaN", "undefined"):
        return nan
    try:
        return _parse_time(text)
    except InputError as error:
        raise InputError(f"The time of {element.get('name')!r}: {error}") from None
