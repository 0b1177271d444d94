"""What `run` and `verify` say about a run in a queue."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import isnan

from reports import counted, format_duration, listed
from scheduler import shard

SHOWN = 20
"""A machine names this many tests of a kind. `verify` names them all."""


def planned_line(share: shard.Share) -> str:
    plan = share.plan
    work = f"{len(share.tests):,} of {counted(len(plan.rows), 'test')}"
    return f"Machine {share.machine} of {plan.machines} starts on {work}. Plan {plan.fingerprint}."


def result_lines(result: shard.QueueResult) -> Iterator[str]:
    killers = set(result.killers)
    yield from _named("Tried again after a crash", sorted({*result.tried_again} - killers))
    yield from _named("Failed by killing the runner twice", result.killers)
    if result.starts > 1:  # The runner's last summary does not show the failures of earlier starts.
        yield from _named("Failed", sorted({*result.failed} - killers))
    yield from _named("Failed on a machine that was stopped", result.failed_elsewhere)
    yield from _named("Did not run on any machine", result.missing)
    stolen = f", {result.stolen:,} of them taken from other machines" if result.stolen else ""
    starts = f", in {result.starts} starts of the runner" if result.starts > 1 else ""
    yield f"This machine ran {counted(result.tests, 'test')}{stolen}{starts}."


def verdict_lines(verdict: shard.QueueVerdict) -> Iterator[str]:
    tests: Counter[int] = Counter()
    seconds: dict[int, float] = defaultdict(float)
    for outcome in (each for outcomes in verdict.outcomes.values() for each in outcomes):
        tests[int(outcome.machine)] += 1
        seconds[int(outcome.machine)] += 0 if isnan(outcome.seconds) else outcome.seconds
    for machine, count in sorted(tests.items()):
        work = format_duration(seconds[machine])
        yield f"Machine {machine} ran {counted(count, 'test')}, which took {work}."
    for test, outcomes in verdict.repeated.items():
        places = ", then ".join(f"{each.status} on machine {each.machine}" for each in outcomes)
        yield f"Ran {len(outcomes)} times: {test} ({places})"
    for test in verdict.failed:
        where = {each.machine for each in verdict.outcomes[test] if each.status == "failed"}
        yield f"Failed: {test} (machine {listed(sorted(where))})"
    yield from (f"Did not run: {test}" for test in verdict.missing)
    if verdict.at_work:
        yield f"Still at work: machine {listed(map(str, verdict.at_work))}."
    yield (
        f"Run {verdict.run} has {counted(len(verdict.outcomes), 'test')}: "
        f"{len(verdict.missing):,} missing, {len(verdict.failed):,} failed, "
        f"{len(verdict.repeated):,} repeated."
    )


def verdict_figures(verdict: shard.QueueVerdict) -> dict[str, object]:
    return {
        "ok": verdict.ok,
        "run": verdict.run,
        "tests": len(verdict.outcomes),
        "missing": [{"test": test} for test in verdict.missing],
        "failed": [{"test": test} for test in verdict.failed],
        "repeated": [{"test": test, "times": len(all)} for test, all in verdict.repeated.items()],
        "at_work": verdict.at_work,
        "outcomes": [
            {
                "test": test,
                "machine": int(each.machine),
                "status": each.status,
                "seconds": None if isnan(each.seconds) else each.seconds,
            }
            for test, outcomes in verdict.outcomes.items()
            for each in outcomes
        ],
    }


def _named(heading: str, tests: Sequence[str]) -> Iterator[str]:
    yield from (f"{heading}: {test}" for test in tests[:SHOWN])
    if len(tests) > SHOWN:
        yield f"... and {len(tests) - SHOWN:,} more. `evenly shard verify` names them."
