"""Lower bounds: makespans that no plan can beat. Results are in seconds."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scheduler.shard.solve.encode import Ints, Workload, firsts, totals
from scheduler.shard.solve.judge import objective


class Cause(StrEnum):
    """The reason for a lower bound."""

    TOTAL = "total"
    """All the work, with the least set-up possible, spread evenly."""
    PACKING = "packing"
    """Some machine must take several of the longest tests."""
    TEST = "test"
    """One test, with its set-up."""
    FILE = "file"
    """One file that may not be split."""
    GROUP = "group"
    """Tests that must share a machine, because of `together` or because the runner needs it."""


@dataclass(frozen=True)
class Bound:
    """No plan has a lower objective than this."""

    seconds: float
    cause: Cause
    name: str | None = None
    """The test, the file, or the group's longest test, if one of those is the cause."""


@dataclass(frozen=True)
class Obstacle:
    """A test, a whole file or a group that more machines cannot shorten."""

    name: str
    cause: Cause
    seconds: float
    """The time includes set-up, but not the machine's start-up."""


def lower_bound(workload: Workload, machines: int) -> Bound:
    """No plan beats the bound in any scenario, so no plan beats the same quantile of the bounds."""
    if not workload.tests:
        return Bound(0.0, Cause.TOTAL)
    if machines == 1:
        return Bound(objective(workload, np.zeros_like(workload.files), 1) / 1000, Cause.TOTAL)
    bounds = _Bounds(workload)
    each = [bounds.best(durations, machines) for durations in workload.scenarios]
    return sorted(each, key=lambda bound: bound.seconds)[workload.rank]


def obstacles(workload: Workload) -> Iterator[Obstacle]:
    """The jobs, longest first, with the least time that each takes on a machine of its own."""
    if not workload.tests:
        return
    bounds = _Bounds(workload)
    each = [bounds.alone(durations) for durations in workload.scenarios]
    seconds = np.sort(each, axis=0)[workload.rank] / 1000
    for job in np.argsort(-seconds, kind="stable"):
        yield Obstacle(*bounds.describe(job), float(seconds[job]))


def resolution(workload: Workload) -> int:
    """The greatest common divisor of all times. Two makespans differ by at least this much."""
    return int(np.gcd.reduce(np.append(workload.scenarios, workload.setups))) or 1


class _Bounds:
    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.resolution = resolution(workload)
        files, jobs = workload.files, workload.jobs
        setups = workload.setups[files]

        # A piece is a set of tests that one worker is sure to run in a row.
        units = workload.units if workload.workers > 1 else np.zeros_like(files)
        self.pieces = _pairs(jobs, units)
        self.piece_jobs = jobs[firsts(self.pieces)]

        pays = _is_first(_pairs(self.pieces, files))
        self.piece_setups = totals(self.pieces, setups * pays)
        # Two pieces of one file that follow each other on a worker share its set-up.
        self.own_setups = totals(self.pieces, setups * (totals(files, pays)[files] == 1) * pays)
        self.job_setups = totals(jobs, setups * _is_first(_pairs(jobs, files)))

    def best(self, durations: Ints, machines: int) -> Bound:
        workers = machines * self.workload.workers
        alone = self.alone(durations)
        longest = self._rounded(alone.max())
        total = self._rounded(self._spread(durations, workers))
        lengths = np.sort(totals(self.pieces, durations) + self.own_setups)[::-1]
        packing = self._rounded(max(_pigeonholes(lengths, workers), _pairing(lengths, workers)))
        if longest >= max(total, packing):
            name, cause = self.describe(int(alone.argmax()))
            return Bound(longest / 1000, cause, name)
        return Bound(max(total, packing) / 1000, Cause.PACKING if packing > total else Cause.TOTAL)

    def alone(self, durations: Ints) -> Ints:
        """For each job, the least time of the machine that runs it."""
        workload = self.workload
        least = -(-(totals(workload.jobs, durations) + self.job_setups) // workload.workers)
        np.maximum.at(least, self.piece_jobs, totals(self.pieces, durations) + self.piece_setups)
        return least

    def describe(self, job: int) -> tuple[str, Cause]:
        workload = self.workload
        members = np.flatnonzero(workload.jobs == job)
        longest = members[workload.durations[members].argmax()]
        test = workload.tests[longest]
        if len(members) == 1:
            return test.id, Cause.TEST
        if np.array_equal(members, np.flatnonzero(workload.files == workload.files[longest])):
            return test.file, Cause.FILE
        return test.id, Cause.GROUP

    def _spread(self, durations: Ints, workers: int) -> int:
        """The least makespan with room for all the work, where each worker repeats its set-up."""
        workload = self.workload
        work, setups = totals(workload.files, durations), workload.setups
        taken = work.sum() + self._idle(durations)

        def has_room(makespan: int) -> bool:
            room = np.maximum(makespan - setups, 1)
            parts = np.clip(-(-work // room), 1, workers)
            return bool(taken + parts @ setups <= workers * makespan)

        return bisect_left(range(taken + setups.sum()), True, key=has_room)

    def _idle(self, durations: Ints) -> int:
        """Idle time: while the longest test runs, the other workers on its machine can only finish
        the units that they have begun, and take the units that come later in the queue."""
        workload, longest = self.workload, durations.argmax()
        others, unit = workload.workers - 1, workload.units[longest]
        lengths = totals(workload.units, durations + workload.setups[workload.files])
        begun = np.sort(lengths[:unit])[::-1][:others]
        return max(0, int(others * durations[longest] - begun.sum() - lengths[unit + 1 :].sum()))

    def _rounded(self, time: int) -> int:
        return -(-int(time) // self.resolution) * self.resolution


def _pigeonholes(lengths: Ints, bins: int) -> int:
    """Of the longest `q * bins + r` items, the fullest `r` bins hold at least `r * (q + 1)`."""
    running = np.append(0, np.cumsum(lengths))
    count = np.arange(1, len(running))
    fullest = (count - 1) % bins + 1
    held = fullest * -(-count // bins)
    return int(np.max(-(-(running[count] - running[count - held]) // fullest)))


def _pairing(lengths: Ints, bins: int) -> int:
    """Of the longest `bins + k` items, three share a bin, or at best long ones pair with short."""
    last = np.arange(max(bins, 2), min(2 * bins, len(lengths)))
    two = lengths[last] + lengths[2 * bins - 1 - last]
    three = lengths[last] + lengths[last - 1] + lengths[last - 2]
    return int(np.minimum(two, three).max(initial=0))


def _pairs(left: Ints, right: Ints) -> Ints:
    """A number for each different pair."""
    return np.unique(left * (right.max() + 1) + right, return_inverse=True)[1]


def _is_first(groups: Ints) -> Ints:
    return np.bincount(firsts(groups), minlength=len(groups))
