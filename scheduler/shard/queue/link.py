"""The thread that talks to the store, so that a slow store never holds up the runner."""

import threading
import time
from collections.abc import Callable
from math import inf

from scheduler.shard.queue.entries import Entry
from scheduler.shard.queue.log import RunLog
from scheduler.shard.queue.machine import Machine
from scheduler.shard.queue.stores.store import StoreError

HEARTBEATS = 10
"""A machine writes at least this often in the time of a lease."""
POLL = 0.05
"""The seconds that a machine waits before it looks again for work that it did not find."""
BURST = 20
"""This many entries may follow each other at once, whatever the limit on their rate."""
NEWS = {"join", "ended", "release", "claim", "leave"}


class Link:
    """Hold `changed` to use the machine, and notify it after a change."""

    def __init__(self, machine: Machine, log: RunLog, wake: Callable[[], None]) -> None:
        """`wake` is called when the machine has heard from the store."""
        self.machine, self.log, self.wake = machine, log, wake
        self.changed = threading.Condition()
        self.clock: Callable[[], float] = time.time
        self.error: Exception | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._written = self._fruitless = self._report_at = -inf
        self._was_idle = False

    def open(self) -> None:
        """Joins the run, if the store can be reached and no other member has this number."""
        try:
            self.log.store.now()
            self.clock = self.log.store.now
            self._exchange()
        except StoreError as error:
            self.fail(error)
        else:
            if self.machine.member:
                self._thread.start()

    def close(self) -> None:
        """Waits until the machine has left the run."""
        if self._thread.is_alive():
            self._thread.join()

    def fail(self, error: Exception) -> None:
        with self.changed:
            self.error = error
            self.machine.go_on_alone()

    def _exchange(self) -> None:
        """Writes what the machine has to say, and reads what the others have said."""
        clock, machine, claims = self.clock, self.machine, self.machine.claims
        with self.changed:
            now = clock()
            was_informed, entry = claims.is_informed(now), machine.entry(now)
        is_written = self._is_worth_writing(entry, now)
        sent = time.monotonic()
        lines = self.log.exchange(entry if is_written else None)
        took = time.monotonic() - sent
        with self.changed:
            self.log.replay(lines)
            got_work = machine.receive(clock())
            claims.round_trip += (took - claims.round_trip) * (0.2 if claims.round_trip else 1)
        self._fruitless = now if was_informed and not got_work else -inf
        if is_written:
            self._written, self._was_idle = now, "idle" in entry
            self._report_at = max(self._report_at, now - BURST * claims.interval) + claims.interval

    def _run(self) -> None:
        try:
            while not self.machine.has_left:
                with self.changed:
                    while (seconds := self._seconds_until_due()) > 0:
                        self.changed.wait(seconds)
                self._exchange()
                self.wake()
        except Exception as error:  # The main thread raises any that is not the store's.
            self.fail(error)
            self.wake()

    def _seconds_until_due(self) -> float:
        machine, claims, now = self.machine, self.machine.claims, self.clock()
        if machine.may_leave():
            return 0
        times = [self._written + machine.settings.lease / HEARTBEATS]
        if machine.has_news:
            times.append(self._report_at)
        if claims.needs_work(now):
            is_starved = machine.has_news and machine.backlog.spare_units < 0
            times.append(now if is_starved else self._fruitless + POLL + claims.interval / 5)
        elif machine.backlog.live and machine.backlog.waiting:  # It may have to give some back.
            times.append(max(self._written, self._fruitless) + claims.ahead)
        return min(times) - now

    def _is_worth_writing(self, entry: Entry, now: float) -> bool:
        is_heartbeat = now >= self._written + self.machine.settings.lease / HEARTBEATS
        return is_heartbeat or not NEWS.isdisjoint(entry) or ("idle" in entry) != self._was_idle
