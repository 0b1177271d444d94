"""The plan that the first machine publishes: each machine's jobs, in the order to run them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf, isfinite
from typing import TYPE_CHECKING

from scheduler.inputs import limits
from scheduler.shard.model.groups import group_tests
from scheduler.shard.model.plan_file import Row, SavedPlan
from scheduler.shard.model.suite import Suite, Test
from scheduler.shard.queue.packing import pack, unpack
from scheduler.shard.queue.stores.store import untrusted

if TYPE_CHECKING:
    from scheduler.shard.timings.estimates.estimate import Estimates

SHORTEST = 0.001
"""The seconds of a test that is too quick to time."""
USUAL_STARTUP = 1.0
"""The seconds that a runner is assumed to need for a start, until one has been timed."""
LONG = 0.05
"""A job is long if it takes this part of a machine's share. Begun late, it would delay the run."""
CHEAP_SETUP = 0.1
"""A long job may run apart from the rest of its file if the set-up is this part of the job."""


@dataclass(frozen=True, eq=False)
class Job:
    """A group of tests that must stay together. It is claimed, given back and stolen whole."""

    tests: tuple[str, ...]
    estimates: tuple[float, ...]
    """The seconds of each test."""
    file: str = ""
    setup: float = 0.0
    """The set-up of `file`, which is not repeated if the previous job was in the same file."""
    units: int = 1
    """How many workers can share the job."""
    stage: int = 0

    @cached_property
    def seconds(self) -> float:
        return sum(self.estimates)

    def only(self, tests: Container[str]) -> "Job":
        kept = {t: s for t, s in zip(self.tests, self.estimates, strict=True) if t in tests}
        return replace(self, tests=tuple(kept), estimates=tuple(kept.values()))


@dataclass(frozen=True, eq=False)
class QueuePlan:
    """Jobs and tests are known by their positions in `jobs` and `tests`."""

    jobs: Sequence[Job]
    """The jobs of machine 1, then those of machine 2, and so on."""
    sizes: Sequence[int]
    """How many jobs each machine has."""
    startup: float = USUAL_STARTUP
    id: str = ""
    """Differs each time that a plan is published, even for the same run."""
    commit: str = ""
    date: float = 0.0

    @property
    def machines(self) -> int:
        return len(self.sizes)

    @cached_property
    def shares(self) -> dict[int, range]:
        """The jobs of each machine. Machines count from 1."""
        return dict(enumerate(_ranges(self.sizes), start=1))

    @cached_property
    def numbers(self) -> dict[Job, int]:
        return {job: number for number, job in enumerate(self.jobs)}

    @cached_property
    def owners(self) -> list[int]:
        return [machine for machine, share in self.shares.items() for _ in share]

    @cached_property
    def work(self) -> list[float]:
        """The seconds of each job, with the set-up that it would pay on its own machine."""
        places = [(owner, job.file) for owner, job in zip(self.owners, self.jobs, strict=True)]
        return [
            job.seconds + (job.setup if place != before else 0)
            for job, (before, place) in zip(self.jobs, pairwise([None, *places]), strict=True)
        ]

    @cached_property
    def long(self) -> float:
        return LONG * sum(self.work) / self.machines

    @cached_property
    def tests(self) -> list[str]:
        return [test for job in self.jobs for test in job.tests]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {test: position for position, test in enumerate(self.tests)}

    @cached_property
    def tests_of(self) -> list[range]:
        return _ranges(len(job.tests) for job in self.jobs)

    @cached_property
    def job_of(self) -> list[int]:
        return [job for job, tests in enumerate(self.tests_of) for _ in tests]

    def saved(self, suite: str) -> SavedPlan:
        rows = (
            Row(test, machine, seconds)
            for job, machine in zip(self.jobs, self.owners, strict=True)
            for test, seconds in zip(job.tests, job.estimates, strict=True)
        )
        return SavedPlan(self.machines, tuple(rows), {"suite": suite})

    def to_bytes(self) -> bytes:
        jobs = [(j.tests, j.estimates, j.file, j.setup, j.units, j.stage) for j in self.jobs]
        return pack([jobs, self.sizes, self.startup, self.id, self.commit, self.date])

    @classmethod
    def from_bytes(cls, data: bytes) -> "QueuePlan":
        with untrusted():
            rows, sizes, startup, id, commit, date = unpack(data)
            jobs = [_checked_job(*row) for row in rows]
            limits.MACHINES.check(len(sizes))
            if sum(sizes) != len(jobs) or not all(type(n) is int and n >= 0 for n in sizes):
                raise ValueError("The shares do not add up.")
            return cls(jobs, sizes, _seconds(startup), str(id), str(commit), _seconds(date))


def queue_plan(saved: SavedPlan, suite: Suite, estimates: "Estimates | None" = None) -> QueuePlan:
    """Orders each share of a plan that has exactly the suite's tests.

    New, long and unsteady work goes first, so that surprises come while there is time to make up
    for them. Apart from long jobs, the tests of a file stay together and keep their order.
    """
    rows = {row.test: row for row in saved.rows}
    setups, doubts = _setups(saved, suite, estimates), _doubts(suite, estimates)
    long = LONG * sum(row.seconds for row in saved.rows) / saved.machines if doubts else inf
    blocks: dict[tuple[int, int, str | Job], list[Job]] = defaultdict(list)
    for tests in grouped(suite, saved.model.get("split"), saved.model.get("together", ())):
        first = tests[0]
        job = job_of(tests, [rows[test.id].seconds for test in tests], setups.get(first.file, 0))
        # A runner's tests may hide set-up that no run has measured.
        knows_setup = first.file in setups or not suite.runner
        is_apart = knows_setup and job.seconds > max(long, job.setup / CHEAP_SETUP)
        blocks[rows[first.id].machine, job.stage, job if is_apart else job.file].append(job)

    def risk(job: Job) -> float:
        return job.setup + job.seconds + sum(doubts.get(test, 0) for test in job.tests)

    jobs: list[Job] = []
    sizes = [0] * saved.machines
    for key in sorted(blocks, key=lambda key: (*key[:2], -max(map(risk, blocks[key])))):
        jobs += blocks[key]
        sizes[key[0] - 1] += len(blocks[key])
    startup = estimates.startup / 1000 if estimates else 0
    return QueuePlan(jobs, sizes, startup or USUAL_STARTUP)


def grouped(
    suite: Suite, split: str | None = None, together: Iterable[str] = ()
) -> list[list[Test]]:
    """The tests that must stay together, in the order of the listing."""
    names = group_tests(suite.tests, split, together)
    found = {test.id: (name, test) for test, name in zip(suite.tests, names, strict=True)}
    groups = defaultdict(list)
    for name, test in map(found.__getitem__, suite.listed):
        groups[name].append(test)
    return list(groups.values())


def job_of(tests: Sequence[Test], seconds: Iterable[float], setup: float = 0.0) -> Job:
    return Job(
        tests=tuple(test.id for test in tests),
        estimates=tuple(max(each, SHORTEST) for each in seconds),
        file=tests[0].file,
        setup=setup,
        units=len({test.unit for test in tests}),
        stage=min(test.stage for test in tests),
    )


def _setups(saved: SavedPlan, suite: Suite, estimates: "Estimates | None") -> Mapping[str, float]:
    if isinstance(given := saved.model.get("setup"), int | float):
        return {test.file: given for test in suite.tests}
    if estimates is None:
        return {}
    measured = {file: ms / 1000 for file, ms in estimates.setup.items()}
    return dict.fromkeys(estimates.without_setup, 0.0) | measured


def _doubts(suite: Suite, estimates: "Estimates | None") -> dict[str, float]:
    """How many seconds longer than its estimate each test may well take."""
    if estimates is None or not estimates.known.any():
        return {}
    facts = zip(suite.tests, estimates.known.tolist(), estimates.unsteadiness.tolist(), strict=True)
    return {test.id: 2 * spread / 1000 if known else inf for test, known, spread in facts}


def _ranges(sizes: Iterable[int]) -> list[range]:
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _checked_job(
    tests: list[str], estimates: list[float], file: str, setup: float, units: int, stage: int
) -> Job:
    if not 0 < len(tests) == len(estimates) or units < 1:
        raise ValueError("This is not a job.")
    seconds = tuple(map(_seconds, estimates))
    return Job(tuple(map(str, tests)), seconds, str(file), _seconds(setup), int(units), int(stage))


def _seconds(value: float) -> float:
    if not (isfinite(value) and value >= 0):
        raise ValueError("This is not a time.")
    return float(value)
