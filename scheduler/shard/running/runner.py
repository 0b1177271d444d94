"""A runner at work: it lists its tests, is given some of them, and says how they end."""

import signal
import threading
from collections import deque
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import groupby
from math import isnan, nan
from queue import SimpleQueue
from typing import Any

from reports import on_stop_signal
from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation, Status, if_possible
from scheduler.shard.model.suite import Suite, Test, file_of
from scheduler.shard.runners.common.adapter import Adapter, Batch
from scheduler.shard.runners.common.channel import Channel
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.process import SIGNALLED, Process
from scheduler.shard.runners.labels import Label
from scheduler.shard.running.events import Crashed, Event, Exited, Started, Unreached
from scheduler.shard.running.outcomes import outcomes
from scheduler.shard.running.reports import Reports
from scheduler.shard.running.stopwatch import Stopwatch

CANNOT_START = (126, 127)
"""A shell's exit codes for a program that it cannot run or find."""


class Runner:
    """One start of a runner. `start_runner` makes one."""

    def __init__(self, adapter: Adapter, shard: Shard, after: "Runner | None" = None) -> None:
        self.adapter, self.shard = adapter, shard
        self.number: int = after.number + 1 if after else 1
        self.suite: Suite = after.suite if after else Suite((), ())
        self.suite_name: str = after.suite_name if after else ""
        """The name for the labels of its reports."""
        self.live = False
        """Whether it takes more than one batch."""
        self.workers = 1
        self.needs_outcomes = True
        """Whether the caller asks how each test ended. Without a hook, finding out has a cost."""
        self.stopwatch = Stopwatch()
        self.exited: Exited | None = None
        self.signal = 0
        self._reports: Reports = after._reports if after else Reports(adapter)
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._channel = Channel(adapter.command.address_file, self._inbox.put)
        self._signals = ExitStack()
        self._successor: Runner | None = None
        self._process: Process | None = None
        self._commands: deque[Command] = deque()
        self._batch: Batch | None = None
        self._unfinished: set[str] = set()
        self._given_all = self._finished = False
        self._code = 0
        self._reports.begin()
        if after:
            after._successor = self
            if after.signal:
                self._forward(after.signal)

    def list_tests(self, known: Container[str]) -> None:
        """Sets `suite`. A runner that cannot list while it runs is asked only the first time."""
        if command := self.adapter.hooked(self.shard, self.number):
            self._launch(command)
            listed = self._await_listing(command)
            self.stopwatch.stop()
            self.suite = self.adapter.read_suite(listed["listing"], known)
            self.live, self.workers = listed["live"], listed["workers"]
        else:
            self.suite = self.adapter.list_tests() if self.number == 1 else self.suite
            self.workers = self.suite.workers or 1

    def give(self, tests: Sequence[str], last: bool) -> None:
        """Runs these tests. Unless the runner is `live`, the first batch must be the last."""
        if gone := [test for test in tests if test not in self._tests]:
            raise InputError(f"The runner was started again, and no longer lists {gone[0]!r}.")
        self._unfinished.update(tests)
        self._given_all = last
        if self._process:
            units = [list(ids) for _, ids in groupby(tests, lambda id: self._tests[id].unit)]
            self._channel.send({"units": units, "last": last})
            self.stopwatch.start()
        elif tests:
            self._batch = Batch(tests, self.suite, self.shard, self.number, self.needs_outcomes)
            self._commands.extend(self.adapter.select(self._batch))
            for test in () if self.adapter.has_hook else tests:
                self._inbox.put(Started(test))
            self._launch(self._commands.popleft())
        else:  # With nothing selected, most runners would run everything.
            self._inbox.put(Exited(0, crashed=False))

    def next_event(self) -> Event | None:
        """Returns None after `wake`, a signal, or news that only concerns this class."""
        match news := self._inbox.get():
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
            case Started() | Observation() | Unreached():
                return news
        return None

    def wake(self) -> None:
        """Makes `next_event` return. Any thread may call this."""
        self._inbox.put(None)

    def wait(self) -> int:
        """Returns the exit code. After a signal to stop, it is not 0."""
        while self._process and not self.exited:
            self.next_event()
        return self._code or (self.signal and SIGNALLED + self.signal)

    def finish(self) -> None:
        """Ends a runner that is still at work, and labels the reports that it wrote."""
        if self._process and not self.exited and not self.signal:
            self._forward(signal.SIGTERM)
        self._channel.hang_up()
        self.wait()
        self._channel.close()
        process, self._process = self._process, None
        if process and self.suite_name:
            watch = self.stopwatch
            label = Label(self.suite_name, str(self.shard.number), watch.startup, watch.setups)
            self._reports.label(label)

    def close(self) -> None:
        """Until now, even after the runner's exit, a signal to stop has only set `signal`."""
        with self._signals:
            self.finish()

    @cached_property
    def _tests(self) -> dict[str, Test]:
        return {test.id: test for test in self.suite.tests}

    def _launch(self, command: Command) -> None:
        if self.signal:
            raise SystemExit(SIGNALLED + self.signal)
        self._signals.close()
        self._process = process = Process(command, around=self._reports.kept())
        self._signals.enter_context(on_stop_signal(self._forward))
        self.stopwatch.start()

        def wait() -> None:
            code = process.wait()
            self.stopwatch.stop()
            self._channel.drain()
            self._inbox.put(code)

        threading.Thread(target=wait, daemon=True).start()

    def _forward(self, number: int) -> None:
        if self._successor:
            self._successor._forward(number)
            return
        self.signal = self.signal or number
        self.wake()
        if self._process:
            self._process.forward(number)

    def _await_listing(self, command: Command) -> Any:
        while not isinstance(news := self._inbox.get(), int):
            if isinstance(news, dict) and news["event"] == "listed":
                return news
        self._code, self.exited = news, Exited(news, crashed=True)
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
        if self._batch and self.needs_outcomes and not self.adapter.has_hook and not self.signal:
            self._tell_outcomes(self._batch)
        self._inbox.put(Exited(self._code, crashed=not self._finished))

    def _tell_outcomes(self, batch: Batch) -> None:
        """With no hook, this is all that is known. If a signal killed it, any test may be why."""
        if self._code > SIGNALLED:
            return
        told = []
        if self._code not in CANNOT_START:
            told = outcomes(self.adapter, batch, self._code, self._reports.written())
        if not isnan(seconds := sum(each.seconds for each in told)):
            self.stopwatch.add("", "", seconds / self.workers, nan)
        for each in told:
            self._unfinished.discard(each.test)
            self._inbox.put(each)
        for test in self._unfinished:
            self._inbox.put(Unreached(test))
        self._finished = not self._unfinished or self.adapter.stops_at_a_failure


@contextmanager
def start_runner(
    adapter: Adapter, shard: Shard, known: Container[str] = (), after: Runner | None = None
) -> Iterator[Runner]:
    """Starts the runner as far as listing its tests. `after` is this machine's previous start."""
    with closing(Runner(adapter, shard, after)) as runner:
        runner.list_tests(known)
        yield runner


def _seconds(news: Any, key: str) -> float:
    value = news.get(key)
    return if_possible(value) if isinstance(value, int | float) else nan
