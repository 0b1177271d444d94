"""pytest, through a hook that is loaded for one run and installed nowhere.

Ids as arguments would add to the paths in the user's command and in `addopts`, and `--deselect`
matches by prefix. The hook takes tests out of pytest's own final collection instead.
"""

import os
from collections import defaultdict
from collections.abc import Sequence

from scheduler.shard.runners.answers import ask
from scheduler.shard.runners.command import Command
from scheduler.shard.runners.runner import HOOKS, others
from scheduler.shard.suite import Suite, Test, file_of


class Pytest:
    def __init__(self, command: Command) -> None:
        hooked = command.plus("-p", "evenly_pytest")
        self.command = hooked.extending("PYTHONPATH", str(HOOKS), os.pathsep)

    def list_tests(self) -> Suite:
        answer = self.command.scratch / "listing.json"
        found = ask(self.command.plus("--collect-only", "-qq", EVENLY_LISTING=str(answer)), answer)
        tests = [_test(id, marks, found["dist"]) for id, marks in found["tests"].items()]
        dependent = {test.file for test in tests if found["tests"][test.id]["dependent"]}
        tests = [test._replace(tie=test.file) if test.file in dependent else test for test in tests]
        self.suite = Suite(_queue(tests), tuple(found["tests"]), "pytest", found["workers"])
        return self.suite

    def select(self, share: Sequence[str]) -> list[Command]:
        # The hook checks the selection before the first test, which saves collecting once more.
        timed = self.command.plus("-p", "evenly_fixture_clock")
        return [timed.handing({"share": share, "others": others(self.suite, share)})]


def _queue(tests: list[Test]) -> tuple[Test, ...]:
    """xdist hands out the unit with the most tests first."""
    units = defaultdict(list)
    for test in sorted(tests, key=lambda test: (test.file, test.id)):
        units[test.unit].append(test)
    return tuple(test for unit in sorted(units.values(), key=len, reverse=True) for test in unit)


def _test(id: str, marks: dict[str, str], dist: str) -> Test:
    """Tests that xdist is told to keep on one worker are kept on one machine."""
    file = file_of(id)
    units = {
        "loadfile": file,
        "loadscope": id.partition("[")[0].rpartition("::")[0],
        "loadgroup": marks["group"] and f"@{marks['group']}",
    }
    unit = units.get(dist) or id
    return Test(id, file, unit, unit)
