"""A runner at work: it lists its tests, is given some of them, and says how they end."""

import os
import signal
import threading
from collections import deque
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import groupby
from math import nan
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from reports import on_stop_signal
from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.model.suite import Suite, Test, file_of
from scheduler.shard.runners.common.adapter import Adapter, Batch
from scheduler.shard.runners.common.channel import Channel
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.outputs import free_name
from scheduler.shard.runners.common.process import SIGNALLED, Process
from scheduler.shard.runners.labels import Label, add_labels
from scheduler.shard.running.outputs import keeping, numbered
from scheduler.shard.running.stopwatch import Stopwatch

CANNOT_RUN = 126
"""From this exit code up, a shell says that it could not start a program, or that it was killed."""


class Started(NamedTuple):
    test: str


class Crashed(NamedTuple):
    """A worker died in this test, and the runner goes on."""

    test: str


class Interrupted(NamedTuple):
    """Evenly got a signal to stop, and has passed it on."""

    signal: int


class Exited(NamedTuple):
    code: int
    crashed: bool


Event = Started | Observation | Crashed | Interrupted | Exited


class Runner:
    """One start of a runner. `start_runner` makes one."""

    def __init__(self, adapter: Adapter, shard: Shard, number: int) -> None:
        self.adapter, self.shard, self.number = adapter, shard, number
        self.suite = Suite((), ())
        self.suite_name = ""
        """The name for the labels of its reports."""
        self.live = False
        """Whether it takes more than one batch."""
        self.needs_outcomes = True
        """Whether the caller asks how each test ended. Without a hook, finding out has a cost."""
        self.workers = 1
        self.stopwatch = Stopwatch()
        self.exited: Exited | None = None
        self.signal = 0
        self.reports: list[Path] = []
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._channel = Channel(adapter.command.address_file, self._inbox.put)
        self._signals = ExitStack()
        self._process: Process | None = None
        self._commands: deque[Command] = deque()
        self._batch: Batch | None = None
        self._unfinished: set[str] = set()
        self._earlier_reports = _report_times(adapter)
        self._given_all = self._finished = False
        self._code = 0

    def list_tests(self, known: Container[str], earlier: Suite | None) -> None:
        """Sets `suite`. A runner that cannot list while it runs is not asked again."""
        if command := self.adapter.hooked(self.shard, self.number):
            self._launch(command)
            listed = self._await_listing(command)
            self.stopwatch.stop()
            self.suite = self.adapter.read_suite(listed["listing"], known)
            self.live, self.workers = listed["live"], listed["workers"]
        else:
            self.suite = earlier or self.adapter.list_tests()
            self.workers = self.suite.workers or 1

    def give(self, tests: Sequence[str], last: bool) -> None:
        """Runs these tests. Unless the runner is `live`, the first batch must be the last."""
        self._unfinished.update(tests)
        self._given_all = last
        if self._process:
            units = [list(ids) for _, ids in groupby(tests, lambda id: self._tests[id].unit)]
            self._channel.send({"units": units, "last": last})
            self.stopwatch.start()
        elif tests:
            self._batch = Batch(tests, self.suite, self.shard, self.number, self.needs_outcomes)
            self._commands.extend(self.adapter.select(self._batch))
            self._launch(self._commands.popleft())
            for test in () if self.adapter.has_hook else tests:
                self._inbox.put(Started(test))
        else:  # With nothing selected, most runners would run everything.
            self._inbox.put(Exited(0, crashed=False))

    def next_event(self, timeout: float | None = None) -> Event | None:
        """Returns None after `timeout` seconds, `wake`, or news that only concerns this class."""
        try:
            news = self._inbox.get(timeout=timeout)
        except Empty:
            return None
        match news:
            case {"event": "started", "test": test}:
                return Started(test)
            case {"event": "ended"}:
                return self._ended(news)
            case {"event": "torn down", "test": test}:
                self.stopwatch.add(file_of(test), str(news["worker"]), 0, _seconds(news, "setup"))
            case {"event": "crashed", "test": test}:
                self._unfinished.discard(test)
                return Crashed(test)
            case {"event": "finished"}:
                self._finished = True
            case int(code):
                self._process_ended(code)
            case Exited():
                self.exited = news
                return news
            case Started() | Observation() | Interrupted():
                return news
        return None

    def wait(self) -> int:
        """Returns the exit code. After a signal to stop, it is not 0."""
        while not self.exited:
            self.next_event()
        return self.exited.code or (self.signal and SIGNALLED + self.signal)

    def wake(self) -> None:
        """Makes `next_event` return. Any thread may call this."""
        self._inbox.put(None)

    def close(self) -> None:
        """Until now, even after the runner's exit, a signal to stop has been an event."""
        with self._signals:
            self.finish()

    def finish(self) -> None:
        """Ends a runner that is still at work, and labels the reports that it wrote."""
        if self._process and not self.exited:
            if not self.signal:
                self._forward(signal.SIGTERM)
            self.wait()
        self._channel.close()
        process, self._process = self._process, None
        if process and self.suite_name:
            watch = self.stopwatch
            label = Label(self.suite_name, str(self.shard.number), watch.startup, watch.setups)
            self.reports = add_labels(self._written(), label)
            # Some runners print their report, and the shell sends that output to a file.
            for path in add_labels([Path(os.path.realpath("/dev/stdout"))], label):
                with path.open("ab") as labelled:  # It is a new file. The next start adds to it.
                    os.dup2(labelled.fileno(), 1)

    def move_reports_aside(self) -> None:
        """Renames `junit.xml` to `junit.1.xml`, so that the next start cannot replace it."""
        for path in self.reports:
            path.rename(numbered(path))

    @cached_property
    def _tests(self) -> dict[str, Test]:
        return {test.id: test for test in self.suite.tests}

    def _launch(self, command: Command) -> None:
        self._signals.close()
        self._process = process = Process(command)
        self._signals.enter_context(on_stop_signal(self._forward))
        self.stopwatch.start()

        def wait() -> None:
            code = process.wait()
            self.stopwatch.stop()
            self._channel.drain()
            self._inbox.put(code)

        threading.Thread(target=wait, daemon=True).start()

    def _forward(self, number: int) -> None:
        self.signal = self.signal or number
        self._inbox.put(Interrupted(number))
        if self._process:
            self._process.forward(number)

    def _await_listing(self, command: Command) -> Any:
        while not isinstance(news := self._inbox.get(), int):
            if isinstance(news, dict) and news["event"] == "listed":
                return news
        self.exited = Exited(news, crashed=True)
        if self.signal:
            raise SystemExit(self.wait())
        outcome = f"exited with {news}" if news else "gave no list"
        raise InputError(f"The tests could not be listed. `{command}` {outcome}.")

    def _ended(self, news: Any) -> Observation:
        test, seconds = news["test"], _seconds(news, "seconds")
        file = self._tests[test].file if test in self._tests else file_of(test)
        self.stopwatch.add(file, str(news.get("worker")), seconds, _seconds(news, "setup"))
        self._unfinished.discard(test)
        if not self._unfinished and not self._given_all and self.live:
            self.stopwatch.stop()
        retries = {key: news[key] for key in ("retries", "retry_seconds") if key in news}
        status, setup = Status(news["status"]), self.stopwatch.setup(file)
        return Observation(test, seconds, status, setup, **retries)

    def _process_ended(self, code: int) -> None:
        self._code = self._code or code
        if self._commands and not self.signal:
            self._launch(self._commands.popleft())
            return
        if self._batch and not self.adapter.has_hook and self._code < CANNOT_RUN:
            self._finished = True
            if self.needs_outcomes and not self.signal:
                for outcome in outcomes(self.adapter, self._batch, self._code, self._written()):
                    self._inbox.put(outcome)
        self._inbox.put(Exited(self._code, crashed=not self._finished))


@contextmanager
def start_runner(
    adapter: Adapter, shard: Shard, known: Container[str] = (), after: Runner | None = None
) -> Iterator[Runner]:
    """Starts the runner as far as listing its tests. `after` is this machine's previous start."""
    if after:
        after.move_reports_aside()
    runner = Runner(adapter, shard, after.number + 1 if after else 1)
    with keeping(adapter.outputs() if after else []), closing(runner):
        runner.list_tests(known, after.suite if after else None)
        runner.suite_name = after.suite_name if after else ""
        yield runner


def _seconds(news: Any, key: str) -> float:
    """A test that freezes the clock may seem to take a negative time."""
    value = news.get(key)
    return float(value) if isinstance(value, int | float) and value >= 0 else nan


def _report_times(adapter: Adapter) -> set[tuple[Path, int]]:
    """Each report and when it last changed, so that those of earlier runs are not labelled."""
    return {(path, path.stat().st_mtime_ns) for path in adapter.report_files() if path.exists()}
