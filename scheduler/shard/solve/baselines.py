"""Assignments that are made without a search: baselines, and starting points for the search."""

import heapq
from collections.abc import Iterator

import numpy as np

from scheduler.shard.solve.encode import Ints, Workload, firsts, totals
from scheduler.shard.solve.judge import objective


def lpt(workload: Workload, machines: int) -> Ints:
    """Longest processing time first, by file or by test: whichever is better under the model."""
    tried = [longest_first(each, machines) for each in dict.fromkeys([workload.whole, workload])]
    return min(tried, key=lambda assignment: objective(workload, assignment, machines))


def longest_first(workload: Workload, machines: int) -> Ints:
    """Each job in turn goes to the machine with the least work so far (Graham, 1969)."""
    loads = [(0, 0, machine) for machine in range(machines)]
    chosen = []
    for length in workload.lengths(workload.durations).tolist():
        # Jobs that were too quick to time take turns among equally loaded machines.
        load, instant, machine = loads[0]
        heapq.heapreplace(loads, (load + length, instant + (length == 0), machine))
        chosen.append(machine)
    return np.array(chosen, dtype=np.int64)[workload.jobs]


def equal_count(workload: Workload, machines: int) -> Ints:
    """Cuts the list of tests into equal pieces. A job goes to the machine of its first test."""
    each, extra = divmod(len(workload.tests), machines)
    by_place = np.repeat(np.arange(machines), each + (np.arange(machines) < extra))
    return by_place[firsts(workload.jobs)][workload.jobs]


def split_lpt(workload: Workload, machines: int, level: int) -> Ints:
    """LPT by file, but the part of a file that would end after `level` goes to another machine."""
    lengths = workload.lengths(workload.durations)
    whole = workload.whole
    groups = whole.jobs[firsts(workload.jobs)]
    setups = whole.lengths(workload.durations) - totals(groups, lengths)
    order = np.argsort(groups, kind="stable")
    running = np.append(0, np.cumsum(lengths[order]))

    loads = [(0, machine) for machine in range(machines)]
    chosen = np.empty_like(lengths)
    start = 0
    for end, setup in zip(np.cumsum(np.bincount(groups)).tolist(), setups.tolist(), strict=True):
        while start < end:
            load, machine = loads[0]
            room = level * workload.workers - load - setup
            fits = int(running.searchsorted(running[start] + room, "right")) - 1
            stop = min(end, max(fits, start + 1))
            chosen[order[start:stop]] = machine
            heapq.heapreplace(loads, (load + setup + int(running[stop] - running[start]), machine))
            start = stop
    return chosen[workload.jobs]


def around_straggler(workload: Workload, machines: int) -> Iterator[Ints]:
    """An assignment for a long job that comes so late that the other workers would be idle.

    That machine takes every later job and the longest earlier jobs, so that they start together. No
    single move leads there. Most workloads have no such job, and then nothing is yielded.
    """
    places, lengths = firsts(workload.jobs[workload.order]), workload.lengths(workload.durations)
    others, total = workload.workers - 1, workload.durations.sum()
    done = np.cumsum(workload.durations[workload.order])[places]
    idle = others * lengths - (total - done)
    straggler = idle.argmax()
    if machines == 1 or idle[straggler] <= total / 100:
        return

    beside = places >= places[straggler]
    # The other machines must have room for the jobs that come between these.
    near = done[straggler] - done <= total * (1 - 1 / machines) + lengths[straggler]
    beside[np.flatnonzero(near & ~beside)[:others]] = True
    between = ~beside & (places > places[beside].min())

    chosen, loads = np.zeros_like(lengths), np.zeros(machines, dtype=np.int64)
    loads[0] = workload.workers * lengths[beside].max()
    for jobs, first in ((between, 1), (~beside & ~between, 0)):
        for job in np.flatnonzero(jobs):
            chosen[job] = first + loads[first:].argmin()
            loads[chosen[job]] += lengths[job]
    yield chosen[workload.jobs]
