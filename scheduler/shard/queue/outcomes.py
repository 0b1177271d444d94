"""What the log of a run says about each test."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan

from scheduler.shard.model.observation import Observation
from scheduler.shard.queue.entries import decode_ended
from scheduler.shard.queue.log import RunLog
from scheduler.shard.queue.stores.store import untrusted


@dataclass(frozen=True)
class QueueVerdict:
    run: str
    outcomes: Mapping[str, Sequence[Observation]]
    """For each test of the plan, an observation for each time that it ran, oldest first."""
    failed: Sequence[str]
    """The tests that failed, and have not passed since in a retried job."""
    at_work: Sequence[int]
    """The machines that are still running tests, or waiting for others."""

    @property
    def missing(self) -> list[str]:
        return [test for test, outcomes in self.outcomes.items() if not outcomes]

    @property
    def repeated(self) -> dict[str, Sequence[Observation]]:
        return {test: outcomes for test, outcomes in self.outcomes.items() if len(outcomes) > 1}

    @property
    def ok(self) -> bool:
        return all(self.outcomes.values())


def verdict_of(run: str, log: RunLog) -> QueueVerdict:
    state, now = log.state, log.store.now()
    failed = [state.plan.tests[test] for test in sorted(state.failing)]
    at_work = [number for number, each in state.present.items() if now < each.seen + each.lease]
    return QueueVerdict(run, outcomes_of(log), failed, sorted(at_work))


def outcomes_of(log: RunLog) -> dict[str, list[Observation]]:
    state = log.state
    # If a member reports a test twice, the later outcome corrects the first, unless that failed.
    by_member: dict[str, dict[str, Observation]] = defaultdict(dict)
    with untrusted():
        for entry in log.entries():
            member = state.members[entry["member"]]
            startup = float(member.left["startup"] or nan) if member.left else nan
            for ended in entry.get("ended", ()):
                test = decode_ended(ended, state.plan.tests, str(member.machine), startup)
                earlier = by_member[test.test].get(entry["member"])
                if not (earlier and earlier.status == "failed"):
                    by_member[test.test][entry["member"]] = test
    return {test: list(by_member[test].values()) for test in state.plan.tests}
