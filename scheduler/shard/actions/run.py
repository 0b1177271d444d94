"""Runs one machine's share: list the tests, make or read a plan, pick the share and run it."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from scheduler.shard.ci import Shard, this_shard
from scheduler.shard.id_list import IdList
from scheduler.shard.model.plan_file import PlanOrPath, SavedPlan, read_plan
from scheduler.shard.model.suite import Suite
from scheduler.shard.model.suite_names import folder_name
from scheduler.shard.running.launch import launch
from scheduler.shard.running.shares import Share, share_of

Planner = Callable[[Suite, int], SavedPlan]


def run(
    command: Sequence[str],
    plan: PlanOrPath | Planner,
    shard: tuple[int, int] | None = None,
    *,
    tests: IdList | None = None,
    runner: str | None = None,
    suite: str | None = None,
    announce: Callable[[Share], None] | None = None,
) -> int:
    """Runs the share of machine I of N, and returns the runner's exit code.

    `plan` is a saved plan, or a function that makes one from the suite and N. `shard` is (I, N), by
    default from the CI's variables. `tests` limits the runner's tests to these ids or files, or
    gives the ids for a command that has a placeholder. The reports are labelled with the name
    `suite`, by default the name in the plan. `announce` is called with the share before the runner
    starts.
    """
    given = read_plan(plan) if isinstance(plan, str | PathLike) else plan
    has_plan = isinstance(given, SavedPlan)
    where = this_shard(has_plan=has_plan) if shard is None else Shard.parse("{}/{}".format(*shard))
    known = {row.test for row in given.rows} if isinstance(given, SavedPlan) else ()
    with launch(command, runner, where, tests, known) as (started, wanted):
        saved = given if isinstance(given, SavedPlan) else given(wanted, where.total)
        paths = [plan] if isinstance(plan, str | PathLike) else []
        name = suite or saved.suite or folder_name(wanted.root or Path(), [*paths, *command])
        share = share_of(saved.for_suite(name), where, wanted)
        if announce:
            announce(share)
        started.suite_name, started.needs_outcomes = name, False
        started.give(share.tests, last=True)
        code = started.wait()
    if started.signal:
        raise SystemExit(code)
    return code
