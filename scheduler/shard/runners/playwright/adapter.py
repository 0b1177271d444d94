"""Selects single tests with `--test-list`."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.suite import Suite, Test
from scheduler.shard.runners.common.adapter import Adapter, Batch
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.listing import read_listing
from scheduler.shard.runners.playwright.ids import TITLE_SEPARATOR, playwright_id
from scheduler.shard.runners.playwright.listing import Entry, Json, entries, errors, set_up_projects

OLDEST = (1, 58)  # In older versions, a line of a test list cannot name a whole file.


class Playwright(Adapter):
    shard_options = ("--shard",)
    no_test_options = ("--pass-with-no-tests", "--only-changed")

    def list_tests(self) -> Suite:
        listing = self._list(self.command)
        config, found = listing["config"], entries(listing)
        _check(config)
        self.require_tests(found)
        set_up = self._set_up(config, found)
        parts = _by_part(entry for entry in found if entry.project not in set_up)
        parallel = config["fullyParallel"] or self.command.has("--fully-parallel")
        # Versions that do not describe their projects do not mark serial groups either.
        marked = "filteredProjects" in config
        importing = {entry.file for entry in found if entry.declared_in != entry.file}
        rank = {project["name"]: rank for rank, project in enumerate(config["projects"])}
        tests = {
            test.id: test._replace(group=test.file) if test.file in importing else test
            for project, file in sorted(parts, key=lambda part: (rank[part[0]], part[1]))
            for test in _tests(parts[project, file], parallel, marked)
        }
        everywhere = tuple(sorted({entry.id for entry in found if entry.project in set_up}))
        workers = self.command.count("--workers", "-j")
        root = Path(config["configFile"]).parent if config.get("configFile") else Path()
        ordered = tuple(tests.values())
        return Suite(
            ordered, tuple(tests), "playwright", workers, everywhere, root=root, details=parts
        )

    def select(self, batch: Batch) -> list[Command]:
        wanted = set(batch.tests)
        lines: list[str] = []
        for part in batch.listing.details.values():
            chosen = [entry for entry in part if entry.id in wanted]
            # Playwright tries every line on every test, so a whole file gets one line. But our list
            # replaces the user's own, and that line would bring back tests that theirs left out.
            whole = len(chosen) == len(part) and not self.command.has("--test-list")
            lines += _file_lines(chosen) if whole or not _selectable(part) else map(_line, chosen)
        command = self._narrowed(lines)
        batch.confirm({e.id for e in entries(self._list(command))} - {*batch.listing.everywhere})
        return [command.noting_node_reports(self._blob_name(batch.shard))]

    def _blob_name(self, shard: Shard) -> tuple[str, str] | None:
        """The default name is `report`, the projects, a hash of the filters, and then the shard.

        `PLAYWRIGHT_BLOB_OUTPUT_NAME` would lose the parts that differ between a matrix's entries.
        """
        if os.environ.keys() & {"PLAYWRIGHT_BLOB_OUTPUT_NAME", "PLAYWRIGHT_BLOB_OUTPUT_FILE"}:
            return None
        may_name_projects = self.command.scripted or self.command.has("--project")
        middle = "[^/]+" if may_name_projects else "[0-9a-f]{7}"
        return rf"/report(-{middle})?\.zip$", f"-{shard.number:0{len(str(shard.total))}}"

    def _narrowed(self, lines: Iterable[str]) -> Command:
        path = self.command.scratch / "tests.txt"
        path.write_text("\n".join(lines), "utf-8")
        return self.command.without("--test-list").plus(f"--test-list={path}")

    def _list(self, command: Command) -> Any:
        listing = command.without("--reporter", "--add-reporter").plus("--list", "--reporter=json")
        to_file = listing.plus(PLAYWRIGHT_JSON_OUTPUT_FILE=str(command.listing_file))
        return read_listing(to_file, errors=errors)

    def _set_up(self, config: Json, found: list[Entry]) -> set[str]:
        projects = {entry.project for entry in found}
        if len(projects) < 2 or self.command.has("--no-deps"):
            return set()
        if "filteredProjects" in config:
            return set_up_projects(config, projects)
        # Older versions show dependencies only by listing them when one project is selected.
        brought = set()
        for project in sorted(projects):
            alone = self._narrowed(_file_lines(e for e in found if e.project == project))
            brought |= {entry.project for entry in entries(self._list(alone))} - {project}
        return brought


def _check(config: Json) -> None:
    if tuple(map(int, config["version"].split(".")[:2])) < OLDEST:
        raise InputError(f"Playwright {config['version']} is too old. Use 1.58 or later.")
    if config["shard"]:
        raise InputError("Take `shard` out of Playwright's configuration: Evenly splits the tests.")


def _by_part(found: Iterable[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """A part is one file in one project. Its tests are in the order that they are declared."""
    parts = defaultdict(list)
    for entry in sorted(found, key=lambda entry: (entry.position, entry.titles)):
        parts[entry.project, entry.file].append(entry)
    return parts


def _tests(part: list[Entry], parallel: bool, marked: bool) -> Iterable[Test]:
    project, file = part[0].project, part[0].file
    whole = playwright_id(file, project, [])
    divisible = marked and _selectable(part)
    for entry in part:
        group = entry.id if entry.serial is None else playwright_id(file, project, entry.serial)
        yield Test(entry.id, file, group if parallel else whole, group if divisible else whole)


def _selectable(part: list[Entry]) -> bool:
    """Whether each of these tests can be selected by a line that selects no other test."""
    groups = {entry.titles[:depth] for entry in part for depth in range(len(entry.titles))}
    return all(
        entry.declared_in == entry.file
        and entry.titles not in groups
        and all(t and t == t.strip() and t.isprintable() and "›" not in t for t in entry.titles)
        for entry in part
    )


def _line(entry: Entry) -> str:
    return TITLE_SEPARATOR.join([f"[{entry.project}]", entry.file, *entry.titles])


def _file_lines(found: Iterable[Entry]) -> list[str]:
    """An imported test needs two lines: one loads its spec, and the other matches the test."""
    files = {(entry.project, file) for entry in found for file in (entry.file, entry.declared_in)}
    return [f"[{project}]{TITLE_SEPARATOR}{file}" for project, file in sorted(files)]
