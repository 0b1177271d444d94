"""The hook's end of the connection to Evenly. `common/channel.py` describes the messages."""

from __future__ import annotations

import socket
from json import JSONDecoder, JSONEncoder
from os import getpid
from pathlib import Path
from typing import Any

import pytest


class Channel:
    """Holds on to everything that it needs, because a test may patch `json` or `socket`."""

    def __init__(self, address_file: str) -> None:
        self._encode, self._decode = JSONEncoder().encode, JSONDecoder().decode
        self._process = getpid()
        address = self._decode(Path(address_file).read_text())
        self._socket = socket.socket()
        self._socket.settimeout(None)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket.connect(("127.0.0.1", address["port"]))
        self._socket.sendall(f"{address['key']}\n".encode())
        self._lines = self._socket.makefile("rb")

    def send(self, message: object) -> None:
        if getpid() == self._process:  # A process that a test forked does not speak for pytest.
            self._socket.sendall(f"{self._encode(message)}\n".encode())

    def receive(self) -> Any:
        line = self._lines.readline()
        if not line:
            raise pytest.UsageError("Evenly has stopped, so the remaining tests were not run.")
        return self._decode(line.decode())

    def close(self) -> None:
        self._lines.close()
        self._socket.close()
