"""One machine's part in a run: what it reports, and when it may leave.

This class does no input or output. `driver.py` connects it to a store and a runner, and
`simulation.py` to stand-ins for them.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from math import inf

from scheduler.shard.queue.backlog import Backlog, Batch
from scheduler.shard.queue.claims import Claims
from scheduler.shard.queue.entries import Entry, Joining, Leaving, encode_ended
from scheduler.shard.queue.plan import Job
from scheduler.shard.queue.retries import jobs_to_repeat
from scheduler.shard.queue.state import Member, RunState

SILENCE = 0.8
"""A machine is given up after this part of the lease, so that its work moves within the lease."""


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
        self.claims = Claims(state, backlog, settings.number, settings.unable)
        self.is_alone = False
        """Whether it has lost the store."""
        self.interrupted = False
        self.adopted: list[int] = []
        """The failed tests of stopped machines, for which this machine fails."""
        self._entries = self._reported = 0
        earlier = jobs_to_repeat(state, settings.number, settings.only_failed)
        self._to_repeat = dict.fromkeys(job for job in earlier if job not in settings.unable)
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

    def next_batch(self) -> Batch | None:
        if self.claims.pending and not self.backlog.live:
            return None
        return self.backlog.next_batch(bool(self.claims.pending) or self._work_is_unclaimed())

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
        backlog, claims = self.backlog, self.claims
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
        if released := claims.give_back(now):
            entry["release"] = released
        if claims.needs_work(now):
            if jobs := claims.claim(now, self._may_steal(now)):
                entry["claim"] = jobs
            elif backlog.is_empty and claims.is_informed(now):
                entry["idle"] = True
        entry["free_at"] = round(claims.free_at(now), 3)
        entry["pace"] = float(f"{float(backlog.pace):.3g}")
        return entry

    def receive(self, now: float) -> bool:
        """Returns whether the machine has got work."""
        return self.claims.settle(now, self.member, self._to_repeat)

    def go_on_alone(self) -> None:
        """Without the store, only a job's planned machine and its claimants can know of it."""
        self.is_alone, self.claims.pending = True, []
        backlog = self.backlog
        in_hand = chain.from_iterable(job.tests for job in backlog.waiting)
        covered = {*in_hand, *backlog.in_flight.tests, *(each.test for each in backlog.outcomes)}
        for number in dict.fromkeys([*self.plan.shares[self.settings.number], *self.claims.tried]):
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

    def _may_steal(self, now: float) -> bool:
        """A machine on which every test fails may be broken. It would soon fail the whole queue."""
        me = self.member
        if not self.backlog.failed or (me and me.has_passed):
            return True
        long_ago = now - self.settings.lease
        healthy = [each for each in self.state.present.values() if each.has_passed]
        return all(since < long_ago for since in [self.state.began, *map(_idle_since, healthy)])

    def _is_idle(self) -> bool:
        return self.backlog.is_empty and not self.backlog.runner_is_up and not self.claims.pending

    def _work_is_unclaimed(self) -> bool:
        jobs: Iterable[int] = self.state.unclaimed_in(range(len(self.plan.jobs)))
        return not self.is_alone and any(job not in self.settings.unable for job in jobs)


def _idle_since(member: Member) -> float:
    return member.idle_since or inf
