"""Starts a runner as a child process, with no shell between."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from scheduler.errors import InputError
from scheduler.shard.runners.command import Command

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
SHOWN_LINES = 40


def execute(command: Command, output: IO[bytes] | None = None) -> int:
    """The runner's exit code. If this process is told to stop, it exits when the runner has."""
    program = shutil.which(command.words[0]) or command.words[0]  # On Windows, npx is npx.cmd.
    try:
        child = subprocess.Popen(
            [program, *command.words[1:]],
            env={**os.environ, **command.variables},
            stdin=subprocess.DEVNULL if output else None,
            stdout=output,
            stderr=output,
        )
    except OSError as error:
        message = f"Cannot start {command.words[0]!r}: {error.strerror}. Is it installed here?"
        raise InputError(message) from None
    with _forwarding(child.send_signal) as received:
        code = child.wait()
    code = 128 - code if code < 0 else code  # As a shell reports death by a signal.
    if received:
        raise SystemExit(code or 128 + received[0])
    return code


def ask(command: Command, answer: Path | None = None) -> Any:
    """The JSON that a listing writes to `answer`, or else prints as an array on one line."""
    if answer:
        answer.unlink(missing_ok=True)
    with TemporaryFile() as output:
        code = execute(command, output)
        output.seek(0)
        printed = output.read().decode(errors="replace")
    if answer:
        text = answer.read_text("utf-8") if answer.exists() else ""
    else:
        text = "".join(re.findall(r'^\[(?:".*")?\]\r?$', printed, re.MULTILINE)[-1:])
    try:
        found = json.loads(text)
    except ValueError:
        found = None
    if code or found is None:
        raise InputError(_failure(command, code, printed, found))
    return found


def _failure(command: Command, code: int, printed: str, found: object) -> str:
    # Told to write JSON, Playwright and RSpec put their errors there and print nothing.
    match found:
        case {"errors": [*errors]}:
            printed += "\n".join(error.get("stack") or error.get("message", "") for error in errors)
        case {"messages": [*messages]}:
            printed += "\n".join(messages)
    lines = re.sub(r"\x1b\[[\d;]*m", "", printed).strip().splitlines()[-SHOWN_LINES:]
    outcome = f"exited with {code}" if code else "gave no list"
    heading = f"The tests could not be listed, so none was run. `{command}` {outcome}."
    return "\n".join([heading, *(f"  {line}".expandtabs() for line in lines)])


@contextmanager
def _forwarding(send: Callable[[int], None]) -> Iterator[list[int]]:
    """Passes stop signals on, and yields those that came. Only the main thread gets signals."""
    received: list[int] = []

    def forward(number: int, _frame: object) -> None:
        received.append(number)
        # Ctrl-C has reached the runner already, and a second one would cut its clean-up short.
        if number != signal.SIGINT or not _in_foreground():
            send(number)

    wanted = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
    handlers = {
        number: signal.signal(number, forward)
        for number in wanted
        if signal.getsignal(number) != signal.SIG_IGN  # As under nohup.
    }
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _in_foreground() -> bool:
    """Whether a terminal sends its signals to this process and its children."""
    if os.name == "nt":
        return True
    try:
        with Path(os.ctermid()).open("rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
