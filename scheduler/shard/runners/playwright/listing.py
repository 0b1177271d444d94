"""The hook's listing, which has one entry for each test in each project."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from scheduler.shard.model.suite import Test


class Entry(NamedTuple):
    id: str
    project: str
    file: str
    """The spec file, even if the spec imports the test from another module."""
    loaded: str
    """The file that Playwright loads. It is not `file` if it has a source map."""
    part: str
    """The name of its file in its project."""
    unit: str
    group: str

    def test(self, divisible: bool) -> Test:
        return Test(self.id, self.file, self.unit, self.group if divisible else self.part)


class Listing:
    def __init__(self, found: Any) -> None:
        self._needs: dict[str, set[str]] = defaultdict(set)
        for project, others in found["needs"]:
            self._needs[project].update(others)
        rank = {project: rank for rank, project in enumerate(self._needs)}
        entries = (Entry(**test) for test in found["tests"])
        self.entries = sorted(entries, key=lambda entry: (rank[entry.project], entry.file))

    def needed_by(self, entries: Iterable[Entry]) -> set[str]:
        """The dependency and teardown projects of these tests."""
        return {other for entry in entries for other in self._needs[entry.project]}

    def unused_files(self, tests: Iterable[str]) -> list[tuple[str, str]]:
        """Each project and file that a run of these tests can do without."""
        wanted = set(tests)
        chosen = [entry for entry in self.entries if entry.id in wanted]
        needed = self.needed_by(chosen)
        files = {(e.project, e.loaded) for e in self.entries if e.project not in needed}
        return sorted(files - {(entry.project, entry.loaded) for entry in chosen})
