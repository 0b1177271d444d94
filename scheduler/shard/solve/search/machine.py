"""How a machine works through its queue of tests."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

NONE: Final = -1


@final
class Machine:
    """The first free worker takes the next unit. Each worker pays a file's set-up once."""

    def __init__(
        self, workers: int, files: Iterable[int], units: Iterable[int], setups: Iterable[int]
    ) -> None:
        self._files = vec[i64](files)
        self._units = vec[i64](units)
        self._setups = vec[i64](setups)
        self._free_at = vec[i64]([0] * workers)
        self._runs: i64 = 0
        self._opened_in_run = vec[i64]([0] * len(self._setups))
        # A linked list for each file, of the tests that paid its set-up. A table of files by
        # workers could take gigabytes.
        self._last_payer = vec[i64]([NONE] * len(self._setups))
        self._previous_payer = vec[i64]([NONE] * len(self._files))

        # Each test's worker, start and set-up, from the last call of `run` that had the test.
        self.workers = vec[i64]([0] * len(self._files))
        self.starts = vec[i64]([0] * len(self._files))
        self.setups_paid = vec[i64]([0] * len(self._files))

    def run(self, queue: vec[i64], durations: vec[i64]) -> i64:
        """The time at which the last test ends."""
        free_at = self._free_at
        for index in range(len(free_at)):
            free_at[index] = 0
        self._runs += 1

        unit: i64 = -1
        worker: i64 = 0
        end: i64 = 0
        for test in queue:
            if self._units[test] != unit:
                unit = self._units[test]
                worker = _earliest(free_at)
            setup = self._open(test, worker)
            self.workers[test] = worker
            self.starts[test] = free_at[worker]
            self.setups_paid[test] = setup
            free_at[worker] += setup + durations[test]
            end = max(end, free_at[worker])
        return end

    def _open(self, test: i64, worker: i64) -> i64:
        """The set-up that the worker needs before it can run the test."""
        file = self._files[test]
        if not self._setups[file]:
            return 0
        if self._opened_in_run[file] != self._runs:
            self._opened_in_run[file] = self._runs
            self._last_payer[file] = NONE
        payer = self._last_payer[file]
        while payer != NONE:
            if self.workers[payer] == worker:
                return 0
            payer = self._previous_payer[payer]
        self._previous_payer[test] = self._last_payer[file]
        self._last_payer[file] = test
        return self._setups[file]


def finish_times(machine: Machine, queues: vec[vec[i64]], durations: Iterable[int]) -> list[int]:
    values = vec[i64](durations)
    return [machine.run(queue, values) for queue in queues]


def timeline(machine: Machine, queues: vec[vec[i64]], durations: Iterable[int]) -> list[list[int]]:
    """Each test's worker, its start and the set-up that it pays."""
    finish_times(machine, queues, durations)
    return [list(machine.workers), list(machine.starts), list(machine.setups_paid)]


def group(keys: Iterable[int], count: int) -> vec[vec[i64]]:
    """For each key from 0 to `count`, the sorted indices at which it appears."""
    groups = vec[vec[i64]]([vec[i64]() for _ in range(count)])
    for place, key in enumerate(keys):
        groups[key] = append(groups[key], place)
    return groups


def _earliest(free_at: vec[i64]) -> i64:
    earliest: i64 = 0
    least = free_at[0]
    for worker in range(1, len(free_at)):
        time = free_at[worker]
        earliest = worker if time < least else earliest
        least = min(least, time)
    return earliest
