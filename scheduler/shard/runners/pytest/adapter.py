"""Selects single tests with a hook, which is loaded for one run and is not installed.

Ids given as arguments would be added to the paths in the user's command and in `addopts`, and
`--deselect` matches by prefix. So the hook removes tests from pytest's final collection.
"""

import os
from collections import defaultdict
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from scheduler.errors import warn
from scheduler.shard.ci import Shard
from scheduler.shard.model.groups import merge_groups
from scheduler.shard.model.suite import Suite, Test, file_of
from scheduler.shard.runners.common.adapter import Adapter
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.listing import read_listing

HOOKS = Path(__file__).with_name("hooks")
HASH_SEED = "0"
"""The seed decides the order of a set, and so the value that an id such as `case0` means."""


class Pytest(Adapter):
    has_hook = True

    def __init__(self, command: Command) -> None:
        if (given := os.environ.get("PYTHONHASHSEED") or HASH_SEED) != HASH_SEED:
            warn(
                f"PYTHONHASHSEED is changed from {given} to {HASH_SEED}, because all machines "
                f"need the same seed. To keep yours, write `-- env PYTHONHASHSEED={given} pytest`."
            )
        hooked = command.plus("-p", "evenly_pytest", PYTHONHASHSEED=HASH_SEED)
        super().__init__(hooked.appending_to("PYTHONPATH", str(HOOKS), os.pathsep))

    def list_tests(self) -> Suite:
        option = f"--evenly-listing={self.command.listing_file}"
        return self.read_suite(read_listing(self.command.plus("--collect-only", "-qq", option)), ())

    def read_suite(self, listing: Any, known: Container[str]) -> Suite:
        found = listing
        # The command or tox may set its own seed, and that seed may differ between machines.
        own_seed = found["hash_seed"] != HASH_SEED or "PYTHONHASHSEED" in str(self.command)
        tests = [_test(id, facts["xdist"], found["dist"]) for id, facts in found["tests"].items()]
        tests = _kept_together(tests, found["tests"], own_seed)
        listed, root = tuple(found["tests"]), Path(found["root"])
        return Suite(_queue(tests), listed, "pytest", found["workers"], root=root)

    def hooked(self, shard: Shard, start: int) -> Command:
        address = f"--evenly-address={self.command.address_file}"
        reports = f"--evenly-reports={self.command.report_list}"
        return self.command.plus("-p", "evenly_fixture_timer", address, reports)


def _kept_together(tests: list[Test], facts: Mapping[str, Any], own_seed: bool) -> list[Test]:
    """Groups the tests that depend on each other, and the cases whose ids are only numbers.

    If `case0` may stand for another value on another machine, one machine runs all the cases.
    """
    doubtful = "numbered" if own_seed else "unordered"
    functions = {_function(id) for id, fact in facts.items() if fact[doubtful]}
    files = {file_of(id) for id, fact in facts.items() if fact["dependent"]}

    def group(test: Test) -> str:
        if test.file in files or facts[test.id]["step"]:
            return test.file
        return _function(test.id) if _function(test.id) in functions else test.group

    # An xdist group may have tests in several files.
    groups = merge_groups([group(test) for test in tests], [test.unit for test in tests])
    return [test._replace(group=name) for test, name in zip(tests, groups, strict=True)]


def _function(id: str) -> str:
    file, _, name = id.partition("::")
    return f"{file}::{name.partition('[')[0]}"


def _queue(tests: list[Test]) -> tuple[Test, ...]:
    """xdist hands out the unit with the most tests first."""
    units = defaultdict(list)
    for test in sorted(tests, key=lambda test: (test.file, test.id)):
        units[test.unit].append(test)
    return tuple(test for unit in sorted(units.values(), key=len, reverse=True) for test in unit)


def _test(id: str, xdist_group: str, dist: str) -> Test:
    """Tests that xdist is told to keep on one worker are kept on one machine."""
    file = file_of(id)
    units = {
        "loadfile": file,
        "loadscope": id.partition("[")[0].rpartition("::")[0],
        "loadgroup": xdist_group and f"@{xdist_group}",
    }
    unit = units.get(dist) or id
    return Test(id, file, unit, unit)
