"""Which jobs a machine should claim next: its own share, and then what it pays to steal.

One long job may come before the share, if it would otherwise end after all the rest.
"""

import heapq
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import inf

from scheduler.shard.queue.plan import Job
from scheduler.shard.queue.state import Member, RunState

SEARCHED = 100
"""A thief looks at this many jobs at each end of another machine's share."""
SLOW = 1.3
"""A pace that is this many times another is not just noise in the estimates."""

# A runner that takes one batch for each start cannot give work back. So a batch is only this part
# of the time that is left, and a smaller part until the machine knows its own speed.
FIRST_BATCH = 0.35
LATER_BATCH = 0.7
RESTARTS_WORTH = 4
"""Work is held back for another batch only if it takes this many times as long as a start."""
ARRIVAL = 120
"""For this many seconds after the first machine came, batches leave room for the others."""


@dataclass
class Taker:
    """What a machine knows of itself as it claims. `candidates` moves it on past each job."""

    machine: int
    workers: int
    pace: float
    free_at: float
    file: str
    """The file of its last job."""
    stage: int
    startup: float
    """What it costs to start the runner again, as a job of an earlier stage needs."""
    unable: Container[int]
    """The jobs with a test that this machine did not list."""

    def end_of(self, job: Job) -> float:
        return self._start_of(job) + self._seconds(job) / min(job.units, self.workers)

    def take(self, job: Job) -> None:
        self.free_at = self._start_of(job) + self._seconds(job) / self.workers
        self.file, self.stage = job.file, job.stage

    def _start_of(self, job: Job) -> float:
        return self.free_at + (self.startup if job.stage < self.stage else 0)

    def _seconds(self, job: Job) -> float:
        return self.pace * (job.seconds + (job.setup if job.file != self.file else 0))


def candidates(state: RunState, taker: Taker, now: float, may_steal: bool) -> Iterator[int]:
    """The jobs to claim, in order. The caller takes as many as it needs."""
    plan, common_end = state.plan, _common_end(state, taker, now)
    others = [m for m in state.present.values() if m.machine != taker.machine and not m.idle_since]
    fastest = min((member.pace for member in others if member.has_passed), default=inf)

    def is_suitable(number: int) -> bool:
        """Near the end, a slow machine leaves a job to one that would end it sooner."""
        job = plan.jobs[number]
        if number in taker.unable or number in taken:
            return False
        is_slow = taker.pace > SLOW * fastest
        return not is_slow or taker.end_of(job) <= common_end + fastest * job.seconds

    taken: set[int] = set()
    own = state.unclaimed_in(plan.shares[taker.machine])
    urgent = _urgent(state, taker, now, common_end) if may_steal else ()
    stolen = _stolen(state, taker, now, is_suitable) if may_steal else ()
    for job in filter(is_suitable, chain(urgent, own, stolen)):
        taken.add(job)
        taker.take(plan.jobs[job])
        yield job


def batch_end(state: RunState, taker: Taker, now: float, knows_pace: bool) -> float:
    """When the next batch should end, for a runner that must be started for each batch."""
    left = _common_end(state, taker, now, taker.startup) - taker.free_at
    part = LATER_BATCH if knows_pace else FIRST_BATCH
    if (1 - part) * left < RESTARTS_WORTH * taker.startup:
        return taker.free_at + left
    return taker.free_at + part * left


def _urgent(state: RunState, taker: Taker, now: float, common_end: float) -> Iterator[int]:
    """The longest job that would delay the run if it waited for its own machine, if any."""
    plan = state.plan
    firsts = {m: next(state.unclaimed_in(share), None) for m, share in plan.shares.items()}
    first = firsts.pop(taker.machine)
    if first is None:
        return
    own = plan.jobs[first]
    late = []
    for machine, number in firsts.items():
        if number is None:
            continue
        job, owner = plan.jobs[number], state.present.get(machine)
        if job.seconds > max(own.seconds, plan.long) and job.stage == own.stage:
            there = _end_alone(job, owner, now) if owner else taker.end_of(job) + taker.startup
            if there > max(common_end, taker.end_of(job)):
                late.append(number)
    yield from heapq.nlargest(1, late, key=lambda number: plan.jobs[number].seconds)


def _stolen(
    state: RunState, taker: Taker, now: float, is_suitable: Callable[[int], bool]
) -> Iterator[int]:
    """Takes from whichever machine would end last, while the thief would end the job sooner."""
    plan = state.plan
    victims = [
        (-_end(state, machine, now), -work, machine)
        for machine, work in state.unclaimed_work.items()
        if machine != taker.machine and work > 1e-6
    ]
    heapq.heapify(victims)
    loot: dict[int, Iterator[int]] = {}
    while victims:
        end, work, machine = heapq.heappop(victims)
        owner = state.present.get(machine)
        if machine not in loot:
            loot[machine] = _cheapest_first(state, machine, taker)
        for job in filter(is_suitable, loot[machine]):
            alone = _end_alone(plan.jobs[job], owner, now) if owner else inf
            if taker.end_of(plan.jobs[job]) < max(-end, alone):
                yield job
                relief = plan.work[job] * owner.pace / owner.workers if owner else 0
                heapq.heappush(victims, (end + relief, work + plan.work[job], machine))
                break


def _cheapest_first(state: RunState, machine: int, taker: Taker) -> Iterator[int]:
    """Wastes the least set-up, then takes long jobs, then keeps files whole and in their order."""
    share, jobs = state.plan.shares[machine], state.plan.jobs

    def cost(number: int) -> tuple[float, ...]:
        job = jobs[number]
        is_shared = job.file != taker.file and job.file in state.opened
        length = job.seconds if job.seconds > state.plan.long else 0
        waste = job.setup * is_shared
        return job.stage < taker.stage, waste, -length, is_shared, job.file != taker.file, number

    ends = [
        islice((job for job in state.unclaimed_in(side) if job not in taker.unable), SEARCHED)
        for side in (share, share[::-1])
    ]
    near = {job for end in ends for job in end}
    yield from sorted(near, key=cost)
    if len(near) == 2 * SEARCHED and machine not in state.present:
        yield from (j for j in state.unclaimed_in(share) if j not in near and j not in taker.unable)


def _end(state: RunState, machine: int, now: float) -> float:
    """When a machine would finish its share. One that is not here, or is idle, never would."""
    owner = state.present.get(machine)
    if owner is None or owner.idle_since:
        return inf
    return _free_at(owner, now) + state.unclaimed_work[machine] * owner.pace / owner.workers


def _free_at(member: Member, now: float) -> float:
    """A machine that is late is expected to need as long again."""
    return now + abs(member.free_at - now)


def _end_alone(job: Job, member: Member, now: float) -> float:
    """When a machine would end a job if it began that one next."""
    return _free_at(member, now) + member.pace * job.seconds / min(job.units, member.workers)


def _common_end(state: RunState, taker: Taker, now: float, restart: float = 0) -> float:
    """When all machines would finish, if the unclaimed work could be shared out perfectly."""
    others = [member for member in state.present.values() if member.machine != taker.machine]
    rates = [(_free_at(each, now) + restart, each.workers / each.pace) for each in others]
    rates.append((taker.free_at, taker.workers / taker.pace))
    if now < state.began + ARRIVAL:
        coming = state.plan.machines - len(state.arrived | {taker.machine})
        rates += [(now, taker.workers / taker.pace)] * coming
    work, total_rate, end = sum(state.unclaimed_work.values()), 0.0, inf
    for free_at, rate in sorted(rates):
        if free_at < end:
            work, total_rate = work + free_at * rate, total_rate + rate
            end = work / total_rate
    return end
