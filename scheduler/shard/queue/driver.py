"""Runs one machine's part in a run, with a real runner and a real store."""

import time
from contextlib import ExitStack

from scheduler.errors import InputError, warn
from scheduler.shard.model.observation import Observation
from scheduler.shard.queue.link import HEARTBEATS, Link
from scheduler.shard.queue.log import RunLog
from scheduler.shard.queue.machine import Machine
from scheduler.shard.queue.stores.store import StoreError
from scheduler.shard.running.events import Crashed, Event, Exited, Started, Unreached
from scheduler.shard.running.runner import Runner, start_runner

CLASH = (
    "Another job is already machine {} of this run. If it runs another suite, or another entry of "
    "a matrix, give each its own --suite NAME."
)


def await_vacancy(log: RunLog, number: int) -> None:
    """A retried job waits until the lease of its first attempt has run out."""
    holder = log.catch_up().present.get(number)
    seen = holder.seen if holder else 0
    while holder and not holder.left and log.store.now() <= seen + holder.lease:
        if holder.seen > seen:
            raise InputError(CLASH.format(number))
        time.sleep(holder.lease / HEARTBEATS / 2)
        log.catch_up()


class Driver:
    def __init__(self, machine: Machine, runner: Runner, log: RunLog) -> None:
        """The runner has listed its tests. `self.runner` is always its latest start."""
        self.machine, self.runner = machine, runner
        self._link = Link(machine, log, wake=lambda: self.runner.wake())
        self._lock = self._link.changed

    def run(self, outage: StoreError | None = None) -> None:
        """Returns when the machine has left the run. `outage` says that the store is down."""
        if outage:
            self._link.fail(outage)
        else:
            self._link.open()
        if not self.machine.member and not self.machine.is_alone:
            raise InputError(CLASH.format(self.machine.settings.number))
        with ExitStack() as later_starts:
            try:
                while self._step(later_starts):
                    pass
            finally:  # The claims go back before the runner has ended, which may take long.
                self._leave()

    def _step(self, later_starts: ExitStack) -> bool:
        machine, backlog = self.machine, self.machine.backlog
        with self._lock:
            self._report_outage()
            if self.runner.signal or machine.has_left or (machine.is_alone and machine.may_leave()):
                return False
            batch = machine.next_batch()
            must_start = backlog.waiting and not backlog.runner_is_up and not backlog.stopped
        if must_start:
            self._start_again(later_starts)
        elif batch:
            self.runner.give(batch.tests, batch.last)
        elif event := self.runner.next_event():
            self._note(event)
        return True

    def _report_outage(self) -> None:
        error, self._link.error = self._link.error, None
        if isinstance(error, StoreError):
            warn(
                f"{error} This machine goes on alone, with its planned share and what it has "
                "claimed. Some tests may run on two machines."
            )
        elif error:
            raise error

    def _start_again(self, later_starts: ExitStack) -> None:
        before = self.runner
        known = set(before.suite.listed)
        self.runner = later_starts.enter_context(
            start_runner(before.adapter, before.shard, known, after=before)
        )
        with self._lock:
            self.machine.backlog.runner_started()

    def _note(self, event: Event) -> None:
        backlog, now = self.machine.backlog, self._link.clock()
        with self._lock:
            match event:
                case Started(test):
                    backlog.in_flight.start(test, now)
                    return
                case Observation():
                    backlog.ended(event, now)
                case Crashed(test):
                    backlog.crashed(test, now)
                case Unreached(test):
                    backlog.in_flight.running.pop(test, None)
                case Exited(code, crashed):
                    backlog.runner_exited(code, crashed, self.runner.stopwatch.startup, now)
            self._lock.notify()
        if isinstance(event, Exited):
            self.runner.finish()

    def _leave(self) -> None:
        with self._lock:
            if not self.machine.has_left and (self.runner.signal or not self.machine.may_leave()):
                self.machine.backlog.stopped = self.machine.interrupted = True
            self._lock.notify()
        self._link.close()
