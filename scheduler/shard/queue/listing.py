"""Compares the tests that this machine has listed with those of the published plan."""

from typing import NamedTuple

from reports import counted
from scheduler.errors import InputError, warn
from scheduler.shard.model.suite import Suite
from scheduler.shard.queue.plan import Job, QueuePlan, grouped, job_of

GUESSED_SECONDS = 1.0


class Differences(NamedTuple):
    unable: frozenset[int] = frozenset()
    """The plan's jobs that this machine must leave to others."""
    extra: tuple[Job, ...] = ()
    """What this machine must run itself, because no job that it may claim has these tests."""


def compare(plan: QueuePlan, suite: Suite) -> Differences:
    planned, listed = plan.positions.keys(), set(suite.listed)
    if planned == listed:
        return Differences()
    only_here, not_here = listed - planned, planned - listed
    said = "This machine lists other tests than the one that made the plan: " + " and ".join(
        f"{counted(len(tests), 'test')} {how}, such as {min(tests)!r}"
        for how, tests in (("more", only_here), ("fewer", not_here))
        if tests
    )
    if planned.isdisjoint(listed):
        raise InputError(f"{said}. If this is another suite, give it its own --suite NAME.")
    warn(f"{said}. It runs only tests that it has listed, including those that the plan lacks.")
    unable = {plan.job_of[plan.positions[test]] for test in not_here}
    stranded = only_here.union(*(plan.jobs[job].tests for job in unable))
    groups = [tests for tests in grouped(suite) if any(test.id in stranded for test in tests)]
    unable |= {plan.job_of[plan.positions[t.id]] for ts in groups for t in ts if t.id in planned}
    extra = (job_of(tests, [GUESSED_SECONDS] * len(tests)) for tests in groups)
    return Differences(frozenset(unable), tuple(extra))
