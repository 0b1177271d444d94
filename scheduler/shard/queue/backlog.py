"""The work that one machine has claimed, on its way through the runner."""

from collections import deque
from math import exp, isnan, log, nan
from typing import NamedTuple

from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.queue.in_flight import InFlight
from scheduler.shard.queue.plan import Job, QueuePlan

AHEAD = 3
"""A live runner gets this many claimed units for each worker, so that it need not wait for more."""
JITTER = 0.005
"""Differences of this many seconds say nothing about a machine's speed."""


class Batch(NamedTuple):
    tests: list[str]
    last: bool


class Pace:
    """The geometric mean of real over estimated times, which one time-out barely moves."""

    def __init__(self, weight: float) -> None:
        self.usual = 1.0
        """The other machines' pace, which counts as much as a test of `weight` seconds."""
        self._usual_weight = self._weight = weight
        self._sum = 0.0

    def add(self, seconds: float, estimate: float) -> None:
        self._sum += estimate * log((seconds + JITTER) / (estimate + JITTER))
        self._weight += estimate

    def __float__(self) -> float:
        return exp((self._sum + self._usual_weight * log(self.usual)) / self._weight)


class Backlog:
    """It begins when the runner has listed its tests, and lasts through any later starts."""

    def __init__(self, plan: QueuePlan, workers: int, live: bool) -> None:
        self.workers, self.live, self.startup = workers, live, plan.startup
        self.pace = Pace(weight=sum(plan.work) / len(plan.work) if plan.work else 1)
        self.waiting: deque[Job] = deque()
        """The jobs that the runner has not been given yet."""
        self.in_flight = InFlight()
        self.runner_is_up = self.runner_takes_work = True
        self.stopped = False
        """Whether the runner gave up, or was told to stop. It is then not started again."""
        self.outcomes: list[Observation] = []
        self.failed: set[str] = set()
        self.suspects: set[str] = set()
        """The tests that were running when the runner crashed. Each is tried once more, alone."""
        self.killers: set[str] = set()
        """The suspects that crashed it again."""
        self.ends: deque[float] = deque()
        """When the recent jobs ended."""
        self.code = 0
        """The runner's first exit code that was not 0, unless a test was tried again for it."""
        self.explained = True
        """Whether a test failed each time that the runner did."""
        self._failed_before = 0
        self._batch_estimate = 0.0

    @property
    def is_empty(self) -> bool:
        return not self.waiting and not self.in_flight.tests

    @property
    def spare_units(self) -> int:
        """How many more units it holds than it has workers. Below 0, a worker is idle."""
        return self.in_flight.units + sum(job.units for job in self.waiting) - self.workers

    def seconds_left(self, now: float) -> float:
        pace = float(self.pace)
        waiting = pace * sum(job.seconds for job in self.waiting)
        return (self.in_flight.work_left(now, pace, self.workers) + waiting) / self.workers

    def next_batch(self, more_may_come: bool) -> Batch | None:
        """What the runner should be given now, if anything."""
        if not self.runner_takes_work or self.stopped:
            return None
        if not self.live:
            self.waiting = deque(sorted(self.waiting, key=lambda job: job.stage))
        jobs = []
        while self.waiting and self._has_room_for(self.waiting[0]):
            jobs.append(self.waiting.popleft())
            self.in_flight.add(jobs[-1])
        # An idle runner leaves a job waiting only if it is of an earlier stage.
        is_over = not self.in_flight.tests and (bool(self.waiting) or not more_may_come)
        if not jobs and not is_over:
            return None
        self._batch_estimate = sum(job.seconds for job in jobs)
        self.runner_takes_work = self.live and not is_over
        return Batch([test for job in jobs for test in job.tests], not self.runner_takes_work)

    def runner_started(self) -> None:
        self.runner_is_up = self.runner_takes_work = True
        self._failed_before = len(self.failed)

    def ended(self, test: Observation, now: float) -> None:
        if test.test in self.in_flight.tests:
            job, estimate, started = self.in_flight.remove(test.test)
            if isnan(test.seconds) and not self.live:  # Only the whole batch was timed.
                test = test._replace(seconds=(now - started) * estimate / self._batch_estimate)
            if test.status is Status.PASSED and not isnan(test.seconds):
                self.pace.add(test.seconds, estimate)
            if job not in self.in_flight.jobs:
                self.ends.append(now)
        if test.status not in (Status.PASSED, Status.SKIPPED):
            self.failed.add(test.test)
        self.outcomes.append(test)

    def crashed(self, test: str, now: float) -> None:
        """The test killed a worker, and the runner goes on."""
        if test in self.in_flight.tests:
            job = self.in_flight.remove(test).job
            self._blame([test], now)
            if test not in self.killers:
                self.waiting.appendleft(job.only([test]))

    def runner_exited(self, code: int, crashed: bool, startup: float, now: float) -> None:
        left, self.in_flight = self.in_flight, InFlight()
        if crashed and left.running and not self.stopped:
            self._blame(list(left.running), now)
        else:
            ended_early = bool(left.tests) or self.runner_takes_work
            # After a crash between two jobs, another start will get further. Otherwise it will not.
            self.stopped |= ended_early and not (crashed and left.jobs_ended)
            self.code = self.code or code or int(bool(left.tests))
            self.explained &= not code or len(self.failed) > self._failed_before
        for job in reversed(left.jobs):
            self.waiting.extendleft(reversed(self._to_try_again(job)))
        self.runner_is_up = self.runner_takes_work = False
        self.startup = self.startup if isnan(startup) else startup

    def _blame(self, running: list[str], now: float) -> None:
        if len(running) == 1 and running[0] in self.suspects:
            self.killers.update(running)
            self.ended(Observation(running[0], nan, Status.FAILED, retries=1), now)
        self.suspects.update(running)

    def _to_try_again(self, job: Job) -> list[Job]:
        """A job runs again from its start. It is split only if it has several suspects."""
        tests = [test for test in job.tests if test not in self.killers]
        alone = [[test] for test in tests if test in self.suspects]
        parts = [*alone, set(tests) - self.suspects] if len(alone) > 1 else [set(tests)]
        return [job.only(part) for part in parts if part]

    def _has_room_for(self, job: Job) -> bool:
        flight = self.in_flight
        if job.stage < flight.last.stage:
            return False
        # A test that may have killed the runner runs alone, so that no other takes the blame.
        if self.suspects and flight.tests and self.suspects & {*job.tests, *flight.last.tests}:
            return False
        return not self.live or flight.units < AHEAD * self.workers
