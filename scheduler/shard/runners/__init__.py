"""Test runners. Each adapter lists the tests of a user's command and narrows it to a share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from scheduler.errors import InputError, did_you_mean
from scheduler.shard.runners.command import Command, program_name
from scheduler.shard.runners.cypress import Cypress
from scheduler.shard.runners.jest import Jest
from scheduler.shard.runners.playwright import Playwright
from scheduler.shard.runners.pytest import Pytest
from scheduler.shard.runners.rspec import RSpec
from scheduler.shard.runners.runner import Runner
from scheduler.shard.runners.vitest import Vitest
from scheduler.shard.suite import Suite

ADAPTERS: dict[str, Callable[[Command], Runner]] = {
    "pytest": Pytest,
    "playwright": Playwright,
    "jest": Jest,
    "vitest": Vitest,
    "cypress": Cypress,
    "rspec": RSpec,
}

# After one of these, a runner's name is a package to install or a folder, not the program.
LAUNCHER_OPTIONS = {"--with", "--from", "--package", "-p", "--group", "--extra", "--filter", "-e"}


@contextmanager
def open_runner(words: Sequence[str], name: str | None = None) -> Iterator[Runner]:
    """The adapter for a command. `name` is needed only if the command does not show its runner."""
    if isinstance(words, str):
        raise InputError(f"Give the runner's command as a list of words: {words.split()}.")
    if not words:
        raise InputError("Give the runner's command after --, as in `-- npx playwright test`.")
    name, position = _recognise(words, name)
    with TemporaryDirectory(prefix="evenly-") as scratch:
        yield ADAPTERS[name](Command.split(words, position, Path(scratch)))


def list_tests(command: Sequence[str], runner: str | None = None) -> Suite:
    """Asks the runner which tests this command would run."""
    with open_runner(command, runner) as adapter:
        return adapter.list_tests()


def _recognise(words: Sequence[str], name: str | None) -> tuple[str, int | None]:
    if name is not None and name not in ADAPTERS:
        hint = did_you_mean(name, ADAPTERS)
        raise InputError(f"The runner {name!r} is not one of {', '.join(ADAPTERS)}.{hint}")
    for position, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        program = program_name(word)
        if program in ADAPTERS and name in (None, program) and before not in LAUNCHER_OPTIONS:
            return program, position
    if name is None:
        raise InputError(
            f"{' '.join(words)!r} names none of {', '.join(ADAPTERS)} as a word of its own. Call "
            "the runner by name or, for a script that passes its arguments on, add --runner."
        )
    return name, None
