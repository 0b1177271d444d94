"""One machine's part in a run: what it claims and reports, and when it may leave.

This class does no input or output. `driver.py` connects it to a store and a runner, and
`simulation.py` to stand-ins for them.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from math import inf

from scheduler.shard.queue.backlog import Backlog, Batch
from scheduler.shard.queue.entries import Entry, Joining, Leaving, encode_ended
from scheduler.shard.queue.plan import Job
from scheduler.shard.queue.state import Member, RunState
from scheduler.shard.queue.stealing import Taker, batch_end, candidates

ROUND_TRIPS_AHEAD = 25
"""Quick tests are claimed for the time of this many round trips, so that waiting costs little."""
LEAST_AHEAD = 0.1
ENTRIES_A_SECOND = 100
"""Every machine reads every entry, so the machines of a large run each write less often."""
SILENCE = 0.8
"""A machine is given up after this part of the lease, so that its work moves within the lease."""
FRESH = 1.0
"""A machine steals only if it has read the log within this many seconds, and one round trip."""


@dataclass(frozen=True)
class Settings:
    number: int
    lease: float = 30.0
    only_failed: bool = False
    unable: Collection[int] = frozenset()
    """The plan's jobs that have a test which this machine did not list."""
    extra: Collection[Job] = ()
    """The tests that it listed, and that no other machine can be trusted to run."""


class Machine:
    def __init__(self, id: str, state: RunState, backlog: Backlog, settings: Settings) -> None:
        self.id, self.state, self.backlog, self.settings = id, state, backlog, settings
        self.plan = state.plan
        self.round_trip = 0.0
        self.is_alone = False
        """Whether it has lost the store."""
        self.interrupted = False
        self.adopted: list[int] = []
        """The failed tests of stopped machines, for which this machine fails."""
        self._entries = self._reported = 0
        self._claiming: list[int] = []
        self._ever_claimed: dict[int, None] = {}
        self._held: set[Job] = set()
        self._last_read = -inf
        self._to_repeat = dict.fromkeys(self._earlier_jobs())
        backlog.waiting.extend([*(self.plan.jobs[job] for job in self._to_repeat), *settings.extra])

    @property
    def member(self) -> Member | None:
        return self.state.members.get(self.id)

    @property
    def has_left(self) -> bool:
        return bool(self.member and self.member.left)

    @property
    def is_last(self) -> bool:
        return self.has_left and not self.state.present

    @property
    def has_news(self) -> bool:
        return self._reported < len(self.backlog.outcomes)

    @property
    def ahead(self) -> float:
        """The most seconds of work that a live runner holds before it needs them."""
        return max(LEAST_AHEAD, ROUND_TRIPS_AHEAD * self.round_trip, 2 * self.interval)

    @property
    def interval(self) -> float:
        """The mean seconds between its entries that keep the whole run within the limit."""
        return self.plan.machines / ENTRIES_A_SECOND

    def next_batch(self) -> Batch | None:
        if self._claiming and not self.backlog.live:
            return None
        return self.backlog.next_batch(bool(self._claiming) or self._work_is_unclaimed())

    def needs_work(self, now: float) -> bool:
        backlog = self.backlog
        if backlog.stopped:
            return False
        if not (backlog.live and backlog.runner_takes_work):
            return backlog.is_empty and backlog.runner_takes_work == backlog.runner_is_up
        spare = self._spare_units()
        is_low = spare < self._jobs_ahead(now) / 2 and backlog.seconds_left(now) < self.ahead / 2
        return spare < 0 or is_low

    @property
    def has_idle_worker(self) -> bool:
        return self._spare_units() < 0

    @property
    def has_spare_work(self) -> bool:
        return self.backlog.live and bool(self.backlog.waiting)

    def is_informed(self, now: float) -> bool:
        return now - self._last_read <= FRESH + self.round_trip

    def may_leave(self) -> bool:
        """One idle machine stays until every test has ended, in case another is killed."""
        if self.interrupted or (self.backlog.stopped and not self.backlog.runner_is_up):
            return True
        if not self._is_idle() or self._work_is_unclaimed():
            return False
        me = self.member
        others = [each for each in self.state.present.values() if each is not me]
        if all(self.state.done) or not others or self.is_alone:
            return True
        since = me.idle_since if me else None
        waiting = [each.idle_since for each in others if each.idle_since]
        return bool(since and waiting and min(waiting) < since)

    def entry(self, now: float) -> Entry:
        """The next entry to write. Call `receive` when the log has been read up to it."""
        backlog = self.backlog
        self._entries += 1
        entry = Entry(member=self.id, number=self._entries, time=round(now, 3))
        if self._entries == 1:
            number, lease = self.settings.number, SILENCE * self.settings.lease
            entry["join"] = Joining(machine=number, lease=lease, workers=backlog.workers)
            entry["adopt"] = list(self._to_repeat)
        news, self._reported = backlog.outcomes[self._reported :], len(backlog.outcomes)
        positions = self.plan.positions
        if ended := [encode_ended(positions[o.test], o) for o in news if o.test in positions]:
            entry["ended"] = ended
        if self.may_leave():
            return self._leaving(entry)
        if released := self._give_back(now):
            entry["release"] = released
        taker = self._taker(now)
        if self.needs_work(now):
            if jobs := self._choose(taker, now):
                entry["claim"] = self._claiming = jobs
                self._ever_claimed |= dict.fromkeys(jobs)
            elif backlog.is_empty and self.is_informed(now):
                entry["idle"] = True
        claimed = sum(self.plan.work[job] for job in self._claiming) * taker.pace / taker.workers
        entry["free_at"] = round(now + backlog.seconds_left(now) + claimed, 3)
        entry["pace"] = float(f"{taker.pace:.3g}")
        return entry

    def receive(self, now: float) -> bool:
        """Returns whether the machine has got work."""
        won = [job for job in self._claiming if self.member and job in self.member.jobs]
        # After its lease has run out, a machine may claim again what it still holds.
        jobs = [self.plan.jobs[job] for job in won if job not in self._to_repeat]
        jobs = [job for job in jobs if job not in self._held]
        self.backlog.waiting.extend(jobs)
        self._held.update(jobs)
        self._claiming, self._last_read = [], now
        return bool(jobs)

    def go_on_alone(self) -> None:
        """Without the store, only a job's planned machine and its claimants can know of it."""
        self.is_alone, self._claiming = True, []
        backlog = self.backlog
        in_hand = chain.from_iterable(job.tests for job in backlog.waiting)
        covered = {*in_hand, *backlog.in_flight.tests, *(each.test for each in backlog.outcomes)}
        for number in dict.fromkeys([*self.plan.shares[self.settings.number], *self._ever_claimed]):
            job = self.plan.jobs[number]
            is_known = self.state.is_done(number) or covered.issuperset(job.tests)
            if not is_known and number not in self.settings.unable:
                backlog.waiting.append(job)

    def missing(self) -> list[str]:
        """The tests with no outcome, if it falls to this machine to say so."""
        if self.is_alone:
            own = self.plan.shares[self.settings.number]
            jobs = [self.plan.jobs[job] for job in own if job in self.settings.unable]
            return [test for job in jobs for test in job.tests]
        return [self.plan.tests[test] for test in self.state.missing] if self.is_last else []

    def exit_code(self) -> int:
        backlog = self.backlog
        unfinished = not backlog.is_empty or self.missing()
        return backlog.code or int(bool(backlog.failed or self.adopted or unfinished))

    def _earlier_jobs(self) -> list[int]:
        """If this CI job is being retried, the jobs that it must run again."""
        state = self.state
        earlier = state.members_on(self.settings.number)
        jobs = sorted({job for member in earlier for job in member.jobs} - {*self.settings.unable})
        endings = [each.left for each in earlier if each.left and not each.left["interrupted"]]
        # If the job passed, or failed for another reason than a test, no test shows what to repeat.
        if not self.settings.only_failed or (endings and not _failed_by_tests(endings[-1])):
            return jobs
        failed = {self.plan.job_of[test] for test in state.failing}
        return [job for job in jobs if job in failed or not state.is_done(job)]

    def _leaving(self, entry: Entry) -> Entry:
        if not self.interrupted:
            self.adopted = self.state.unreported_failures()
        if self.adopted:
            entry["adopt"] = [*entry.get("adopt", []), *{self.plan.job_of[t] for t in self.adopted}]
        entry["leave"] = Leaving(
            code=self.exit_code(),
            interrupted=self.interrupted,
            explained=self.backlog.explained,
            startup=round(self.backlog.startup, 3),
        )
        return entry

    def _choose(self, taker: Taker, now: float) -> list[int]:
        backlog, jobs = self.backlog, []
        is_fresh = self.is_informed(now)
        if not (is_fresh or backlog.live):
            return []
        if backlog.live:
            wanted, until = -self._spare_units(), now + self.ahead
            most = wanted + self._jobs_ahead(now)
        else:
            wanted, most = backlog.workers, len(self.plan.tests)
            until = batch_end(self.state, taker, now, knows_pace=bool(backlog.outcomes))
        units = 0
        for job in candidates(self.state, taker, now, is_fresh and self._may_steal(now)):
            # The taker has moved past this job. A batch takes it if most of it fits.
            overlap = 0 if backlog.live else taker.pace * self.plan.work[job] / taker.workers / 2
            if units >= wanted and (units >= most or taker.free_at - overlap > until):
                break
            jobs.append(job)
            units += self.plan.jobs[job].units
        return jobs

    def _taker(self, now: float) -> Taker:
        backlog = self.backlog
        last = backlog.waiting[-1] if backlog.waiting else backlog.in_flight.last
        # A worker that is idle need not wait for the others.
        busy = backlog.seconds_left(now) if self._spare_units() >= 0 else 0
        free_at = now + busy + (0 if backlog.runner_takes_work else backlog.startup)
        return Taker(
            self.settings.number,
            backlog.workers,
            float(backlog.pace),
            free_at,
            last.file,
            last.stage,
            backlog.startup,
            self.settings.unable,
        )

    def _give_back(self, now: float) -> list[int]:
        """If the tests have turned slow, what was claimed ahead should be free for others."""
        waiting, numbers = self.backlog.waiting, []
        if self.backlog.live and not self._jobs_ahead(now):
            spare = self._spare_units()
            while waiting and waiting[-1] in self._held and spare >= waiting[-1].units:
                spare -= waiting[-1].units
                self._held.remove(waiting[-1])
                numbers.append(self.plan.numbers[waiting.pop()])
        return numbers

    def _jobs_ahead(self, now: float) -> int:
        """As many jobs as have just ended. Estimates alone could be wrong a hundredfold."""
        if self.member is None or now < self.member.joined + self.ahead:
            return len(self.plan.jobs)  # So far, the estimates are all that is known.
        ends = self.backlog.ends
        while ends and ends[0] < now - self.ahead:
            ends.popleft()
        return max(0, len(ends) - self.backlog.workers)

    def _spare_units(self) -> int:
        backlog = self.backlog
        return backlog.in_flight.units + sum(j.units for j in backlog.waiting) - backlog.workers

    def _may_steal(self, now: float) -> bool:
        """A machine on which every test fails may be broken. It would soon fail the whole queue."""
        me = self.member
        if not self.backlog.failed or (me and me.has_passed):
            return True
        long_ago = now - self.settings.lease
        healthy = [each for each in self.state.present.values() if each.has_passed]
        return all(since < long_ago for since in [self.state.began, *map(_idle_since, healthy)])

    def _is_idle(self) -> bool:
        return self.backlog.is_empty and not self.backlog.runner_is_up and not self._claiming

    def _work_is_unclaimed(self) -> bool:
        jobs: Iterable[int] = self.state.unclaimed_in(range(len(self.plan.jobs)))
        return not self.is_alone and any(job not in self.settings.unable for job in jobs)


def _failed_by_tests(leaving: Leaving) -> bool:
    return bool(leaving["code"]) and leaving["explained"]


def _idle_since(member: Member) -> float:
    return member.idle_since or inf
