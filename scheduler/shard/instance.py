"""A workload, set up for the compiled search."""

from functools import cached_property

import numpy as np

from scheduler.shard.encode import Ints, Workload, firsts
from scheduler.shard.judge import machine_of, scenario_times
from scheduler.shard.search.clocks import Clock, Queues, Sums
from scheduler.shard.search.neighbours import Neighbours
from scheduler.shard.search.parts import Parts
from scheduler.shard.search.placement import Placement
from scheduler.shard.search.resplit import Resplit
from scheduler.shard.search.shards import Shards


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

    def shards(self, split: Ints, resplits: bool) -> Shards:
        placement = Placement(split[self._first_tests].tolist(), self.machines)
        parts = Parts(self._jobs_by_file, self._setups.tolist(), placement)
        clock = self._clock(split, placement)
        neighbours = Neighbours(placement, parts, clock, aimed=not self.is_plain)
        resplit = Resplit(placement, clock, self._lengths.data) if resplits else None
        return Shards(placement, parts, clock, neighbours, resplit)

    def step_cost(self, resplits: bool) -> int:
        """Roughly in nanoseconds, so that budgets can count steps and still follow the clock."""
        workload = self.workload
        sizes = np.bincount(workload.files)
        part = int(sizes @ (sizes * workload.divisible)) // len(workload.tests)
        queues = 2 * len(workload.tests) // self.machines + 1
        scenario = 12 + part // 2 if workload.workers == 1 else queues * (6 + workload.workers)
        drawing = 200 if resplits else 50 if self.is_plain else 120 + self.machines // 4
        return drawing + 3 * part + len(workload.scenarios) * scenario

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
        jobs: dict[int, set[int]] = {
            file: set() for file in workload.divisible.nonzero()[0].tolist()
        }
        for file, job in zip(workload.files.tolist(), workload.jobs.tolist(), strict=True):
            if file in jobs:
                jobs[file].add(job)
        return [sorted(members) for members in jobs.values()]
