"""Turns the results of packages into one observation for each top-level test.

Go's time for a test includes its subtests, unless they are parallel, and parallel tests each count
the whole time that they overlap. So the times are fitted to the time of the package, and what is
left of that is the package's set-up.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import nan

from scheduler.shard.model.observation import Observation, Status, extra_time, total
from scheduler.shard.runners.go.events import PackageRun


def observations(runs: Iterable[PackageRun]) -> Iterator[Observation]:
    by_package = defaultdict(list)
    for run in runs:
        by_package[run.package].append(run)
    for own in by_package.values():
        yield from _tests(own) if any(run.results for run in own) else [_without_tests(own[-1])]


def _without_tests(run: PackageRun) -> Observation:
    if run.status is Status.FAILED:  # It could not be built, or it failed before its first test.
        return Observation(run.package, nan, Status.NOT_RUN)
    if run.is_cached:
        return Observation(run.package, nan, Status.SKIPPED)
    return Observation(run.package, total([run.seconds, run.build]))


def _tests(runs: Sequence[PackageRun]) -> Iterator[Observation]:
    """The runs after the first are reruns, each of which may hold only one subtest."""
    first = runs[0]
    last_statuses: dict[str, dict[str, Status]] = defaultdict(dict)
    attempts = defaultdict(list)
    for run in runs:
        # With -count=2, one failure among the results of a run is enough.
        for name, status, _ in sorted(run.results, key=lambda each: each.status is Status.FAILED):
            last_statuses[_top(name)][name] = status
        for name, seconds in _times(run).items():
            attempts[name].append(seconds)
    timed = [Observation(name, seconds[0]) for name, seconds in attempts.items()]
    setup = extra_time(first.seconds, timed) + first.build
    for name, statuses in last_statuses.items():
        id, times = f"{first.package}::{name}", attempts[name]
        has_failed = Status.FAILED in statuses.values()
        status = Status.FAILED if has_failed else statuses.get(name, Status.PASSED)
        if first.is_cached:  # Go did not run it, and only repeated an old result.
            yield Observation(id, nan, Status.SKIPPED)
        else:
            retries, wasted = len(times) - 1, sum(times[:-1])
            yield Observation(id, sum(times), status, setup, retries=retries, retry_seconds=wasted)


def _times(run: PackageRun) -> dict[str, float]:
    """Without a clock, the time that no test accounts for goes to those with parallel subtests."""
    own: dict[str, float] = defaultdict(float)
    subtests: dict[str, list[float]] = defaultdict(list)
    for name, _, seconds in run.results:
        top, known = _top(name), total([0.0, seconds])
        own[top] += known if name == top else 0.0
        if name != top:
            subtests[top].append(known)
    if run.clocked:
        return {name: run.clocked[name] for name in own}
    parallel = {name: each for name, each in subtests.items() if max(each) > own[name]}
    spare, work = run.seconds - sum(own.values()), sum(map(sum, parallel.values()))
    for name, times in parallel.items():
        own[name] += max(max(times), sum(times) * min(spare / work, 1))
    overlap = sum(own.values()) / run.seconds if run.seconds > 0 else 1
    return {name: seconds / max(overlap, 1) for name, seconds in own.items()}


def _top(name: str) -> str:
    return name.partition("/")[0]
