"""The model worked out the slow and obvious way, and small cases to hold the real code to it."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

from scheduler.shard.id_list import suite_of
from scheduler.shard.model import suite
from scheduler.shard.model.options import Model
from scheduler.shard.solve.encode import encode

EVERY_MODEL = [
    Model(workers=workers, setup=setup, split=split, together=together, risk=risk)
    for workers, setup, split, together, risk in itertools.product(
        [1, 2], [0, None], ["auto", "never"], [(), ("slow",)], [None, 0.75]
    )
]


@dataclass
class Case:
    tests: list
    ms: list
    learnt: dict
    scenarios: list
    machines: int
    model: Model
    reorderable: bool

    def workload(self):
        ids = tuple(test.id for test in self.tests)
        listed = suite.Suite(tuple(self.tests), ids, reorderable=self.reorderable)
        setups = [self.learnt[test.file] for test in self.tests]
        return encode(listed, self.ms, self.model, setups, np.array(self.scenarios))

    def times(self, split, ms):
        return [self._time(split, ms, machine) for machine in range(self.machines)]

    def rows(self):
        return self.scenarios if self.model.risk else [self.ms]

    def objective(self, split):
        makespans = sorted(max(self.times(split, ms)) for ms in self.rows())
        return makespans[math.ceil((self.model.risk or 1) * len(makespans)) - 1]

    def allows(self, split):
        groups = {}
        for test, machine in zip(self.tests, split, strict=True):
            keys = [
                ("group", test.group),
                *(word for word in self.model.together if word in test.id),
            ]
            for key in [*keys, ("file", test.file)] if self.model.split == "never" else keys:
                groups.setdefault(key, set()).add(machine)
        return all(len(machines) == 1 for machines in groups.values())

    def optimum(self):
        rest = itertools.product(range(self.machines), repeat=len(self.tests) - 1)
        return min(map(self.objective, filter(self.allows, ((0, *split) for split in rest))))

    def _time(self, split, ms, machine):
        share = [pair for *pair, at in zip(self.tests, ms, split, strict=True) if at == machine]
        share.sort(key=lambda pair: self.queue.index(pair[0]))
        workers, opened = [0] * self.model.workers, set()
        for _, unit in itertools.groupby(share, key=lambda pair: pair[0].unit):
            worker = workers.index(min(workers))
            for test, duration in unit:
                if (worker, test.file) not in opened and self.model.setup is None:
                    workers[worker] += self.learnt[test.file]
                opened.add((worker, test.file))
                workers[worker] += duration
        return max(workers)

    @cached_property
    def queue(self):
        """The tests in the order that workers take them. No test is far longer than a set-up."""
        if not self.reorderable:
            return self.tests
        units, blocks = Counter(), {}
        for test, ms in zip(self.tests, self.ms, strict=True):
            units[test.unit] += ms
        for test in self.tests:
            setup = self.learnt[test.file] if self.model.setup is None else 0
            block = blocks.setdefault(test.file if setup else test.unit, [])
            block.append((units[test.unit] + setup, test))
        longest = sorted(blocks.values(), key=lambda block: -max(block)[0])
        return [test for block in longest for _, test in block]


def make_case(seed, model, most_tests=7, most_machines=3):
    """Files that run in one unit or in many, with a few tests grouped and one marked as slow."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, most_tests + 1))
    files = sorted(f"f{number}" for number in rng.integers(0, count // 2 + 1, count))
    in_one_unit = {file: rng.random() < 0.4 for file in files}
    tests = []
    for place, file in enumerate(files):
        id = f"{file}::{place:02}{'slow' if place == 0 or rng.random() < 0.2 else ''}"
        unit = file if in_one_unit[file] else id
        tests.append(suite.Test(id, file, unit, file if rng.random() < 0.2 else id))
    resolution = int(rng.choice([1, 1, 500]))
    ms = resolution * rng.integers(0, 40, count)
    scenarios = ms + resolution * rng.integers(0, 15, (4, count))
    learnt = {file: resolution * int(rng.integers(0, 25)) for file in files}
    machines = int(rng.integers(1, most_machines + 1))
    return Case(tests, ms.tolist(), learnt, scenarios.tolist(), machines, model, rng.random() < 0.5)


def cases(**most):
    seeds, models = st.integers(0, 10**6), st.sampled_from(EVERY_MODEL)
    return st.builds(lambda seed, model: make_case(seed, model, **most), seeds, models)


def workload_of(seconds, **options):
    """From seconds by test id, or from a list of seconds for tests that are files of their own."""
    if not isinstance(seconds, dict):
        seconds = {f"t{place:03}": time for place, time in enumerate(seconds)}
    listed = suite_of(seconds, options.get("runner"))
    return encode(listed, [round(seconds[t.id] * 1000) for t in listed.tests], Model(**options))
