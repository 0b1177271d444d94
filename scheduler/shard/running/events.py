"""What can happen while a runner is at work. The end of a test is its `Observation`."""

from typing import NamedTuple

from scheduler.shard.model.observation import Observation


class Started(NamedTuple):
    test: str


class Unreached(NamedTuple):
    """A runner with no hook was thought to have started this test, but never got to it."""

    test: str


class Crashed(NamedTuple):
    """A worker died in this test, and the runner goes on."""

    test: str


class Exited(NamedTuple):
    code: int
    crashed: bool


Event = Started | Observation | Unreached | Crashed | Exited
