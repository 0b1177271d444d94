"""Places whole files, because an example's id is its position, which changes with each edit."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from scheduler.shard.ci import Shard
from scheduler.shard.model.suite import Suite, Test
from scheduler.shard.runners.common.adapter import Adapter
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.listing import read_listing

HOOK = Path(__file__).with_name("hook.rb")


class RSpec(Adapter):
    has_hook = live = True

    def list_tests(self) -> Suite:
        command = self._with_hook(EVENLY_LISTING=str(self.command.listing_file))
        suite = self.read_suite(read_listing(command), ())
        self.require_tests(suite.tests)
        return suite

    def hooked(self, shard: Shard, start: int) -> Command:
        return self._with_hook(
            EVENLY_ADDRESS=str(self.command.address_file),
            EVENLY_REPORT_LIST=str(self.command.report_list),
            EVENLY_START=str(start),
        )

    def read_suite(self, listing: Any, known: Container[str]) -> Suite:
        """The files are sorted, because a random order differs between machines."""
        ids = sorted(listing["files"])
        stages = {id: rank for rank, id in enumerate(listing["files"]) if listing["ordered"]}
        tests = tuple(Test(id, id, id, id, stages.get(id, 0)) for id in ids)
        return Suite(tests, tuple(ids), "rspec", root=Path())

    def outputs(self) -> list[Path]:
        """A crash leaves a report empty, and an empty one is not worth keeping."""
        return [path for path in self.report_files() if path.exists() and path.stat().st_size]

    def _with_hook(self, **variables: str) -> Command:
        return self.command.plus("--require", str(HOOK), **variables)
