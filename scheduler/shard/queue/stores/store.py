"""The few atomic operations that the queue needs of a store."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

from scheduler.errors import InputError

PATIENCE = 10
"""A store that has not answered after this many seconds counts as down."""


class StoreError(InputError):
    """The store is down, has lost what it held, or holds something that Evenly did not write."""


class Store(Protocol):
    """Holds tables of named values, and logs. Each expires `ttl` seconds after its last change."""

    name: str
    """Its address, with no password."""

    def now(self) -> float:
        """Seconds on a clock that all machines share."""

    def read(self, table: str) -> dict[str, bytes]: ...

    def write(self, table: str, values: Mapping[str, bytes], ttl: int) -> None: ...

    def write_once(self, table: str, field: str, value: bytes, ttl: int) -> bytes:
        """Sets a field unless it is set, and returns the value that it has then."""

    def remove(self, table: str, fields: Iterable[str]) -> None: ...

    def append(self, log: str, data: bytes, offset: int, ttl: int) -> bytes:
        """Adds data, which may be empty, to the end of a log. Returns the log from `offset` on."""


@contextmanager
def untrusted() -> Iterator[None]:
    """Guards code that takes apart what was read from a store."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise StoreError("The queue holds data that Evenly did not write. Empty it.") from None
