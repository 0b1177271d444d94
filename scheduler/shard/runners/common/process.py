"""Starts a runner as a child process, without a shell."""

import os
import shutil
import signal
import subprocess
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from typing import IO

from reports.signals import gets_signals, on_stop_signal
from scheduler.errors import InputError, warn
from scheduler.shard.runners.common.command import Command

SIGNALLED = 128
"""A shell reports death by a signal as this plus the signal's number."""
LONGEST_LINE = 6_000 if os.name == "nt" else 100_000
"""The bytes of ids that a command line may hold.

Linux allows 128 KB in one argument, and npx makes the whole line one. cmd.exe allows 8 KB.
"""


class Process:
    def __init__(
        self,
        command: Command,
        output: IO[bytes] | None = None,
        around: AbstractContextManager[None] | None = None,
    ) -> None:
        """`around` is entered now and left when the process has ended, like the command's own."""
        program = shutil.which(command.words[0]) or command.words[0]  # On Windows, npx is npx.cmd.
        # npx starts a shell that does not pass signals on, so they go to the runner's process
        # group. At a terminal the runner stays in our group, so that it can read keys.
        self._grouped = gets_signals() and not _in_foreground()
        self._relay, self._around = command.relay, ExitStack()
        for context in filter(None, [around, command.around()]):
            self._around.enter_context(context)
        try:
            self._child = subprocess.Popen(
                [program, *command.words[1:]],
                env={**os.environ, **command.variables},
                stdin=subprocess.DEVNULL if output else None,
                stdout=subprocess.PIPE if command.relay else output,
                stderr=output,
                process_group=0 if self._grouped else None,
            )
        except OSError as error:
            message = f"Cannot start {command.words[0]!r}: {error.strerror}. Is it installed here?"
            raise InputError(message) from None

    def forward(self, number: int) -> None:
        """Passes on a signal, except a terminal's Ctrl-C, which has reached the runner already."""
        if self._grouped:
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, number)
        elif number != signal.SIGINT:  # A second Ctrl-C would cut the runner's clean-up short.
            self._child.send_signal(number)

    def wait(self) -> int:
        """Output that cannot be kept fails the run. It is not raised, as a thread may call this."""
        try:
            with self._around, self._child:
                if self._relay and self._child.stdout:
                    self._relay(self._child.stdout)
                self._child.wait()
        except OSError as error:
            warn(f"The runner's output could not be kept: {error}.")
            return 2
        code = self._child.returncode
        return SIGNALLED - code if code < 0 else code


def execute(command: Command, output: IO[bytes] | None = None) -> int:
    """Returns the runner's exit code. After a signal to stop, waits for the runner and exits."""
    process = Process(command, output)
    received: list[int] = []

    def forward(number: int) -> None:
        received.append(number)
        process.forward(number)

    with on_stop_signal(forward):
        code = process.wait()
    if received:
        raise SystemExit(code or SIGNALLED + received[0])
    return code


def _in_foreground() -> bool:
    """Whether a terminal sends its signals to this process and its children."""
    if os.name == "nt":
        return True
    try:
        with Path(os.ctermid()).open("rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
