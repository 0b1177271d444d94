"""Lists and selects tests with a reporter, which Playwright loads after the user's own."""

import json
import os
import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.common.adapter import Adapter, Batch, noted_paths
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.listing import read_listing
from scheduler.shard.runners.playwright.listing import Listing

OLDEST = (1, 44)
"""Earlier versions name a blob report before the hook can add the machine's number."""
PREPROCESS = (1, 62)
"""From this version on, a reporter can leave out single tests after they are loaded."""
HOOK = Path(__file__).with_name("hook.cjs")


class Playwright(Adapter):
    shard_options = ("--shard",)
    no_test_options = ("--pass-with-no-tests", "--only-changed")
    has_hook = True

    def __init__(self, command: Command) -> None:
        super().__init__(command)
        if os.environ.get("PW_TEST_REPORTER"):
            raise InputError(
                "Unset PW_TEST_REPORTER, which Evenly needs for its hook. Name that reporter in "
                "Playwright's configuration."
            )
        self._outputs_file = command.scratch / "outputs.txt"

    def list_tests(self) -> Suite:
        quiet = self.command.without("--reporter", "--add-reporter").plus("--reporter=null")
        # `--list` ignores `test.only`, and would list tests that the run leaves out.
        command = _with_hook(quiet.plus("--list", "--forbid-only"), listing=quiet.listing_file)
        suite = self.read_suite(read_listing(command), ())
        self.require_tests(suite.tests)
        return suite

    def hooked(self, shard: Shard, start: int) -> Command | None:
        # Playwright applies `--last-failed` after the hook has listed the tests.
        if _installed_version() < PREPROCESS or self.command.has("--last-failed"):
            return None
        return self._running(shard)

    def read_suite(self, listing: Any, known: Container[str]) -> Suite:
        _check(listing)
        found = Listing(listing)
        set_up = found.needed_by(found.entries)
        divisible = _version(listing["version"]) >= PREPROCESS
        tests = {e.id: e.test(divisible) for e in found.entries if e.project not in set_up}
        return Suite(
            tuple(tests.values()),
            tuple(tests),
            "playwright",
            self.command.count("--workers", "-j"),
            everywhere=tuple(sorted({e.id for e in found.entries if e.project in set_up})),
            root=Path(listing.get("configFile") or "").parent,
            details=found,
        )

    def select(self, batch: Batch) -> list[Command]:
        ignored = batch.listing.details.unused_files(batch.tests)
        selection = self.command.save_selection({"tests": list(batch.tests), "ignored": ignored})
        return [self._running(batch.shard, selection=selection)]

    def outputs(self) -> list[Path]:
        return noted_paths(self._outputs_file)

    def _running(self, shard: Shard, **settings: object) -> Command:
        return _with_hook(
            self.command.noting_node_reports(),
            address=self.command.address_file,
            outputs=self._outputs_file,
            shard={"current": shard.number, "total": shard.total},
            **settings,
        )


def _with_hook(command: Command, **settings: object) -> Command:
    """Unlike `--reporter`, this variable adds a reporter to the user's, in every version."""
    encoded = json.dumps(settings, default=str)
    return command.plus(PW_TEST_REPORTER=str(HOOK), EVENLY_PLAYWRIGHT=encoded)


def _installed_version() -> tuple[int, ...]:
    """The version that Node would load from this folder. Starting Playwright to ask takes long."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        for package in ("@playwright/test", "playwright"):
            if (manifest := folder / "node_modules" / package / "package.json").is_file():
                return _version(json.loads(manifest.read_bytes())["version"])
    return ()


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def _check(listing: Any) -> None:
    if _version(listing["version"]) < OLDEST:
        oldest = ".".join(map(str, OLDEST))
        raise InputError(f"Playwright {listing['version']} is too old. Use {oldest} or later.")
    if listing["shard"]:
        raise InputError("Take `shard` out of Playwright's configuration: Evenly splits the tests.")
