"""What a machine writes in the log of a run. The log is all that the machines know of each other.

Jobs and tests are positions in the plan. Times are seconds on the store's clock.
"""

from math import isnan, nan
from typing import Any, Required, TypedDict

from scheduler.shard.model.observation import Observation, Status

STATUSES = [Status.PASSED, Status.FAILED, Status.SKIPPED]
FAILED = STATUSES.index(Status.FAILED)

Ended = list[Any]
"""A test, its place in `STATUSES`, its seconds, its file's set-up, its retries, their seconds."""


class Joining(TypedDict):
    machine: int
    lease: float
    workers: int


class Leaving(TypedDict):
    code: int
    interrupted: bool
    explained: bool
    """Whether failed tests explain every exit code of the runner that was not 0."""
    startup: float


class Entry(TypedDict, total=False):
    member: Required[str]
    """Identifies one `evenly shard run`. A CI job that is retried becomes a new member."""
    number: Required[int]
    """Counts the member's entries, since one may be written twice if a connection drops."""
    time: Required[float]
    join: Joining
    ended: list[Ended]
    release: list[int]
    claim: list[int]
    """The member gets those of these jobs that no earlier entry has claimed."""
    adopt: list[int]
    """The member answers for these jobs, whoever else has claimed them."""
    free_at: float
    """When it expects to have run all that it has claimed."""
    pace: float
    """How many seconds it needs for one second of estimated work."""
    idle: bool
    leave: Leaving


def encode_ended(position: int, test: Observation) -> Ended:
    """A test that never got to run, as in a file that did not load, has failed."""
    status = STATUSES.index(test.status) if test.status in STATUSES else FAILED
    times = [None if isnan(each) else round(each, 4) for each in (test.seconds, test.setup)]
    retries = [test.retries, round(test.retry_seconds, 4)] if test.retries else []
    return [position, status, *times, *retries]


def decode_ended(ended: Ended, tests: list[str], machine: str, startup: float) -> Observation:
    position, status, seconds, setup, *retries = ended
    count, retry_seconds = retries or (0, 0)
    return Observation(
        tests[position],
        nan if seconds is None else float(seconds),
        STATUSES[status],
        nan if setup is None else float(setup),
        retries=int(count),
        retry_seconds=float(retry_seconds),
        machine=machine,
        startup=startup,
    )
