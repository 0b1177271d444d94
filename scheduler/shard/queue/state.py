"""The state of a run. Every machine replays the same log, so all agree on who has which job."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from scheduler.shard.queue.entries import FAILED, Ended, Entry, Leaving
from scheduler.shard.queue.plan import QueuePlan


@dataclass(eq=False, slots=True)
class Member:
    """One `evenly shard run`, as its entries show it."""

    machine: int
    lease: float
    workers: int
    is_retry: bool
    seen: float
    free_at: float
    pace: float = 1.0
    jobs: set[int] = field(default_factory=set)
    """All that it has claimed and not given back. A retry of its CI job runs them again."""
    has_passed: bool = False
    idle_since: float | None = None
    left: Leaving | None = None
    was_cut_short: bool = False
    """Whether it had unfinished jobs when it left, or when its lease ran out."""


class RunState:
    def __init__(self, plan: QueuePlan) -> None:
        self.plan = plan
        self.members: dict[str, Member] = {}
        self.present: dict[int, Member] = {}
        """For each machine, its member, unless that has left or its lease has run out."""
        self.arrived: set[int] = set()
        self.unclaimed = bytearray([True]) * len(plan.jobs)
        self.unclaimed_work = {
            machine: sum(plan.work[share.start : share.stop])
            for machine, share in plan.shares.items()
        }
        self.done = bytearray(len(plan.tests))
        """Whether each test has an outcome."""
        self.failing: dict[int, Member] = {}
        """The tests that failed, and where. Only a pass in a retried CI job makes up for that."""
        self.opened: set[str] = set()
        """The files whose set-up some machine has paid."""
        self.began = 0.0
        self._next_expiry = 0.0

    def apply(self, entry: Entry) -> None:
        time = float(entry["time"])
        if time > self._next_expiry:
            self._expire(time)
        if "join" in entry:
            self._join(entry, time)
        member = self.members.get(entry["member"])
        if member is None:  # It was not let in, or the store has lost the start of the log.
            return
        member.seen, member.free_at = time, float(entry.get("free_at", time))
        member.pace = max(float(entry.get("pace", 1)), 1e-9)
        member.idle_since = (member.idle_since or time) if entry.get("idle") else None
        is_present = self.present.setdefault(member.machine, member) is member
        if is_present:
            self._next_expiry = min(self._next_expiry, time + member.lease)
        for ended in entry.get("ended", ()):
            self._end(member, ended)
        if "release" in entry:
            released = member.jobs.intersection(entry["release"])
            member.jobs -= released
            self._free(released)
        if "claim" in entry and is_present:
            self._take(member, [job for job in entry["claim"] if self.unclaimed[job]])
        if "adopt" in entry:
            self._take(member, entry["adopt"])
        if "leave" in entry:
            member.left = entry["leave"]
            self._dismiss(member)

    def is_done(self, job: int) -> bool:
        tests = self.plan.tests_of[job]
        return self.done.find(False, tests.start, tests.stop) < 0

    @property
    def missing(self) -> list[int]:
        return [test for test, done in enumerate(self.done) if not done]

    def unclaimed_in(self, jobs: range) -> Iterator[int]:
        """The range may run forwards or backwards."""
        start, stop = (jobs.start, jobs.stop) if jobs.step > 0 else (jobs.stop + 1, jobs.start + 1)
        find = self.unclaimed.find if jobs.step > 0 else self.unclaimed.rfind
        while (job := find(True, start, stop)) >= 0:
            yield job
            start, stop = (job + 1, stop) if jobs.step > 0 else (start, job)

    def members_on(self, machine: int) -> list[Member]:
        return [member for member in self.members.values() if member.machine == machine]

    def unreported_failures(self) -> list[int]:
        """The tests that failed on a machine which was then stopped, and is not being retried."""
        return sorted(
            test
            for test, member in self.failing.items()
            if member.machine not in self.present
            and (member.left is None or member.left["interrupted"])
        )

    def _join(self, entry: Entry, time: float) -> None:
        joining = entry["join"]
        machine, lease, workers = joining["machine"], float(joining["lease"]), joining["workers"]
        if machine not in self.plan.shares or workers < 1:
            raise ValueError("The plan has no such machine.")
        if machine not in self.present:
            is_retry = machine in self.arrived
            member = Member(machine, lease, workers, is_retry, seen=time, free_at=time)
            self.members[entry["member"]] = member
            self.arrived.add(machine)
            self.began = self.began or time

    def _end(self, member: Member, ended: Ended) -> None:
        test = ended[0]
        self.done[test] = True
        if ended[1] == FAILED:
            self.failing[test] = member
        else:
            member.has_passed = True
            if member.is_retry and self.failing.get(test, member) is not member:
                del self.failing[test]
        # A member whose lease ran out may come back with outcomes after all.
        if self.unclaimed[job := self.plan.job_of[test]] and self.is_done(job):
            self._mark(job, unclaimed=False)

    def _take(self, member: Member, jobs: list[int]) -> None:
        member.jobs.update(jobs)
        for job in jobs:
            self._mark(job, unclaimed=False)
            self.opened.add(self.plan.jobs[job].file)

    def _free(self, jobs: Iterable[int]) -> None:
        for job in jobs:
            if not self.is_done(job):
                self._mark(job, unclaimed=True)

    def _mark(self, job: int, unclaimed: bool) -> None:
        change = unclaimed - self.unclaimed[job]
        self.unclaimed[job] = unclaimed
        self.unclaimed_work[self.plan.owners[job]] += change * self.plan.work[job]

    def _expire(self, time: float) -> None:
        for member in [each for each in self.present.values() if each.seen + each.lease < time]:
            self._dismiss(member)
        ends = (member.seen + member.lease for member in self.present.values())
        self._next_expiry = min(ends, default=time)

    def _dismiss(self, member: Member) -> None:
        if self.present.get(member.machine) is member:
            del self.present[member.machine]
            member.was_cut_short = not all(map(self.is_done, member.jobs))
            self._free(member.jobs)
