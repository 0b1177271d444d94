"""Keeps the files that one start of a runner wrote, if the next start replaces or deletes them."""

import filecmp
import glob
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

Version = tuple[int, int]


def version(path: Path) -> Version | None:
    """A file's date and size, which a copy shares with its original. It is None for no file."""
    with suppress(OSError):
        if path.is_file():
            return path.stat().st_mtime_ns, path.stat().st_size
    return None


@contextmanager
def keeping(outputs: Iterable[Path]) -> Iterator[None]:
    """Afterwards, restores these files and the files in these folders, if they have changed.

    If another file has taken its name, `junit.xml` comes back as `junit.1.xml`.
    """
    files = {file for path in outputs for file in (path, *path.rglob("*")) if file.is_file()}
    with TemporaryDirectory(prefix="evenly-") as folder:
        copies = {file: Path(folder, str(number)) for number, file in enumerate(sorted(files))}
        for file, copy in copies.items():
            shutil.copy2(file, copy)
        try:
            yield
        finally:
            # Those that keep their names go first, so that a new number does not take one.
            for file in sorted(copies, key=Path.exists):
                if not file.exists():
                    file.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(copies[file], file)
                elif not filecmp.cmp(copies[file], file):
                    shutil.move(copies[file], _numbered(file))


def with_numbered(path: Path) -> list[Path]:
    """The path, and the files beside it that have come back under a number."""
    numbered = re.compile(rf"{re.escape(path.stem)}(\.\d+)+{re.escape(path.suffix)}")
    beside = path.parent.glob(f"{glob.escape(path.stem)}.*")
    return [path, *(each for each in beside if numbered.fullmatch(each.name))]


def _numbered(path: Path) -> Path:
    names = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())
