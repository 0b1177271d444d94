"""The hook's end of the connection to Evenly. `common/channel.py` describes the messages."""

from __future__ import annotations

from contextlib import suppress
from json import JSONDecoder, JSONEncoder
from pathlib import Path
from socket import IPPROTO_TCP, SHUT_RDWR, TCP_NODELAY, socket
from typing import Any, Protocol

import pytest

Message = dict[str, Any]

# A test may patch `json` or `socket`, so nothing is looked up in them later.
encode, decode = JSONEncoder().encode, JSONDecoder().decode

STARTED_AGAIN = (
    "The command starts pytest more than once. Evenly allows that only with a plan, and only if "
    "the starts come one after another and collect the same tests. Give each start, such as each "
    "of tox's environments, its own `evenly shard run`."
)


def file_of(id: str) -> str:
    return id.partition("::")[0]


class Channel(Protocol):
    def send(self, message: Message) -> None: ...

    def receive(self) -> Message: ...


class Connection:
    def __init__(self, address: Message) -> None:
        self._socket = socket()
        self._socket.settimeout(None)
        self._socket.setsockopt(IPPROTO_TCP, TCP_NODELAY, True)
        self._socket.connect(("127.0.0.1", address["port"]))
        self._socket.sendall(f"{address['key']}\n".encode())
        self._lines = self._socket.makefile("rb")

    def send(self, message: Message) -> None:
        with suppress(OSError):  # If Evenly is gone and still matters, `receive` says so.
            self._socket.sendall(f"{encode(message)}\n".encode())

    def receive(self) -> Message:
        with suppress(OSError, ValueError):
            batch: Message = decode(self._lines.readline().decode())
            return batch
        raise pytest.UsageError("Evenly has stopped, so the remaining tests were not run.")

    def close(self) -> None:
        self.send({"event": "finished"})
        with suppress(OSError), self._socket, self._lines:
            self._socket.shutdown(SHUT_RDWR)  # This wakes a thread that waits for a batch.


class FirstStart(Connection):
    """Saves a planned share for later starts of pytest, because Evenly takes only one hook."""

    def __init__(self, address: Message, saved: Path, tests: list[str]) -> None:
        saved.touch(exist_ok=False)
        super().__init__(address)
        self._saved: Path | None = saved
        self._tests = tests

    def receive(self) -> Message:
        batch = super().receive()
        if self._saved and batch["last"]:
            self._saved.write_text(encode({"tests": self._tests, "batch": batch}))
        self._saved = None
        return batch


class LaterStart:
    """Runs the first start's share again, as in tox's second environment."""

    def __init__(self, saved: Path, tests: list[str]) -> None:
        first = decode(saved.read_text() or "{}")
        if set(first.get("tests", [None])) != set(tests):
            raise pytest.UsageError(STARTED_AGAIN)
        self._batch: Message = first["batch"]

    def send(self, message: Message) -> None:
        pass

    def receive(self) -> Message:
        return self._batch


def connect(config: pytest.Config, tests: list[str]) -> Channel:
    address_file = Path(config.option.evenly_address)
    address = decode(address_file.read_text())
    saved = address_file.with_name(f"share-{address['key']}.json")
    try:
        connection = FirstStart(address, saved, tests)
    except FileExistsError:
        return LaterStart(saved, tests)
    config.add_cleanup(connection.close)
    return connection
