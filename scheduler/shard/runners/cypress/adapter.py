"""Selects whole files. Cypress cannot list its specs, so Evenly expands their patterns."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wcmatch import glob

from scheduler.errors import InputError
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.common.adapter import Adapter, Batch
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.process import LONGEST_LINE
from scheduler.shard.runners.cypress.config import excluded, included, junit_globs, split_globs

GLOBS = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.NEGATE | glob.DOTGLOB


class Cypress(Adapter):
    shard_options = ("--parallel",)
    no_test_options = ("--pass-with-no-tests",)
    reports_tell_outcomes = True

    def __init__(self, command: Command) -> None:
        super().__init__(command)
        if os.environ.get("SPLIT") and os.environ.keys() & {"SPLIT_INDEX", "SPLIT_INDEX1"}:
            raise InputError("Unset SPLIT, which turns on cypress-split: Evenly splits the tests.")
        if command.scripted or command.arguments[:1] != ("run",):
            raise InputError("Evenly must see Cypress's options. Write `-- npx cypress run`.")
        self.project = Path(command.value("--project", "-P") or "")

    def list_tests(self) -> Suite:
        """Cypress runs only the files that match both `--spec` and `specPattern`."""
        command, found = self.command, []
        if given := command.value("--spec", "-s"):
            found.append(_expand([_with_contents(each) for each in split_globs(given)]))
        if (patterns := included(command, self.project)) is not None:
            found.append(_expand(patterns, self.project))
        if not found:
            raise InputError(
                "Cypress's specPattern is not plain text in its configuration file, or is set "
                "elsewhere too. Name the specs, as in --spec 'cypress/e2e/**/*.cy.ts'."
            )
        specs = _without(set.intersection(*found), excluded(command, self.project), self.project)
        self.require_tests(specs)
        return replace(Suite.of(sorted(specs), by_file=True), runner=command.runner, root=Path())

    def select(self, batch: Batch) -> list[Command]:
        globs = [_glob(file) for file in batch.tests]
        if wrong := _expand(globs).symmetric_difference(batch.tests):
            raise InputError(
                f"Cypress was not started, because --spec cannot tell {min(wrong)!r} from another "
                "spec. Rename the one that has a comma or a brace in its name."
            )
        bare = self.command.without("--spec", "-s")
        # Each start of Cypress would otherwise delete the earlier screenshots and videos.
        later = bare.plus(CYPRESS_trashAssetsBeforeRuns="false")
        return [
            (bare if start == 1 else later).plus("--spec", specs)
            for start, specs in enumerate(_spec_arguments(globs), batch.start)
        ]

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
    return {Path(os.path.relpath(root / file)).as_posix() for file in found}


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
        if size + length > LONGEST_LINE:
            yield ",".join(chunk)
            chunk, size = [], 0
        chunk.append(pattern)
        size += length
    yield ",".join(chunk)
