"""Selects packages by naming them, and single tests with `-skip`. Go has no place for a hook."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from scheduler.errors import InputError
from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.model.suite import Suite, Test
from scheduler.shard.runners.common.adapter import Adapter, Batch
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.outputs import version, with_numbered
from scheduler.shard.runners.go.invocation import GOTESTSUM_FILES, Invocation
from scheduler.shard.runners.go.listing import list_packages
from scheduler.shard.runners.go.outcomes import outcomes
from scheduler.shard.runners.go.reports import read_events
from scheduler.shard.runners.go.selection import Selection, selections
from scheduler.shard.runners.go.terminal import STDOUT, Style, plain_output


class Go(Adapter):
    def __init__(self, command: Command) -> None:
        super().__init__(command)
        self.invocation = Invocation.of(command)
        self.stops_at_a_failure = self.invocation.flags.is_on("failfast")
        self._coverage = b""

    def list_tests(self) -> Suite:
        packages = list_packages(self.invocation)
        self.require_tests(packages)
        # A package without tests is placed too, because `go test` builds and vets it.
        tests = tuple(
            Test(id, path, path, id)
            for path, package in packages.items()
            for id in [f"{path}::{name}" for name in package.tests] or [path]
        )
        given = self.invocation.flags.value("p")
        workers = int(given) or None if given.isdecimal() else None
        ids, runner = tuple(test.id for test in tests), self.command.runner
        return Suite(tests, ids, runner, workers, reorderable=True, root=Path(), details=packages)

    def select(self, batch: Batch) -> list[Command]:
        found = selections(batch.tests, batch.listing.details)
        return [self._command(selection, batch) for selection in found]

    def outcomes(self, batch: Batch, code: int) -> Iterable[Observation]:
        log = self._log(batch)
        try:
            runs = read_events(log.read_text("utf-8", "replace")) if log.exists() else []
        except InputError:
            return super().outcomes(batch, code)
        found = list(outcomes(batch.tests, runs, code))
        # If no test explains a failure, they all share it, so that a retry cannot pass unrun.
        all_went_well = sum(each.status is not Status.FAILED for each in found) == len(batch.tests)
        return super().outcomes(batch, code) if code and all_went_well else found

    def report_files(self) -> list[Path]:
        named = filter(None, map(self.invocation.gotestsum_file, GOTESTSUM_FILES))
        return [each for path in named for each in with_numbered(path)]

    def _command(self, selection: Selection, batch: Batch) -> Command:
        invocation, log = self.invocation, self._log(batch)
        # Go treats a list of files, or no package at all, differently from an import path.
        is_only_one = len(batch.listing.details) == 1
        packages = invocation.patterns if is_only_one else selection.packages
        flags = selection.skip_flag(invocation.flags.value("skip"))
        command = partial(invocation.testing, packages)
        if not batch.needs_outcomes:
            return replace(command(flags), around=self._joining_profiles)
        if invocation.gotestsum is None:
            relay = partial(self._show, log)
            return replace(command([*flags, "-json"]), around=self._joining_profiles, relay=relay)
        events = invocation.gotestsum_file("jsonfile") or self.command.scratch / "gotestsum.json"
        around = partial(self._joining_profiles, _copied(events, log))
        return replace(command(flags, [f"--jsonfile={events}"]), around=around)

    @contextmanager
    def _joining_profiles(
        self, inner: AbstractContextManager[None] | None = None
    ) -> Iterator[None]:
        """Go's tools add up a block that is listed twice. Only the first line may give the mode."""
        profile = self.invocation.cover_profile
        earlier = profile and version(profile)
        with inner or nullcontext():
            yield
        if profile and version(profile) not in (earlier, None):
            written = profile.read_bytes()
            self._coverage += written.partition(b"\n")[2] if self._coverage else written
            profile.write_bytes(self._coverage)

    def _log(self, batch: Batch) -> Path:
        """The file that gathers the events of all of a batch's commands."""
        return self.command.scratch / f"events-{batch.start}.json"

    def _show(self, log: Path, lines: Iterable[bytes]) -> None:
        flags = self.invocation.flags
        style = Style(flags.is_on("v"), bool(self.invocation.patterns), bool(flags.value("bench")))
        logged = _logged(lines, log)
        as_given = ((STDOUT, line) for line in logged)
        for descriptor, text in as_given if flags.is_on("json") else plain_output(logged, style):
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(text)


def _logged(lines: Iterable[bytes], log: Path) -> Iterator[bytes]:
    with log.open("ab") as file:
        for line in lines:
            file.write(line)
            yield line


@contextmanager
def _copied(events: Path, log: Path) -> Iterator[None]:
    """Adds gotestsum's events to the log, unless they are left from an earlier start."""
    earlier = version(events)
    yield
    if version(events) not in (earlier, None):
        with log.open("ab") as file:
            file.write(events.read_bytes())
