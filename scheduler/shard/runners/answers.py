"""Asks a runner for its listing, and explains why it gave none."""

import json
import re
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.runners.command import Command
from scheduler.shard.runners.process import execute

SHOWN_LINES = 40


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
