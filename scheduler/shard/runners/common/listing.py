"""Asks a runner to list its tests. If that fails, the error shows what the runner printed."""

import json
import re
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.process import execute

SHOWN_LINES = 40


def read_listing(command: Command) -> Any:
    """Runs the command, and returns the JSON in its `listing_file`."""
    file = command.listing_file
    file.unlink(missing_ok=True)
    code, log = _capture(command)
    with suppress(OSError, ValueError):
        if not code:
            return json.loads(file.read_bytes())
    raise InputError(_failure(command, code, log))


def read_objects(command: Command) -> list[Any]:
    """Runs the command, and returns the indented JSON objects that it prints among its messages."""
    code, log = _capture(command)
    if code:
        raise InputError(_failure(command, code, log))
    return [json.loads(text) for text in re.findall(r"(?ms)^\{\r?$.*?^\}", log)]


def _capture(command: Command) -> tuple[int, str]:
    with TemporaryFile() as output:
        code = execute(command, output)
        output.seek(0)
        return code, output.read().decode(errors="replace")


def _failure(command: Command, code: int, log: str) -> str:
    lines = re.sub(r"\x1b\[[\d;]*m", "", log).strip().splitlines()[-SHOWN_LINES:]
    outcome = f"exited with {code}" if code else "gave no list"
    heading = f"The tests could not be listed, so none was run. `{command}` {outcome}."
    return "\n".join([heading, *(f"  {line}".expandtabs() for line in lines)])
