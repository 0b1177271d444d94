"""The files that paths stand for."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scheduler.errors import Place, warn

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

ENDINGS = (".xml", ".json", ".csv", ".tsv", ".xlsx", ".log", ".test_durations")


class File(NamedTuple):
    path: Path
    is_named: bool
    """False if it was only found in a folder, where it may be anything."""


def files_in(paths: Paths) -> Collection[File]:
    """Each file once, however many ways lead to it."""
    files: dict[str, File] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name too long)
            files[os.path.realpath(path)] = File(path, is_named=True)
            continue
        inside = sorted(_walk(path))
        if not inside:
            warn("There is no report in this folder.", Place(path))
        for file in inside:
            files.setdefault(os.path.realpath(file), File(file, is_named=False))
    return files.values()


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        for name in names:
            # Excel and macOS leave these beside the real files.
            if name.lower().endswith(ENDINGS) and not name.startswith(("~$", "._")):
                yield Path(parent, name)
