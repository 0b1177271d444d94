"""Adds to a report's tests what is known of the machine that wrote the report."""

import hashlib
from dataclasses import replace

from scheduler.shard.matching import match, outer_class
from scheduler.shard.model.observation import Observation
from scheduler.shard.model.suite import file_of
from scheduler.shard.runners.labels import Label


def with_label(tests: list[Observation], label: Label) -> list[Observation]:
    """A label's set-up is all of a file's time outside its tests, so it replaces the report's."""
    if label == Label():
        return tests
    files = match((test.test for test in tests), list(label.setups)) if label.setups else {}
    return [
        test._replace(
            suite=label.suite,
            machine=label.machine,
            startup=label.startup,
            setup=label.setups[files[test.test][0]] if test.test in files else test.setup,
        )
        for test in tests
    ]


def with_a_machine(label: Label, tests: list[Observation]) -> Label:
    """Names the machine of a report that `run` did not label, if the report covers a whole share.

    Surefire, Gradle and Cypress write a report for each class or file, so a report of one file says
    nothing of machines. The name comes from the tests, as every machine may write `junit.xml`.
    """
    if label.machine or len({outer_class(file_of(test.test)) for test in tests}) < 2:
        return label
    ids = "\n".join(sorted(test.test for test in tests)).encode(errors="backslashreplace")
    return replace(label, machine=f"m{hashlib.sha256(ids).hexdigest()[:5]}")
