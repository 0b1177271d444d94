"""Selects whole files. Cypress cannot list its specs, so Evenly expands their patterns."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from pathlib import Path

from wcmatch import glob

from scheduler.errors import InputError
from scheduler.shard.model.observation import Observation
from scheduler.shard.runners.common.adapter import Batch, FileAdapter, file_ids
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.cypress.config import excluded, included, junit_globs, split_globs
from scheduler.shard.runners.cypress.results import read_results

GLOBS = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.NEGATE | glob.DOTGLOB
# Linux allows 128 KB in one argument, and npx makes the whole line one. cmd.exe allows 8 KB.
SPEC_BYTES = 6_000 if os.name == "nt" else 100_000


class Cypress(FileAdapter):
    shard_options = ("--parallel",)
    no_test_options = ("--pass-with-no-tests",)

    def __init__(self, command: Command) -> None:
        super().__init__(command)
        if os.environ.get("SPLIT") and os.environ.keys() & {"SPLIT_INDEX", "SPLIT_INDEX1"}:
            raise InputError("Unset SPLIT, which turns on cypress-split: Evenly splits the tests.")
        if command.scripted or command.arguments[:1] != ("run",):
            raise InputError("Evenly must see Cypress's options. Write `-- npx cypress run`.")
        self.project = Path(command.value("--project", "-P") or "")
        self._start_marker = command.scratch / "started"

    def list_files(self, command: Command) -> set[str]:
        """Cypress runs only the files that match both `--spec` and `specPattern`."""
        found = []
        if given := command.value("--spec", "-s"):
            found.append(_expand([_with_contents(each) for each in split_globs(given)]))
        if (patterns := included(command, self.project)) is not None:
            found.append(_expand(patterns, self.project))
        if not found:
            raise InputError(
                "Cypress's specPattern is not plain text in its configuration file, or is set "
                "elsewhere too. Name the specs, as in --spec 'cypress/e2e/**/*.cy.ts'."
            )
        return _without(set.intersection(*found), excluded(command, self.project), self.project)

    def select(self, batch: Batch) -> list[Command]:
        globs = [_glob(file) for file in batch.tests]
        batch.confirm(_expand(globs))
        self._start_marker.touch()
        bare = self.command.without("--spec", "-s")
        # Each start of Cypress would otherwise delete the earlier screenshots and videos.
        later = bare.plus(CYPRESS_trashAssetsBeforeRuns="false")
        return [
            (bare if start == 1 else later).plus("--spec", specs)
            for start, specs in enumerate(_spec_arguments(globs), batch.start)
        ]

    def outcomes(self, batch: Batch, code: int) -> Iterable[Observation]:
        """A spec without a report from this start ends as the whole batch did."""
        started = self._start_marker.stat().st_mtime_ns
        reports = [path for path in self.report_files() if path.stat().st_mtime_ns >= started]
        results = read_results(reports, self.project)
        # The exit code counts the failed tests. If the reports show fewer, any spec may hide one.
        shown = sum(results[spec].failures if spec in results else inf for spec in batch.tests)
        return (
            results[default.test].observation
            if default.test in results and code <= shown
            else default
            for default in super().outcomes(batch, code)
        )

    def report_files(self) -> list[Path]:
        """No hook can be loaded into Cypress, so the reports are found by their names."""
        patterns = junit_globs(self.command, self.project)
        found = glob.glob(patterns, flags=glob.NODIR | glob.DOTGLOB, root_dir=self.project)
        return [self.project / name for name in found]


def _expand(patterns: Sequence[str], root: Path = Path()) -> set[str]:
    flags = GLOBS | glob.NODIR
    # Links are followed, except from the top folder, where links in node_modules form cycles.
    if not any(pattern.startswith("**") for pattern in patterns):
        flags |= glob.FOLLOW
    found = glob.glob(patterns, flags=flags, root_dir=root, exclude="**/node_modules/**", limit=0)
    return set(file_ids(str(root / file) for file in found))


def _with_contents(pattern: str) -> str:
    """A folder stands for all the files under it."""
    path = Path(pattern)
    return f"{glob.escape(path.as_posix())}/**" if path.is_dir() else pattern


def _without(files: set[str], patterns: Sequence[str], root: Path) -> set[str]:
    paths = {os.path.relpath(file, root): file for file in files}
    return files - {paths[path] for path in glob.globfilter([*paths], patterns, flags=GLOBS)}


def _glob(file: str) -> str:
    """`--spec` is split at commas and expands braces, with no way to escape either."""
    return re.sub(r"[,{}]", "?", re.sub(r"[\[*?()]", r"[\g<0>]", file))


def _spec_arguments(globs: Sequence[str]) -> Iterator[str]:
    chunk: list[str] = []
    size = 0
    for pattern in globs:
        length = len(os.fsencode(pattern)) + 1
        if size + length > SPEC_BYTES:
            yield ",".join(chunk)
            chunk, size = [], 0
        chunk.append(pattern)
        size += length
    yield ",".join(chunk)
