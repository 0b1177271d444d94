"""Replays a run whose real times are known, with the queue's own machines and made-up runners."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, groupby
from math import inf
from typing import NamedTuple

from scheduler.shard.model.observation import Observation
from scheduler.shard.model.suite import Test
from scheduler.shard.queue.backlog import Backlog
from scheduler.shard.queue.machine import Machine, Settings
from scheduler.shard.queue.plan import QueuePlan
from scheduler.shard.queue.state import RunState

POLLS = 500
"""A machine with no work looks again this often in the time of a run."""


class Host(NamedTuple):
    start: float = 0.0
    slowness: float = 1.0
    """Each time is multiplied by this."""


@dataclass(frozen=True)
class World:
    """What really happens. The machines know only the plan."""

    tests: Mapping[str, Test]
    seconds: Mapping[str, float]
    setups: Mapping[str, float]
    hosts: Sequence[Host]
    workers: int = 1
    live: bool = True
    restart: float = 0.0
    """The seconds of each start of the runner after the first."""


class Workers:
    """The first free worker takes the next unit, and pays set-up when it enters a file."""

    def __init__(self, world: World, host: Host) -> None:
        self._world, self._slowness = world, host.slowness
        self._workers = [(0.0, "")] * world.workers

    @property
    def first_free(self) -> float:
        return self._workers[0][0]

    @property
    def all_free(self) -> float:
        return max(self._workers)[0]

    def run(self, tests: Sequence[str], now: float) -> Iterator[tuple[float, float, Observation]]:
        """Each test's start, end and outcome."""
        world = self._world
        for _, unit in groupby(map(world.tests.__getitem__, tests), lambda test: test.unit):
            time, file = heapq.heappop(self._workers)
            for test in unit:
                setup = world.setups.get(test.file, 0) if test.file != file else 0
                seconds = self._slowness * world.seconds[test.id]
                start, file = max(time, now), test.file
                time = start + self._slowness * setup + seconds
                yield start, time, Observation(test.id, seconds)
            heapq.heappush(self._workers, (time, file))


def stealing_makespan(plan: QueuePlan, world: World) -> float:
    return _Simulation(plan, world).run()


def one_queue_makespan(plan: QueuePlan, world: World, part: float = 0.5) -> float:
    """The baseline: whichever machine is free takes the longest jobs that are left.

    A live runner takes one job at a time. Any other is started for each batch, which is this `part`
    of an even share of the work that is left.
    """
    jobs = deque(sorted(plan.jobs, key=lambda job: -job.seconds - job.setup))
    left, end = sum(job.seconds for job in jobs), 0.0
    machines = [Workers(world, host) for host in world.hosts]
    ready = sorted((host.start, number) for number, host in enumerate(world.hosts))
    while jobs:
        now, number = heapq.heappop(ready)
        enough = left if world.live else left - part * left / len(machines)
        batch: list[str] = []
        while jobs and (len(batch) < (1 if world.live else world.workers) or left > enough):
            batch += jobs[0].tests
            left -= jobs.popleft().seconds
        workers = machines[number] if world.live else Workers(world, world.hosts[number])
        end = max(end, *(time for _, time, _ in workers.run(batch, now)))
        free = max(now, workers.first_free) if world.live else workers.all_free + world.restart
        heapq.heappush(ready, (free, number))
    return end


class _Simulation:
    """The store answers at once, so all machines can share one state."""

    def __init__(self, plan: QueuePlan, world: World) -> None:
        self.world, self.state = world, RunState(plan)
        self.end = 0.0
        self._poll = max(sum(world.seconds.values()) / world.workers / plan.machines / POLLS, 0.01)
        self._events: list[tuple[float, int, Machine, Callable[[float], None] | None]] = []
        self._order = count()
        self._workers: dict[Machine, Workers] = {}
        self._polling: dict[Machine, float] = {}
        for number, host in enumerate(world.hosts, start=1):
            backlog = Backlog(plan, world.workers, world.live)
            machine = Machine(str(number), self.state, backlog, Settings(number, lease=inf))
            self._workers[machine] = Workers(world, host)
            self._at(host.start, machine)

    def run(self) -> float:
        while self._events:
            now, _, machine, happen = heapq.heappop(self._events)
            if happen:
                happen(now)
            if not machine.has_left:
                self._step(machine, now)
        return self.end

    def _at(
        self, time: float, machine: Machine, happen: Callable[[float], None] | None = None
    ) -> None:
        heapq.heappush(self._events, (time, next(self._order), machine, happen))

    def _step(self, machine: Machine, now: float) -> None:
        backlog = machine.backlog
        machine.receive(now)
        self.state.apply(machine.entry(now))
        machine.receive(now)
        if backlog.waiting and not backlog.runner_is_up:
            backlog.runner_started()
            backlog.runner_takes_work = False
            self._at(now + self.world.restart, machine, partial(self._restarted, machine))
        elif batch := machine.next_batch():
            workers = self._workers[machine]
            for start, end, test in workers.run(batch.tests, now):
                self._at(start, machine, partial(backlog.in_flight.start, test.test))
                self._at(end, machine, partial(backlog.ended, test))
                self.end = max(self.end, end)
            if batch.last:
                exited = partial(backlog.runner_exited, 0, False, self.world.restart)
                self._at(max(now, workers.all_free), machine, exited)
        is_waiting = machine.claims.needs_work(now) or (backlog.live and backlog.waiting)
        if is_waiting and self._polling.get(machine, -inf) <= now:
            self._polling[machine] = now + self._poll
            self._at(now + self._poll, machine)

    def _restarted(self, machine: Machine, now: float) -> None:
        machine.backlog.runner_started()
        self._workers[machine] = Workers(self.world, self.world.hosts[machine.settings.number - 1])
