"""Finds the runner in the user's command, and gives the adapter for it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from scheduler.errors import InputError
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.common.adapter import Adapter
from scheduler.shard.runners.common.command import Command, program_name
from scheduler.shard.runners.common.scripts import script_commands
from scheduler.shard.runners.registry import (
    ALIASES,
    OTHER,
    RUNNERS,
    SUBCOMMANDS,
    check_runner,
    load,
)

# After one of these options, a runner's name is a package or a folder, and not the program.
LAUNCHER_OPTIONS = {"--with", "--from", "--package", "-p", "--group", "--extra", "--filter", "-e"}


@contextmanager
def open_adapter(
    words: Sequence[str], name: str | None = None, listed: Suite | None = None
) -> Iterator[Adapter]:
    """The adapter for a command. `name` is needed only if the command does not show its runner.

    With `listed`, it may be any command that has a placeholder for the ids of those tests.
    """
    if isinstance(words, str):
        raise InputError(f"Give the runner's command as a list of words: {words.split()}.")
    if not words:
        raise InputError("Give the runner's command after --, as in `-- npx playwright test`.")
    with TemporaryDirectory(prefix="evenly-") as scratch:
        if listed:
            command = Command(OTHER, (words[0],), tuple(words[1:]), (), Path(scratch))
            yield load(OTHER, "adapter", "Other")(command, listed)
            return
        name, position = _recognise(words, name)
        yield load(name, "adapter", RUNNERS[name])(
            Command.split(name, words, position, Path(scratch))
        )


def list_tests(command: Sequence[str], runner: str | None = None) -> Suite:
    """Asks the runner which tests this command would run."""
    with open_adapter(command, runner) as adapter:
        return adapter.list_tests()


def _named_runners(words: Sequence[str]) -> Iterator[tuple[str, int]]:
    for position, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        program = ALIASES.get(program_name(word), program_name(word))
        subcommands = SUBCOMMANDS.get(program_name(word))
        if subcommands and not set(words[position + 1 : position + 2]) & set(subcommands):
            continue
        if program in RUNNERS and before not in LAUNCHER_OPTIONS:
            yield program, position


def _runner_of_script(words: Sequence[str]) -> str | None:
    """The runner that a script in package.json starts."""
    found = {name for line in script_commands(words) for name, _ in islice(_named_runners(line), 1)}
    if len(found) > 1:
        raise InputError(
            f"{' '.join(words)!r} starts {' and '.join(sorted(found))}. Give each runner its own "
            "`evenly shard run`, or add --runner to split one and run the rest on every machine."
        )
    return min(found, default=None)


def _recognise(words: Sequence[str], name: str | None) -> tuple[str, int | None]:
    check_runner(name)
    for program, position in _named_runners(words):
        if name in (None, program):
            return program, position
    name = name or _runner_of_script(words)
    if name is None:
        raise InputError(
            f"{' '.join(words)!r} does not name a runner ({', '.join(RUNNERS)}). Call it by "
            "its name. For a script that passes its arguments on to the runner, add --runner. "
            "For any other command, give --tests FILE and write {} or '{,}' where the ids go."
        )
    return name, None
