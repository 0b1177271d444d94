"""Finds the files to read in the paths that the user gave, which may be folders."""

import errno
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

from scheduler.errors import InputError, Place, warn

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

ENDINGS = (".xml", ".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".log", ".test_durations")


class File(NamedTuple):
    path: Path
    is_named: bool
    """False if the file was only found in a folder, so that it may hold anything."""


def files_in(paths: Paths) -> Collection[File]:
    """Each file once, even if several paths or links lead to it."""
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
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        if not os.access(parent, os.X_OK):  # Its files can be listed, but not opened.
            _refuse(OSError(errno.EACCES, os.strerror(errno.EACCES), parent))
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        for name in names:
            # Excel and macOS leave these beside the real files.
            if name.lower().endswith(ENDINGS) and not name.startswith(("~$", "._")):
                yield Path(parent, name)


def _refuse(error: OSError) -> NoReturn:
    """By default `os.walk` skips an unreadable folder, so its reports would be lost unseen."""
    message = f"Cannot read this folder: {error.strerror}. Check its permissions."
    raise InputError(message, Place(error.filename))
