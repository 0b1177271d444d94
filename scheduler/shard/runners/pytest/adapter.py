"""Runs single tests with a hook, which is loaded for one run and is not installed.

Ids given as arguments would be added to the paths in the user's command and in `addopts`, and
`--deselect` matches by prefix. So the hook lists pytest's final collection, and runs a part of it.
"""

import os
from collections import defaultdict
from collections.abc import Container, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from scheduler.errors import warn
from scheduler.shard.ci import Shard
from scheduler.shard.model.groups import merge_groups
from scheduler.shard.model.suite import Suite, Test, file_of, function_of
from scheduler.shard.runners.common.adapter import Adapter
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.listing import read_listing
from scheduler.shard.runners.pytest.changing_ids import changing_files
from scheduler.shard.runners.pytest.launch import with_hook

HASH_SEED = "0"
"""The seed decides the order of a set, and so the value that an id such as `case0` means."""

Facts = Mapping[str, Mapping[str, Any]]
"""What the hook says of each test. It leaves out whatever is false, empty or 0."""


class Pytest(Adapter):
    has_hook = live = True

    def __init__(self, command: Command) -> None:
        if (given := os.environ.get("PYTHONHASHSEED") or HASH_SEED) != HASH_SEED:
            warn(
                f"PYTHONHASHSEED is changed from {given} to {HASH_SEED}, because all machines "
                f"need the same seed. To keep yours, write `-- env PYTHONHASHSEED={given} pytest`."
            )
        super().__init__(command.plus(PYTHONHASHSEED=HASH_SEED))

    def list_tests(self) -> Suite:
        return self.read_suite(self._collect(), known=())

    def hooked(self, shard: Shard, start: int) -> Command:
        address = f"--evenly-address={self.command.address_file}"
        return with_hook(self.command, address, f"--evenly-reports={self.command.report_list}")

    def read_suite(self, listing: Any, known: Container[str]) -> Suite:
        root = Path(listing["root"])
        # xdist fails the run if its workers collect different ids.
        list_again = None if listing["compared"] else partial(self._list_files, root)
        whole = changing_files(listing["tests"], root, known, list_again)
        facts = _with_whole_files(listing["tests"], whole)
        # The command or tox may set its own seed, and that seed may differ between machines.
        own_seed = listing["hash_seed"] != HASH_SEED or "PYTHONHASHSEED" in str(self.command)
        tests = _queue(_tests(facts, own_seed))
        workers, reorderable = listing["workers"], listing["reorderable"]
        return Suite(tests, tuple(facts), "pytest", workers, reorderable=reorderable, root=root)

    def _collect(self, *options: str) -> Any:
        listing = f"--evenly-listing={self.command.listing_file}"
        return read_listing(with_hook(self.command, "--collect-only", "-qq", listing, *options))

    def _list_files(self, root: Path, files: list[str]) -> list[str]:
        only = self.command.save_selection([os.path.normpath(root / file) for file in files])
        return list(self._collect(f"--evenly-only={only}")["tests"])


def _with_whole_files(facts: Facts, files: Container[str]) -> Facts:
    """Replaces the tests of each of these files by one, in the stage of the last."""
    merged: dict[str, Mapping[str, Any]] = {}
    for id, fact in facts.items():
        if (file := file_of(id)) in files:
            # Of xdist's units, only a group can hold more than this file.
            group = fact.get("unit", "") if fact.get("unit", "").startswith("@") else ""
            unit = merged.get(file, {}).get("unit") or group
            merged[file] = {"stage": fact.get("stage", 0), "unit": unit}
        else:
            merged[id] = fact
    return merged


def _tests(facts: Facts, own_seed: bool) -> list[Test]:
    """Groups the tests that depend on each other, and the cases whose ids are only numbers.

    If `case0` may stand for another value on another machine, one machine runs all the cases.
    """
    doubtful = "numbered" if own_seed else "unordered"
    functions = {function_of(id) for id, fact in facts.items() if doubtful in fact}
    files = {file_of(id) for id, fact in facts.items() if "whole file" in fact}

    def group(id: str, unit: str) -> str:
        if file_of(id) in files or "step" in facts[id]:
            return file_of(id)
        return function_of(id) if function_of(id) in functions else unit

    # Tests that xdist is told to keep on one worker are kept on one machine.
    units = [fact.get("unit") or id for id, fact in facts.items()]
    groups = merge_groups(list(map(group, facts, units)), units)
    return [
        Test(id, file_of(id), unit, name, facts[id].get("stage", 0))
        for id, unit, name in zip(facts, units, groups, strict=True)
    ]


def _queue(tests: list[Test]) -> tuple[Test, ...]:
    """Unless it is given an order, xdist hands out the unit with the most tests first."""
    units = defaultdict(list)
    for test in sorted(tests, key=lambda test: (test.file, test.id)):
        units[test.unit].append(test)
    return tuple(test for unit in sorted(units.values(), key=len, reverse=True) for test in unit)
