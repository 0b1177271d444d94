"""The connection to a hook inside a runner. Each message is one line of JSON.

The hook reads a port and a key from the command's `address_file`, connects to that port on the
loopback address, and sends the key as its first line. Then it sends these messages:

{"event": "listed", "listing": ..., "workers": 4, "live": true}
    The tests are collected. `listing` is for the adapter, and `workers` is how many units run at
    once. A hook that is `live` takes any number of batches, and any other hook takes one.
{"event": "started", "test": ID}
{"event": "ended", "test": ID, "status": "passed", "seconds": 1.5}
    Every test that the hook was given ends, unless the runner stops early. The optional keys are
    `setup` (the seconds of the file's set-up that this test paid), `worker`, `retries` and
    `retry_seconds`. If a later teardown fails, the test ends again, as "failed".
{"event": "torn down", "test": ID, "setup": 0.5, "worker": "gw0"}
    After this test had ended, the worker spent these seconds on tearing down its file's set-up.
{"event": "crashed", "test": ID}
    A worker died in this test, and the runner goes on without it.
{"event": "finished"}
    The runner is ending in good order, even if early. Without this message, it crashed.

After "listed", Evenly sends batches. One worker runs the tests of a unit in a row.

{"units": [[ID, ...], ...], "last": false}

If the connection closes before the last batch, Evenly is gone, and the hook must fail the run.
"""

import json
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
KEY_SECONDS = 30
"""How long a caller has to send the key."""
DRAIN_SECONDS = 1
"""A process that a test forked may keep the connection open after the runner has exited."""


class Channel:
    """Passes each of the hook's messages to `receive`, on another thread."""

    def __init__(self, address_file: Path, receive: Callable[[Any], None]) -> None:
        self._receive = receive
        self._key = os.urandom(16).hex()
        self._server = socket.create_server((LOOPBACK, 0))
        self._hook: socket.socket | None = None
        self._drained = threading.Event()
        address_file.write_text(
            json.dumps({"port": self._server.getsockname()[1], "key": self._key})
        )
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self, message: object) -> None:
        with suppress(OSError):  # The runner has died, and its exit is about to be noticed.
            if self._hook:
                self._hook.sendall(json.dumps(message).encode() + b"\n")

    def hang_up(self) -> None:
        """A hook that waits for a batch learns that none will come. It can still send."""
        with suppress(OSError):
            if self._hook:
                self._hook.shutdown(socket.SHUT_WR)

    def drain(self) -> None:
        """After the runner's exit, waits until its last messages have been passed on."""
        if self._hook:
            self._drained.wait(DRAIN_SECONDS)

    def close(self) -> None:
        for each in filter(None, (self._server, self._hook)):
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)

    def _serve(self) -> None:
        with suppress(OSError):
            while True:
                caller, _ = self._server.accept()
                threading.Thread(target=self._read, args=[caller], daemon=True).start()

    def _read(self, caller: socket.socket) -> None:
        with suppress(OSError, ValueError), caller, caller.makefile("rb") as lines:
            caller.settimeout(KEY_SECONDS)
            if lines.readline(100).strip() != self._key.encode() or self._hook:
                return
            caller.settimeout(None)
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self._hook = caller
            try:
                for line in lines:
                    self._receive(json.loads(line))
            finally:
                self._drained.set()
