"""Runs one machine's share: list the tests, plan or take a plan, select, start."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike

from scheduler.errors import InputError
from scheduler.shard.ci import Shard, this_shard
from scheduler.shard.listing import Listed, narrowed
from scheduler.shard.planfile import SavedPlan, read_plan
from scheduler.shard.runners import open_runner
from scheduler.shard.runners.process import execute
from scheduler.shard.shares import Share, may_be_for, pick
from scheduler.shard.suite import Suite

Planner = Callable[[Suite, int], SavedPlan]


def run(
    command: Sequence[str],
    plan: SavedPlan | str | PathLike[str] | Planner,
    shard: tuple[int, int] | None = None,
    *,
    tests: Listed | None = None,
    runner: str | None = None,
    announce: Callable[[Share], None] | None = None,
) -> int:
    """Runs machine I of N's tests, and gives the runner's exit code.

    `plan` is a saved plan, or a function that makes one from the suite and N. `shard` is (I, N),
    by default from the CI's variables. `tests` narrows what the runner lists to these ids or files.
    `announce` is told the share before the runner starts.
    """
    number, total = this_shard() if shard is None else Shard.parse("{}/{}".format(*shard))
    source = read_plan(plan) if isinstance(plan, str | PathLike) else plan
    with open_runner(command, runner) as adapter:
        suite = adapter.list_tests() if tests is None else narrowed(adapter.list_tests(), tests)
        saved = source if isinstance(source, SavedPlan) else source(suite, total)
        _check_total(saved, total, suite)
        whole = replace(saved, machines=total, everywhere=suite.everywhere, counted=True)
        share = pick(whole, number, suite)
        # With nothing selected, most runners would run everything.
        batches = adapter.select(share.tests) if share.tests else []
        if announce:
            announce(share)
        codes = [execute(batch) for batch in batches]
    return next(filter(None, codes), 0)


def _check_total(plan: SavedPlan, total: int, suite: Suite) -> None:
    if not may_be_for(total, plan, suite):
        hint = "" if plan.counted else " as JSON, which records the number"
        raise InputError(
            f"The plan is for {plan.machines} machines, but this job is one of {total}. "
            f"Plan again with -m {total}{hint}."
        )
