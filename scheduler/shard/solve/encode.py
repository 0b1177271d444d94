"""Turns a suite and its estimates into arrays of whole numbers. Times are in milliseconds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scheduler.errors import warn
from scheduler.shard.model.groups import group_tests, matches, merge_groups
from scheduler.shard.model.options import Model
from scheduler.shard.model.suite import Suite, Test
from scheduler.shard.solve.order import UNKNOWN, longest_first_turns

Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Workload:
    """The arrays follow the suite's tests. A job is a group, which moves as a whole."""

    tests: Sequence[Test]
    durations: Ints
    files: Ints
    units: Ints
    """Units are numbered in the order that workers take them."""
    groups: Ints
    """For each test, a number that all the tests of its group have."""
    setups: Ints
    """The set-up time of each file."""
    workers: int
    scenarios: Ints
    """Each row has a duration for each test. The objective is `sorted(makespans)[rank]`."""
    rank: int
    turns: Ints | None = None
    """If Evenly chooses the order, each test's turn. Tests with the same turn keep their order."""

    @cached_property
    def order(self) -> Ints:
        """The tests' indices, in the order that workers take them."""
        return np.argsort(self.units, kind="stable")

    @cached_property
    def jobs(self) -> Ints:
        """Each test's job. Jobs are numbered longest first, and equal ones in suite order."""
        _, first, groups = np.unique(self.groups, return_index=True, return_inverse=True)
        lengths = totals(groups, self.durations + self._own_setups)
        numbers: Ints = np.argsort(np.lexsort((first, -lengths)))[groups]
        return numbers

    @cached_property
    def divisible(self) -> NDArray[np.bool_]:
        """For each file, whether its tests are in several jobs."""
        return totals(self.files, self.groups != self.groups[firsts(self.files)][self.files]) > 0

    def lengths(self, durations: Ints) -> Ints:
        """Each job's time, including the set-up of the files that no other job has a part of."""
        return totals(self.jobs, durations + self._own_setups)

    @cached_property
    def whole(self) -> "Workload":
        """The same work, with no file split."""
        return self.keeping_whole(np.flatnonzero(self.divisible)) if self.divisible.any() else self

    def keeping_whole(self, files: Ints) -> "Workload":
        keys = np.where(np.isin(self.files, files), self.files, np.array(None)).tolist()
        return replace(self, groups=np.array(merge_groups(self.groups.tolist(), keys)))

    @cached_property
    def _own_setups(self) -> Ints:
        """A file with several units is likely to be set up by as many workers."""
        units = np.bincount(self.files[firsts(self.units)], minlength=len(self.setups))
        setups = np.zeros_like(self.durations)
        repeats = np.where(self.divisible, 0, units.clip(1, self.workers))
        setups[firsts(self.files)] = repeats * self.setups
        return setups


def encode(
    suite: Suite,
    durations: ArrayLike,
    model: Model,
    setups: ArrayLike | None = None,
    scenarios: Ints | None = None,
) -> Workload:
    """Each array has a value for each test. `setups` and `scenarios` are what past runs showed.

    A set-up that no run has measured is `UNKNOWN`, and counts as 0.
    """
    tests, durations = suite.tests, np.asarray(durations, dtype=np.int64)
    files = _numbered([test.file for test in tests])
    groups = _numbered(group_tests(tests, model.split, model.together))
    for pattern in model.together:
        if not any(matches(pattern, tests)):
            warn(f"--together {pattern!r} matches no test.")

    file_setups = np.full(files.max(initial=-1) + 1, UNKNOWN, dtype=np.int64)
    if model.setup is not None:
        file_setups[:] = round(model.setup * 1000)
    elif setups is not None:
        np.maximum.at(file_setups, files, setups)

    rank = 0
    if model.risk is None or scenarios is None:
        scenarios = durations[np.newaxis]
    else:
        rank = quantile_rank(model.risk, len(scenarios))

    units, turns = _numbered([test.unit for test in tests]), None
    if suite.reorderable and tests:
        turns = longest_first_turns(tests, units, durations, file_setups[files])
        units = np.argsort(np.argsort(turns[firsts(units)], kind="stable"))[units]
    workers, paid = model.workers or suite.workers or 1, file_setups.clip(0)
    return Workload(tests, durations, files, units, groups, paid, workers, scenarios, rank, turns)


def quantile_rank(quantile: float, count: int) -> int:
    """The index of the quantile among `count` sorted values."""
    return max(0, math.ceil(round(quantile * count, 9)) - 1)


def totals(groups: Ints, values: ArrayLike) -> Ints:
    """The sum of the values in each group."""
    return np.bincount(groups, values).astype(np.int64)


def firsts(groups: Ints) -> Ints:
    """The index at which each group first appears."""
    places = np.full(groups.max(initial=-1) + 1, len(groups))
    np.minimum.at(places, groups, np.arange(len(groups)))
    return places


def _numbered(names: Sequence[str]) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int64)
