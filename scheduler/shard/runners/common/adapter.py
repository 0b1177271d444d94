"""What Evenly asks of every runner: list the tests of a command, and select some of them."""

import os
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence, Sized
from dataclasses import dataclass
from math import nan
from pathlib import Path
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.common.command import Command


@dataclass(frozen=True)
class Batch:
    """One or more tests to run now."""

    tests: Sequence[str]
    listing: Suite
    """Every test of the command, as `Adapter.list_tests` returned it."""
    shard: Shard
    """This machine. Some runners put it in the name of a report."""
    start: int = 1
    """How often this machine has started the runner, counting this time."""
    needs_outcomes: bool = True
    """False if nobody asks how each test ended, so that the runner need not be made to say."""


class Adapter(ABC):
    """Holds the user's command. It lasts through all of the runner's starts on one machine."""

    shard_options: tuple[str, ...] = ()
    """The runner's own options for sharding. With one of them, tests would be split twice."""
    no_test_options: tuple[str, ...] = ()
    """The options with which the runner passes when it finds no tests."""
    has_hook = False
    """Whether a hook says when each test starts and ends."""
    live = False
    """Whether recent versions of the runner take many batches in one start."""
    reports_tell_outcomes = False
    """Whether the reports in `report_files` should be read to make `outcomes` more exact."""
    stops_at_a_failure = False
    """Whether the user wants that. If not, tests that a failure cut off get another start."""

    def __init__(self, command: Command) -> None:
        for option in filter(command.has, self.shard_options):
            raise InputError(f"Take {option} out of the runner's command: Evenly splits the tests.")
        self.command = command

    @abstractmethod
    def list_tests(self) -> Suite:
        """The tests that the command would run now."""

    def hooked(self, shard: Shard, start: int) -> Command | None:
        """A command whose hook lists the tests and then waits to be told which to run.

        It is None if the runner offers no way to do that. `select` is then used instead.
        """
        return None

    def read_suite(self, listing: Any, known: Container[str]) -> Suite:
        """The suite in the hook's listing. `known` has the ids that were also seen earlier."""
        raise NotImplementedError

    def select(self, batch: Batch) -> list[Command]:
        """The commands that run exactly this batch. They keep the user's own filters."""
        raise NotImplementedError

    def outcomes(self, batch: Batch, code: int) -> Iterable[Observation]:
        """How the tests ended, if the runner has no hook. By default, as the whole batch did."""
        status = Status.FAILED if code else Status.PASSED
        return (Observation(test, nan, status) for test in batch.tests)

    def report_files(self) -> list[Path]:
        """The files that may be the runner's reports. By default, those that its hook noted."""
        return noted_paths(self.command.report_list)

    def outputs(self) -> list[Path]:
        """The files and folders of earlier starts that another start would replace or clear."""
        return []

    def require_tests(self, found: Sized) -> None:
        if not found and not self.command.has(*self.no_test_options):
            raise InputError(f"`{self.command}` finds no tests. Check its filters and its folder.")


def noted_paths(file: Path) -> list[Path]:
    """The paths that a hook has written to this file, one on each line."""
    lines = file.read_bytes().splitlines() if file.exists() else []
    return [Path(os.fsdecode(line)) for line in lines]
