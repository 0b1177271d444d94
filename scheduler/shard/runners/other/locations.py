"""Guesses where an unknown command writes its reports, from the paths in its arguments."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from wcmatch import glob

from scheduler.shard.model.placeholders import WORD
from scheduler.shard.runners.common.command import Command, program_name
from scheduler.shard.runners.common.outputs import with_numbered

REPORTS = "*.{xml,json}"
DEFAULT_FOLDERS = {
    "mvn": "**/target/{surefire,failsafe}-reports/",
    "gradle": "**/build/test-results/**/",
}
"""Build tools write to these folders without being told to. So do `mvnw` and `gradlew`."""


def possible_reports(command: Command) -> Iterator[Path]:
    for word in command.words:
        program = re.sub(r"w(\.bat)?$", "", program_name(word))
        if program in DEFAULT_FOLDERS:
            yield from _glob(Path(), DEFAULT_FOLDERS[program] + REPORTS)
    for name in {name for word in command.arguments for name in _paths_in(word)}:
        path = Path(name)
        if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name too long)
            # A folder that holds the whole project, such as `.` or `/`, is too large to search.
            is_above = Path.cwd().is_relative_to(path.resolve())
            yield from _glob(path, REPORTS if is_above else f"**/{REPORTS}")
        elif path.suffix.lower() in (".xml", ".json") and os.path.lexists(path.parent):
            yield from with_numbered(path)


def _paths_in(word: str) -> Iterator[str]:
    """What may be a path in `a.xml`, `--out=a.xml`, `junit:a.xml` and `output=a.xml,depth=2`."""
    for part in () if WORD.fullmatch(word) else {word, *word.split(",")}:
        starts = [0, *(mark.end() for mark in re.finditer("[=:]", part))]
        yield from filter(None, (part[start:].strip("\"'") for start in starts))


def _glob(folder: Path, pattern: str) -> Iterator[Path]:
    flags = glob.GLOBSTAR | glob.BRACE
    found = glob.iglob(pattern, flags=flags, root_dir=folder, exclude="**/node_modules/**")
    return (folder / name for name in found)
