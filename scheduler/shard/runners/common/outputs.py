"""Keeps the files that one start of a runner wrote, if the next start replaces or deletes them."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple


class Version(NamedTuple):
    data: bytes
    changed: int
    """When it was written, in nanoseconds."""

    @classmethod
    def of(cls, path: Path) -> "Version | None":
        return cls(path.read_bytes(), path.stat().st_mtime_ns) if path.is_file() else None


def save_beside(path: Path, earlier: Version) -> None:
    """The file keeps its date, so that it is not taken for a report of the later start."""
    path = free_name(path) if path.exists() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(earlier.data)
    os.utime(path, ns=(earlier.changed, earlier.changed))


class Outputs:
    """The files that `find` gives, except those that are left from before this run."""

    def __init__(
        self,
        find: Callable[[], Iterable[Path]],
        restore: Callable[[Path, Version], None] = save_beside,
    ) -> None:
        self._find, self._restore = find, restore
        self._left_over = set(self._dated())

    def written(self) -> list[Path]:
        return sorted({path for path, _ in set(self._dated()) - self._left_over})

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Afterwards, restores each file that was written earlier and has been replaced."""
        versions = {path: Version.of(path) for path in self.written()}
        yield
        for path, earlier in versions.items():
            if earlier and earlier != Version.of(path):
                self._restore(path, earlier)

    def _dated(self) -> Iterator[tuple[Path, int]]:
        for path in self._find():
            with suppress(OSError):
                if path.is_file():
                    yield path.absolute(), path.stat().st_mtime_ns


def free_name(path: Path) -> Path:
    """`junit.1.xml` for `junit.xml`, or the next number that is not taken."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())


def with_numbered(path: Path) -> list[Path]:
    """The path, and the files beside it that got their names from `free_name`."""
    numbered = re.compile(rf"{re.escape(path.stem)}(\.\d+)+{re.escape(path.suffix)}")
    beside = path.parent.glob(f"{glob.escape(path.stem)}.*")
    return [path, *(each for each in beside if numbered.fullmatch(each.name))]
