"""Runs one machine's part of a live queue: list the tests, find or make the plan, and work."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scheduler.errors import InputError, warn
from scheduler.shard.actions.meeting import Meeting, Seed
from scheduler.shard.ci import Shard, run_id, this_shard
from scheduler.shard.id_list import IdList
from scheduler.shard.model.options import Model
from scheduler.shard.model.plan_file import PlanOrPath, as_saved_plan
from scheduler.shard.model.suite_names import folder_name
from scheduler.shard.queue.backlog import Backlog
from scheduler.shard.queue.driver import Driver, await_vacancy
from scheduler.shard.queue.listing import compare
from scheduler.shard.queue.machine import Machine, Settings
from scheduler.shard.queue.stores.address import Address, hidden_from_runners
from scheduler.shard.queue.stores.store import StoreError
from scheduler.shard.running.launch import launch
from scheduler.shard.running.shares import Share

SHORTEST_LEASE, LONGEST_LEASE = 1, 86_400


@dataclass(frozen=True)
class QueueResult:
    """What one machine did."""

    code: int
    """The exit code for its CI job."""
    tests: int
    stolen: int
    """How many of those tests were planned for other machines."""
    starts: int
    """How often it started the runner."""
    failed: Sequence[str]
    tried_again: Sequence[str]
    """The tests that were running when the runner crashed."""
    killers: Sequence[str]
    """Those of them that crashed it again, and so failed."""
    failed_elsewhere: Sequence[str]
    """The tests that failed on a machine which was stopped before it could say so."""
    missing: Sequence[str]
    """If this was the last machine to finish, the tests that have no outcome."""


def run_queue(
    command: Sequence[str],
    queue: Address,
    shard: tuple[int, int] | None = None,
    *,
    run: str | int | None = None,
    plan: PlanOrPath | None = None,
    timings: Seed = None,
    lease: float = 30,
    only_failed: bool = False,
    tests: IdList | None = None,
    announce: Callable[[Share], None] | None = None,
    **options: Any,
) -> QueueResult:
    """Runs tests as machine I of N, until no work is left that it should take.

    `queue` is a Redis URL or a folder. `shard` is (I, N), and `run` is the same for all N machines.
    Both come from the CI's variables by default. The first machine publishes `plan`, or else plans
    from the queue's history, with the options of `plan`. `timings` start an empty history.
    `announce` is called with this machine's planned share before its first test.
    """
    if not SHORTEST_LEASE <= lease <= LONGEST_LEASE:
        raise InputError(f"A lease lasts from 1 second to a day, not {lease:g} seconds.")
    model, saved = Model(**options), as_saved_plan(plan) if plan else None
    where = this_shard(has_plan=True) if shard is None else Shard.parse("{}/{}".format(*shard))
    name = model.suite or (saved and saved.suite)
    meeting = Meeting(queue, _run_name(run), name or folder_name(Path(), command), saved)
    with (
        hidden_from_runners(queue),
        launch(command, model.runner, where, tests, known=meeting) as (runner, suite),
    ):
        runner.suite_name = name or folder_name(suite.root or Path(), command)
        store = meeting.store_of(runner.suite_name)
        followed = meeting.agree_on_plan(store, suite, where, timings, model)
        log = store.log_of(followed)
        settings = Settings(where.number, lease, only_failed, *compare(followed, suite))
        outage = meeting.outage or _outage_of(lambda: await_vacancy(log, where.number))
        if announce:
            announce(Share(where.number, followed.saved(runner.suite_name), unknown=0))
        backlog = Backlog(followed, runner.workers, runner.live)
        machine = Machine(os.urandom(4).hex(), log.state, backlog, settings)
        driver = Driver(machine, runner, log)
        driver.run(outage)
    if driver.runner.signal:
        raise SystemExit(driver.runner.wait())
    if machine.is_last and (error := _outage_of(lambda: store.archive(meeting.run, log))):
        warn(f"{error} This run's times may be missing from the history.")
    return _result(machine, driver.runner.number)


def _run_name(given: str | int | None) -> str:
    if name := str(given).strip() if given is not None else run_id():
        return name
    raise InputError(
        "No CI variable says which run this is. Give --run ID, with one new ID for all machines."
    )


def _outage_of(step: Callable[[], None]) -> StoreError | None:
    try:
        step()
    except StoreError as error:
        return error
    return None


def _result(machine: Machine, starts: int) -> QueueResult:
    plan, backlog = machine.plan, machine.backlog
    ran = {each.test for each in backlog.outcomes}
    owners = [plan.owners[plan.job_of[plan.positions[t]]] for t in ran if t in plan.positions]
    return QueueResult(
        code=machine.exit_code(),
        tests=len(ran),
        stolen=sum(owner != machine.settings.number for owner in owners),
        starts=starts,
        failed=sorted(backlog.failed),
        tried_again=sorted(backlog.suspects & ran),
        killers=sorted(backlog.killers),
        failed_elsewhere=[plan.tests[test] for test in machine.adopted],
        missing=machine.missing(),
    )
