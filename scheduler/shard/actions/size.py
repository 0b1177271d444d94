"""Finds how many machines are worth paying for. Times are in seconds."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from anneal.rounds import Progress
from scheduler.errors import Faults
from scheduler.inputs import limits
from scheduler.shard.actions.plan import Source, Tests, prepare, wall_clock
from scheduler.shard.model.options import Model
from scheduler.shard.solve.bounds import Obstacle, lower_bound, obstacles
from scheduler.shard.solve.encode import Ints, Workload
from scheduler.shard.solve.judge import machine_times, objective
from scheduler.shard.solve.optimise import optimise
from scheduler.shard.timings.estimates.estimate import Estimates

USUAL_COUNTS = (*range(1, 17), 20, 24, 32, 48, 64)
LONGEST_SHOWN = 5
MAX_OBSTACLES = 100


@dataclass(frozen=True)
class Size:
    """The best plan for one number of machines."""

    machines: int
    seconds: float
    """How long a run takes: the machine's start-up plus the plan's wall clock."""
    lpt: float
    bound: float
    machine_seconds: float
    """The time that is billed: the start-up and test time of all machines together."""
    cost: float | None


@dataclass(frozen=True)
class Sizing:
    sizes: tuple[Size, ...]
    """Sorted by the number of machines. Above 16 machines, some numbers are left out."""
    fewest: int | None
    """The fewest machines that meet the target. None if there is no target or it cannot be met."""
    obstacles: tuple[Obstacle, ...]
    """Longest first: up to 100 jobs that alone miss the target. With no target, the longest few."""
    target: float | None
    startup: float
    price: float | None
    """The price of one machine for one minute."""
    model: Model
    runner_startup: float = 0.0
    """What the runner takes outside its tests, after the machine's `startup`. 0 if not measured."""


def size(
    timings: Source,
    *,
    target: float | None = None,
    startup: float = 0.0,
    price: float | None = None,
    tests: Tests = None,
    progress: Progress | None = None,
    **options: Any,
) -> Sizing:
    """The wait and the cost for each number of machines, and the fewest that meet a target.

    `startup` is a machine's time before the runner starts. `target` includes it, and the runner's
    own start-up. Both are in seconds. `price` is that of one machine for one minute. The rest is as
    in `plan`, whose result is never worse.
    """
    with Faults() as faults:
        for name, amount in ("target", target), ("start-up", startup), ("price", price):
            if amount is not None and not 0 <= amount < math.inf:
                faults.add(f"The {name} must be 0 or more, not {amount}.")
    model, _, estimates, workload = prepare(timings, tests, Model(**options))
    sizer = _Sizer(workload, estimates, model, target, startup, price)

    counts = sizer.usual_counts(progress)
    if first := sizer.first_to_meet_target():
        counts |= {max(first - 1, 1), first}
    sizes = tuple(map(sizer.size, sorted(counts)))
    fewest = next(filter(sizer.meets_target, sorted(counts)), None)
    runner_startup = estimates.startup / 1000
    return Sizing(sizes, fewest, sizer.obstacles(), target, startup, price, model, runner_startup)


@dataclass
class _Sizer:
    workload: Workload
    estimates: Estimates
    model: Model
    target: float | None
    startup: float
    price: float | None
    _sizes: dict[int, Size] = field(default_factory=dict)

    def usual_counts(self, progress: Progress | None) -> set[int]:
        """The numbers of machines to show. They stop where more machines would gain nothing."""
        counts, floor = set(), self._bound(self._most)
        for count in USUAL_COUNTS:
            counts.add(count)
            if self.size(count).seconds <= floor or count >= self._most:
                break
            if progress:
                progress(len(counts) / len(USUAL_COUNTS))
        return counts

    def first_to_meet_target(self) -> int | None:
        """Each try is a search, and the answer is usually near the bound: double, then bisect."""
        counts = range(1, self._most + 1)
        counts = counts[bisect_left(counts, True, key=self._may_meet_target) :]
        end = 1
        while end < len(counts) and not self.meets_target(counts[end - 1]):
            end *= 2
        near = counts[end // 2 : end]
        return next(iter(near[bisect_left(near, True, key=self.meets_target) :]), None)

    def meets_target(self, machines: int) -> bool:
        return self._is_in_time(self.size(machines).seconds)

    def size(self, machines: int) -> Size:
        """Uses a quick search, unless a full search could decide whether the target is met."""
        if machines not in self._sizes:
            size = self._search(machines, quick=True)
            if self._is_in_time(size.bound) and not self._is_in_time(size.seconds):
                size = self._search(machines, quick=False)
            self._sizes[machines] = size
        return self._sizes[machines]

    def obstacles(self) -> tuple[Obstacle, ...]:
        longest = obstacles(self.workload)
        if self.target is None:
            return tuple(islice(longest, LONGEST_SHOWN))
        late = takewhile(lambda job: not self._is_in_time(self._wait(job.seconds)), longest)
        return tuple(islice(late, MAX_OBSTACLES))

    def _search(self, machines: int, quick: bool) -> Size:
        workload = self.workload
        found = optimise(workload, machines, self.model.seed, quick)
        busy = int(machine_times(workload, found.assignment, machines).sum()) / 1000
        billed = round(machines * self._wait(0) + busy, 3)
        return Size(
            machines,
            self._wait_for(found.assignment, machines),
            self._wait_for(found.lpt, machines),
            self._bound(machines),
            billed,
            None if self.price is None else self.price * billed / 60,
        )

    def _may_meet_target(self, machines: int) -> bool:
        return self.target is not None and self._is_in_time(self._bound(machines))

    def _is_in_time(self, wait: float) -> bool:
        return self.target is not None and wait <= self.target

    def _bound(self, machines: int) -> float:
        return self._wait(lower_bound(self.workload, machines).seconds)

    def _wait_for(self, assignment: Ints, machines: int) -> float:
        """With `risk`, the forecast has other scenarios than the bound, so it could be lower."""
        seconds = wall_clock(self.workload, assignment, machines, self.estimates, self.model)
        planned = self._wait(objective(self.workload, assignment, machines) / 1000)
        return max(round(self.startup + seconds, 3), planned)

    def _wait(self, makespan: float) -> float:
        return round(self.startup + self.estimates.startup / 1000 + makespan, 3)

    @cached_property
    def _most(self) -> int:
        """More machines than jobs would stand idle."""
        return min(int(self.workload.jobs.max(initial=0)) + 1, limits.MACHINES.most)
