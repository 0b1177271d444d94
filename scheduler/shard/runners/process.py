"""Starts a runner as a child process, with no shell between."""

import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from scheduler.errors import InputError
from scheduler.shard.runners.command import Command

STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]


def execute(command: Command, output: IO[bytes] | None = None) -> int:
    """The runner's exit code. If this process is told to stop, it exits when the runner has."""
    program = shutil.which(command.words[0]) or command.words[0]  # On Windows, npx is npx.cmd.
    # npx starts a shell, which passes no signal on, so the runner is reached as a process group.
    # At a terminal it stays in ours: only then can it read keys, and Ctrl-C reaches it anyway.
    grouped = _gets_signals() and not _in_foreground()
    try:
        child = subprocess.Popen(
            [program, *command.words[1:]],
            env={**os.environ, **command.variables},
            stdin=subprocess.DEVNULL if output else None,
            stdout=output,
            stderr=output,
            process_group=0 if grouped else None,
        )
    except OSError as error:
        message = f"Cannot start {command.words[0]!r}: {error.strerror}. Is it installed here?"
        raise InputError(message) from None
    received: list[int] = []

    def forward(number: int, _frame: object) -> None:
        received.append(number)
        if grouped:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, number)
        elif number != signal.SIGINT:  # A second Ctrl-C would cut the runner's clean-up short.
            child.send_signal(number)

    with _handling_stops(forward):
        code = child.wait()
    code = 128 - code if code < 0 else code  # As a shell reports death by a signal.
    if received:
        raise SystemExit(code or 128 + received[0])
    return code


@contextmanager
def _handling_stops(handler: Callable[[int, object], None]) -> Iterator[None]:
    before = {
        number: signal.signal(number, handler)
        for number in STOPS
        if _gets_signals() and signal.getsignal(number) != signal.SIG_IGN  # As under nohup.
    }
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


def _gets_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


def _in_foreground() -> bool:
    """Whether a terminal sends its signals to this process and its children."""
    if os.name == "nt":
        return True
    try:
        with Path(os.ctermid()).open("rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
