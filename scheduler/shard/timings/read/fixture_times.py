"""Reads the times of shared fixtures, which a JUnit report includes in the time of one test.

A hook of `evenly shard run` measures them, and adds them to the report as properties of the suite.
"""

import re
from collections import defaultdict
from statistics import fmean
from xml.etree.ElementTree import Element

from scheduler.inputs.durations import parse_duration
from scheduler.shard.matching import match
from scheduler.shard.model.observation import Observation
from scheduler.shard.model.suite import file_of

PROPERTY = re.compile(r"(file|session) (set-up|teardown)(?: on (\S+))? in (.+)", re.DOTALL)
"""A `teardown` came after its test had ended, so it is not a part of that test's time."""


def move_fixtures_to_setup(root: Element, tests: list[Observation]) -> list[Observation]:
    """A file's fixtures become its set-up. A session's are dropped: no plan can change them.

    Each of xdist's workers that runs a part of a file repeats its fixtures, so their mean is taken.
    """
    measured = [
        (found, parse_duration(element.get("value", "")))
        for element in root.iter("property")
        if (found := PROPERTY.fullmatch(element.get("name", "")))
    ]
    if not measured:
        return tests
    reported = match((found[4] for found, _ in measured), [test.test for test in tests])
    inside: dict[str, float] = defaultdict(float)
    by_worker: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for found, seconds in measured:
        scope, step, worker, node = found.groups()
        for test in reported.get(node, [])[:1]:
            inside[test] += seconds if step == "set-up" else 0
            if scope == "file":
                by_worker[file_of(test)][worker] += seconds
    setups = {file: fmean(seconds.values()) for file, seconds in by_worker.items()}
    return [
        test._replace(
            seconds=max(test.seconds - inside[test.test], 0.0),
            setup=setups.get(file_of(test.test), 0.0),
        )
        for test in tests
    ]
