"""Vitest, by whole files. Its filters match substrings, so the other files are excluded instead."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scheduler.errors import InputError
from scheduler.shard.runners.command import Command
from scheduler.shard.runners.process import ask
from scheduler.shard.runners.runner import HOOKS, confirm, others, require_tests, whole_files
from scheduler.shard.suite import Suite


class Vitest:
    def __init__(self, command: Command) -> None:
        command.refuse_sharding("--shard")
        if command.scripted or command.arguments[:1] in [("related",), ("bench",), ("list",)]:
            raise InputError("Vitest can list only for `vitest run`. Write `-- npx vitest run`.")
        arguments = list(command.arguments)
        if "run" in arguments:
            arguments.remove("run")
        self.command = replace(command, arguments=tuple(arguments))

    def list_tests(self) -> Suite:
        self.suite = self._list(self.command)
        require_tests(self.command, self.suite.listed, "--passWithNoTests", "--changed")
        return self.suite

    def select(self, share: Sequence[str]) -> list[Command]:
        excludes = [f"--exclude={_glob(file)}" for file in others(self.suite, share)]
        preload = f"--require {json.dumps(str(HOOKS / 'vitest.cjs'), ensure_ascii=False)}"
        command = self.command.extending("NODE_OPTIONS", preload, " ").handing(excludes)
        confirm(self._list(command).listed, share)
        return [_subcommand("run", command)]

    def _list(self, command: Command) -> Suite:
        answer = command.scratch / "listing.json"
        found = ask(_subcommand("list", command).plus("--filesOnly", f"--json={answer}"), answer)
        in_turn = command.has("--no-file-parallelism")
        workers = 1 if in_turn else command.count("--maxWorkers", "--max-workers")
        return whole_files("vitest", (each["file"] for each in found), workers, largest_first=True)


def _subcommand(name: str, command: Command) -> Command:
    return replace(command, arguments=(name, *command.arguments))


def _glob(file: str) -> str:
    """Matches this file alone. It is absolute, since each project has a root of its own."""
    return re.sub(r"[()\[\]{}*?|\\]|[!+@](?=\()", r"\\\g<0>", Path(file).resolve().as_posix())
