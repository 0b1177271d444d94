"""A workload, set up for the compiled search."""

from functools import cached_property

import numpy as np

from scheduler.shard.encode import Ints, Workload, firsts
from scheduler.shard.judge import machine_of, scenario_times
from scheduler.shard.search.clocks import Clock, Queues, Sums
from scheduler.shard.search.neighbours import Neighbours
from scheduler.shard.search.packing import Packing
from scheduler.shard.search.parts import Parts
from scheduler.shard.search.placement import Placement
from scheduler.shard.search.resplit import Resplit
from scheduler.shard.search.shards import Shards

# What a whole search may take when compiled. A tiny suite needs less.
NANOSECONDS = 500_000_000
STEPS_A_CUBED_JOB = 150
FEW_JOBS = 3  # On a machine. With more, there are so many ways to fill it that one is soon found.


class Instance:
    def __init__(self, workload: Workload, machines: int) -> None:
        self.workload = workload
        self.machines = machines
        self._setups = workload.setups[workload.divisible]

    @property
    def is_plain(self) -> bool:
        """Whether a machine's time is just the sum of its jobs."""
        workload = self.workload
        return workload.workers == len(workload.scenarios) == 1 and not self._setups.any()

    @property
    def is_packing(self) -> bool:
        """Whether the hard part is to find the few sets of jobs that fit a machine."""
        return self.is_plain and len(self._first_tests) <= FEW_JOBS * self.machines

    def packing(self, split: Ints, bound: int, grain: int) -> Packing:
        return Packing(self._placement(split), self._lengths.data, bound, grain)

    def shards(self, split: Ints, resplits: bool) -> Shards:
        placement = self._placement(split)
        parts = Parts(self._jobs_by_file, self._setups.tolist(), placement)
        clock = self._clock(split, placement)
        neighbours = Neighbours(placement, parts, clock, aimed=not self.is_plain)
        resplit = Resplit(placement, clock, self._lengths.data) if resplits else None
        return Shards(placement, parts, clock, neighbours, resplit)

    def steps(self, share: float, resplits: bool) -> int:
        """A share of the budget, which counts steps so that every computer finds the same plan."""
        jobs = len(self._first_tests)
        steps = min(NANOSECONDS // self._nanoseconds_a_step(resplits), STEPS_A_CUBED_JOB * jobs**3)
        return int(share * steps) + 1

    def _nanoseconds_a_step(self, resplits: bool) -> int:
        """A rough fit to the compiled code's times."""
        workload = self.workload
        tests, sizes = len(workload.tests), np.bincount(workload.files)
        siblings = int(sizes @ (sizes * workload.divisible)) // tests
        aiming = self.machines // 4
        drawing = 200 + aiming // 2 if resplits else 50 if self.is_plain else 120 + aiming
        if workload.workers == 1:
            pricing = 12 + siblings // 2
        else:
            pricing = (2 * tests // self.machines + 1) * (6 + workload.workers)
        return drawing + 3 * siblings + len(workload.scenarios) * pricing

    def _placement(self, split: Ints) -> Placement:
        return Placement(split[self._first_tests].tolist(), self.machines)

    def _clock(self, split: Ints, placement: Placement) -> Clock:
        workload = self.workload
        times = scenario_times(workload, split, self.machines, workload.scenarios).tolist()
        if workload.workers == 1:
            return Sums(times, self._lengths.data, placement)
        durations = [row.data for row in workload.scenarios]
        return Queues(times, machine_of(workload), durations, workload.jobs.tolist(), placement)

    @cached_property
    def _first_tests(self) -> Ints:
        return firsts(self.workload.jobs)

    @cached_property
    def _lengths(self) -> Ints:
        return np.column_stack([*map(self.workload.lengths, self.workload.scenarios)]).ravel()

    @cached_property
    def _jobs_by_file(self) -> list[list[int]]:
        """For the files that span several jobs."""
        workload = self.workload
        divisible = np.flatnonzero(workload.divisible).tolist()
        jobs: dict[int, set[int]] = {file: set() for file in divisible}
        for file, job in zip(workload.files.tolist(), workload.jobs.tolist(), strict=True):
            if file in jobs:
                jobs[file].add(job)
        return [sorted(members) for members in jobs.values()]
