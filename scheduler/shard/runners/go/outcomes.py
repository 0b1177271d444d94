"""Says how each test of a batch ended, from the events of its commands."""

from collections.abc import Iterator, Sequence
from math import nan

from scheduler.shard.model.observation import Observation, Status, total
from scheduler.shard.model.suite import file_of
from scheduler.shard.runners.go.events import PackageRun
from scheduler.shard.runners.go.times import observations


def outcomes(tests: Sequence[str], runs: Sequence[PackageRun], code: int) -> Iterator[Observation]:
    """A test that was never reached, because of a panic or `-failfast`, gets no outcome."""
    shown = {each.test: each for each in observations(runs)}
    with_failed_test = {file_of(id) for id, each in shown.items() if each.status is Status.FAILED}
    last_runs = {run.package: run for run in runs}
    for id in tests:
        package = file_of(id)
        run = last_runs.get(package)
        has_failed = package in with_failed_test or (run and run.status is Status.FAILED)
        if has_failed and (id == package or package not in with_failed_test):
            # If the build, vet or TestMain fails, no test of the package may count as passed.
            yield Observation(id, nan, Status.FAILED)
        elif id in shown:
            yield shown[id]
        elif run and id == package:
            yield Observation(id, nan if run.is_cached else total([run.seconds, run.build]))
        elif not code or (run and not has_failed):
            yield Observation(id, nan, Status.SKIPPED)  # TestMain chose not to run it.
