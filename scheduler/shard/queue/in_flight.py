"""The tests that one start of a runner has been given and has not ended."""

from itertools import islice
from math import nan
from typing import NamedTuple

from scheduler.shard.queue.plan import Job


class Given(NamedTuple):
    job: Job
    estimate: float
    started: float = nan


class InFlight:
    def __init__(self) -> None:
        self.tests: dict[str, Given] = {}
        self.running: dict[str, float] = {}
        """When each test that is running now started."""
        self.jobs: dict[Job, int] = {}
        """For each job, how many of its tests are left."""
        self.last = Job((), ())
        """The job that was given last."""
        self.jobs_ended = 0
        self._estimate = 0.0
        self._setups: dict[str, float] = {}

    @property
    def units(self) -> int:
        return sum(min(job.units, left) for job, left in self.jobs.items())

    def add(self, job: Job) -> None:
        for test, estimate in zip(job.tests, job.estimates, strict=True):
            self.tests[test] = Given(job, estimate)
        self.jobs[job] = len(job.tests)
        if job.file != self.last.file:
            self._setups[job.tests[0]] = job.setup
            self._estimate += job.setup
        self.last = job
        self._estimate += job.seconds

    def start(self, test: str, now: float) -> None:
        if test in self.tests:
            self.running[test] = now

    def remove(self, test: str) -> Given:
        job, estimate, _ = self.tests.pop(test)
        self._estimate -= estimate + self._setups.pop(test, 0)
        self.jobs[job] -= 1
        if not self.jobs[job]:
            del self.jobs[job]
            self.jobs_ended += 1
        return Given(job, estimate, self.running.pop(test, nan))

    def work_left(self, now: float, pace: float, workers: int) -> float:
        """The seconds of all workers together. Late work is expected to need as long again."""
        spent = sum(now - start for start in islice(self.running.values(), workers))
        return abs(pace * self._estimate - spent)
