"""When a machine claims work, how much, and what it gives back."""

from collections.abc import Container
from math import inf
from statistics import median

from scheduler.shard.queue.backlog import Backlog
from scheduler.shard.queue.plan import Job
from scheduler.shard.queue.state import Member, RunState
from scheduler.shard.queue.stealing import Taker, batch_end, candidates

ROUND_TRIPS_AHEAD = 25
"""Quick tests are claimed for the time of this many round trips, so that waiting costs little."""
LEAST_AHEAD = 0.1
ENTRIES_A_SECOND = 100
"""Every machine reads every entry, so the machines of a large run each write less often."""
FRESH = 1.0
"""A machine steals only if it has read the log within this many seconds, and one round trip."""


class Claims:
    def __init__(
        self, state: RunState, backlog: Backlog, machine: int, unable: Container[int]
    ) -> None:
        self.state, self.backlog, self.machine, self.unable = state, backlog, machine, unable
        self.round_trip = 0.0
        self.pending: list[int] = []
        """The jobs of a claim that the store has not answered yet."""
        self.tried: dict[int, None] = {}
        """Every job that this machine has ever asked for."""
        self._held: set[Job] = set()
        self._last_read = -inf
        self._began = inf

    @property
    def interval(self) -> float:
        """The mean seconds between a machine's entries that keep the run within the limit."""
        return self.state.plan.machines / ENTRIES_A_SECOND

    @property
    def ahead(self) -> float:
        """The most seconds of work that a live runner holds before it needs them."""
        return max(LEAST_AHEAD, ROUND_TRIPS_AHEAD * self.round_trip, 2 * self.interval)

    def is_informed(self, now: float) -> bool:
        return now - self._last_read <= FRESH + self.round_trip

    def needs_work(self, now: float) -> bool:
        backlog = self.backlog
        if backlog.stopped:
            return False
        if not (backlog.live and backlog.runner_takes_work):
            return backlog.is_empty and backlog.runner_takes_work == backlog.runner_is_up
        spare = backlog.spare_units
        is_low = spare < self._jobs_ahead(now) / 2 and backlog.seconds_left(now) < self.ahead / 2
        return spare < 0 or is_low

    def claim(self, now: float, may_steal: bool) -> list[int]:
        backlog, taker, is_informed = self.backlog, self._taker(now), self.is_informed(now)
        if backlog.live:
            wanted, until = -backlog.spare_units, now + self.ahead
            most = wanted + self._jobs_ahead(now)
        elif is_informed:
            wanted, most = backlog.workers, len(self.state.done)
            until = batch_end(self.state, taker, now, knows_pace=bool(backlog.outcomes))
        else:
            return []
        plan, units = self.state.plan, 0
        for job in candidates(self.state, taker, now, may_steal and is_informed):
            # The taker has moved past this job. A batch takes it if most of it fits.
            overlap = 0 if backlog.live else taker.pace * plan.work[job] / taker.workers / 2
            if units >= wanted and (units >= most or taker.free_at - overlap > until):
                break
            self.pending.append(job)
            units += plan.jobs[job].units
        self.tried |= dict.fromkeys(self.pending)
        return list(self.pending)

    def settle(self, now: float, me: Member | None, repeated: Container[int]) -> bool:
        """The log has been read up to the claim. Returns whether it has brought any work."""
        won = (job for job in self.pending if me and job in me.jobs and job not in repeated)
        # After its lease has run out, a machine may claim again what it still holds.
        jobs = [job for job in map(self.state.plan.jobs.__getitem__, won) if job not in self._held]
        self.backlog.waiting.extend(jobs)
        self._held.update(jobs)
        # If all estimates are too long, a newcomer must not take itself for a slow machine.
        others = (each for each in self.state.present.values() if each is not me)
        if paces := [each.pace for each in others if each.has_passed]:
            self.backlog.pace.usual = median(paces)
        self.pending, self._last_read, self._began = [], now, min(self._began, now)
        return bool(jobs)

    def give_back(self, now: float) -> list[int]:
        """If the tests have turned slow, what was claimed ahead should be free for others."""
        waiting, numbers = self.backlog.waiting, []
        if self.backlog.live and not self._jobs_ahead(now):
            spare = self.backlog.spare_units
            while waiting and waiting[-1] in self._held and spare >= waiting[-1].units:
                spare -= waiting[-1].units
                self._held.remove(waiting[-1])
                numbers.append(self.state.plan.numbers[waiting.pop()])
        return numbers

    def free_at(self, now: float) -> float:
        """When the machine would have run all that it holds, and all that it has asked for."""
        backlog, work = self.backlog, sum(self.state.plan.work[job] for job in self.pending)
        return now + backlog.seconds_left(now) + work * float(backlog.pace) / backlog.workers

    def _taker(self, now: float) -> Taker:
        backlog = self.backlog
        last = backlog.waiting[-1] if backlog.waiting else backlog.in_flight.last
        # A worker that is idle need not wait for the others.
        busy = backlog.seconds_left(now) if backlog.spare_units >= 0 else 0
        return Taker(
            machine=self.machine,
            workers=backlog.workers,
            pace=float(backlog.pace),
            free_at=now + busy + (0 if backlog.runner_takes_work else backlog.startup),
            file=last.file,
            stage=last.stage,
            startup=backlog.startup,
            unable=self.unable,
        )

    def _jobs_ahead(self, now: float) -> int:
        """As many jobs as have just ended. Estimates alone could be wrong a hundredfold."""
        if now < self._began + self.ahead:
            return len(self.state.done)  # So far, the estimates are all that is known.
        ends = self.backlog.ends
        while ends and ends[0] < now - self.ahead:
            ends.popleft()
        return max(0, len(ends) - self.backlog.workers)
