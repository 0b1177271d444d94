"""Builds the objects of the compiled search for one workload, and sets its budget of steps."""

from functools import cached_property

import numpy as np

from scheduler.shard.solve.encode import Ints, Workload, firsts
from scheduler.shard.solve.judge import machine_of, scenario_times
from scheduler.shard.solve.search.neighbours import Neighbours
from scheduler.shard.solve.search.packing import Packing
from scheduler.shard.solve.search.placement import Placement
from scheduler.shard.solve.search.resplit import Resplit
from scheduler.shard.solve.search.split_files import SplitFiles
from scheduler.shard.solve.search.state import State
from scheduler.shard.solve.search.times import SimulatedTimes, SummedTimes, Times

# How long a whole search may take when it is compiled. A tiny suite needs less.
NANOSECONDS = 500_000_000
STEPS_PER_CUBED_JOB = 150
FEW_JOBS = 3  # Per machine. With more jobs, one of the many ways to fill a machine is soon found.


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

    def packing(self, assignment: Ints, bound: int, resolution: int) -> Packing:
        return Packing(self._placement(assignment), self._lengths.data, bound, resolution)

    def state(self, assignment: Ints, resplits: bool) -> State:
        placement = self._placement(assignment)
        files = SplitFiles(self._jobs_by_file, self._setups.tolist(), placement)
        times = self._times(assignment, placement)
        neighbours = Neighbours(placement, files, times, aimed=not self.is_plain)
        resplit = Resplit(placement, times, self._lengths.data) if resplits else None
        return State(placement, files, times, neighbours, resplit)

    def steps(self, fraction: float, resplits: bool) -> int:
        """The budget counts steps and not seconds, so that every computer finds the same plan."""
        jobs = len(self._first_tests)
        affordable = NANOSECONDS // self._nanoseconds_per_step(resplits)
        return int(fraction * min(affordable, STEPS_PER_CUBED_JOB * jobs**3)) + 1

    def _nanoseconds_per_step(self, resplits: bool) -> int:
        """A rough fit to the compiled code's times."""
        workload = self.workload
        tests, sizes = len(workload.tests), np.bincount(workload.files)
        siblings = int(sizes @ (sizes * workload.divisible)) // tests
        aiming = self.machines // 4
        drawing = 200 + aiming // 2 if resplits else 50 if self.is_plain else 120 + aiming
        if workload.workers == 1:
            evaluating = 12 + siblings // 2
        else:
            evaluating = (2 * tests // self.machines + 1) * (6 + workload.workers)
        return drawing + 3 * siblings + len(workload.scenarios) * evaluating

    def _placement(self, assignment: Ints) -> Placement:
        return Placement(assignment[self._first_tests].tolist(), self.machines)

    def _times(self, assignment: Ints, placement: Placement) -> Times:
        workload = self.workload
        start = scenario_times(workload, assignment, self.machines, workload.scenarios).tolist()
        if workload.workers == 1:
            return SummedTimes(start, self._lengths.data, placement)
        durations = [row[workload.order].data for row in workload.scenarios]
        jobs = workload.jobs[workload.order].tolist()
        return SimulatedTimes(start, machine_of(workload), durations, jobs, placement)

    @cached_property
    def _first_tests(self) -> Ints:
        return firsts(self.workload.jobs)

    @cached_property
    def _lengths(self) -> Ints:
        return np.column_stack([*map(self.workload.lengths, self.workload.scenarios)]).ravel()

    @cached_property
    def _jobs_by_file(self) -> list[list[int]]:
        """The jobs of each file that is spread over several jobs."""
        workload = self.workload
        divisible = np.flatnonzero(workload.divisible).tolist()
        jobs: dict[int, set[int]] = {file: set() for file in divisible}
        for file, job in zip(workload.files.tolist(), workload.jobs.tolist(), strict=True):
            if file in jobs:
                jobs[file].add(job)
        return [sorted(members) for members in jobs.values()]
