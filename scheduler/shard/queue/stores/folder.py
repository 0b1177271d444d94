"""A store in a folder. Each table or log is a folder inside it, and each value is a file."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from scheduler.shard.queue.stores.store import PATIENCE, StoreError

EXPIRY = ".expires"
"""This file holds the time at which its folder expires."""


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder.absolute()

    def now(self) -> float:
        return time.time()

    def read(self, table: str) -> dict[str, bytes]:
        with self._locked(table) as folder:
            return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}

    def write(self, table: str, values: Mapping[str, bytes], ttl: int) -> None:
        with self._locked(table, ttl) as folder:
            for field, value in values.items():
                _replace(folder / field, value)

    def write_once(self, table: str, field: str, value: bytes, ttl: int) -> bytes:
        with self._locked(table, ttl) as folder:
            if not (folder / field).exists():
                _replace(folder / field, value)
                self._remove_expired()
            return (folder / field).read_bytes()

    def remove(self, table: str, fields: Iterable[str]) -> None:
        with self._locked(table) as folder:
            for field in fields:
                (folder / field).unlink(missing_ok=True)

    def append(self, log: str, data: bytes, offset: int, ttl: int) -> bytes:
        with self._locked(log, ttl if data else None) as folder:
            if not folder.exists():
                return b""
            with (folder / "log").open("a+b") as file:
                file.write(data)
                file.seek(offset)
                return file.read()

    @contextmanager
    def _locked(self, key: str, ttl: int | None = None) -> Iterator[Path]:
        """The key's folder. With a `ttl` it is created, and expires after that time."""
        folder = self._folder / key.replace(":", ".")  # Windows allows no colon in a name.
        try:
            if ttl is None and not folder.exists():
                yield folder
                return
            lock = FileLock(self._folder / "evenly.lock", timeout=PATIENCE)
            with lock.acquire(poll_interval=0.002):
                if ttl is not None:
                    folder.mkdir(exist_ok=True)
                    (folder / EXPIRY).write_text(str(self.now() + ttl))
                yield folder
        except OSError as error:
            reason = error.strerror or "another machine keeps it locked"
            raise StoreError(f"The queue at {self.name} cannot be used: {reason}.") from None

    def _remove_expired(self) -> None:
        for mark in list(self._folder.glob(f"evenly.*/{EXPIRY}")):
            seconds = mark.read_text().partition(".")[0]
            if seconds.isdecimal() and int(seconds) < self.now():
                shutil.rmtree(mark.parent, ignore_errors=True)


def _replace(path: Path, content: bytes) -> None:
    """A machine may be killed as it writes, so the file takes its name only when it is whole."""
    unfinished = path.with_name(f".{os.getpid()}")
    unfinished.write_bytes(content)
    unfinished.replace(path)
