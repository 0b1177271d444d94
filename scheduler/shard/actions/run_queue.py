"""Runs one machine's part of a live queue: list the tests, find or make the plan, and work."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports import counted
from scheduler.errors import InputError, warn
from scheduler.shard.ci import Shard, commit_id, is_retried_job, run_id, this_shard
from scheduler.shard.id_list import IdList, narrowed
from scheduler.shard.model.options import Model
from scheduler.shard.model.plan_file import PlanOrPath, SavedPlan, as_saved_plan
from scheduler.shard.model.suite import Suite
from scheduler.shard.model.suite_names import folder_name
from scheduler.shard.queue.backlog import Backlog
from scheduler.shard.queue.branch import side_branch
from scheduler.shard.queue.driver import Driver, await_vacancy
from scheduler.shard.queue.listing import compare
from scheduler.shard.queue.machine import Machine, Settings
from scheduler.shard.queue.past_runs import from_timings, to_timings
from scheduler.shard.queue.plan import QueuePlan, queue_plan
from scheduler.shard.queue.stores.address import Address, hidden_from_runners, open_store
from scheduler.shard.queue.stores.store import StoreError
from scheduler.shard.queue.suite_store import SuiteStore
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.runner import start_runner
from scheduler.shard.running.shares import Share, share_of

if TYPE_CHECKING:
    from scheduler.shard.timings.observations import Timings
    from scheduler.shard.timings.read.folders import Paths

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
    timings: "Timings | Paths | Callable[[], Timings] | None" = None,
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
    with hidden_from_runners(queue), open_adapter(command, model.runner) as adapter:
        meeting = Meeting(queue, _run_name(run), name or folder_name(Path(), command), saved)
        with start_runner(adapter, where, known=meeting) as runner:
            suite = runner.suite if tests is None else narrowed(runner.suite, tests)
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


class Meeting:
    """Finds the run's plan. It reads ahead while the runner lists its tests."""

    def __init__(self, queue: Address, run: str, suite: str, given: SavedPlan | None) -> None:
        self.run, self.given = run, given
        self.outage: StoreError | None = None
        self._store = open_store(queue)
        self._likely_suite = suite
        pool = ThreadPoolExecutor(1)
        self._ahead: Future[tuple[SuiteStore, QueuePlan | None]] = pool.submit(self._read_ahead)
        pool.shutdown(wait=False)

    def __contains__(self, test: object) -> bool:
        """Whether an earlier listing had this id."""
        return test in self._known

    def store_of(self, suite: str) -> SuiteStore:
        likely = self._ahead.result()[0]
        return likely if suite == likely.suite else SuiteStore(self._store, suite, likely.branch)

    def agree_on_plan(
        self, store: SuiteStore, suite: Suite, where: Shard, seed: Any, model: Model
    ) -> QueuePlan:
        own = queue_plan(share_of(self.given, where, suite).plan, suite) if self.given else None
        try:
            if self.outage:
                raise self.outage
            likely, found = self._ahead.result()
            found = found if store is likely and found else store.plan_of(self.run)
            if found is None:
                made = own or _make_plan(store, suite, where.total, seed, model)
                found = store.publish(self.run, replace(made, commit=self._commit))
        except StoreError as error:
            if own is None or is_retried_job():
                cause = "the tests that it ran before" if own else "the plan"
                raise InputError(f"{error} This machine cannot know {cause}.") from None
            self.outage = error
            return own
        self._check(found, where)
        return found

    def _read_ahead(self) -> tuple[SuiteStore, QueuePlan | None]:
        store = SuiteStore(self._store, self._likely_suite, side_branch())
        try:
            self._store.now()
            plan = store.plan_of(self.run)
            if not (plan or self.given):
                import_module("scheduler.shard.actions.plan")
                len(store.history)
        except StoreError as error:
            self.outage, plan = error, None
        return store, plan

    @cached_property
    def _known(self) -> set[str]:
        store, plan = self._ahead.result()
        if self.given:
            return {row.test for row in self.given.rows}
        if plan or self.outage:
            return set(plan.tests if plan else ())
        return {test for each in store.history[-2:] for test in each.columns["test"]}

    @cached_property
    def _commit(self) -> str:
        return commit_id() or ""

    def _check(self, plan: QueuePlan, where: Shard) -> None:
        advice = "Give this run its own --run ID, or this suite its own --suite NAME."
        if plan.machines != where.total:
            raise InputError(
                f"The run {self.run!r} has {counted(plan.machines, 'machine')}, but this job is "
                f"one of {where.total}. {advice}"
            )
        if plan.commit and self._commit and plan.commit != self._commit:
            raise InputError(
                f"The run {self.run!r} tests commit {plan.commit:.12}, but this job has "
                f"{self._commit:.12}. {advice}"
            )


def _run_name(given: str | int | None) -> str:
    if name := str(given).strip() if given is not None else run_id():
        return name
    raise InputError(
        "No CI variable says which run this is. Give --run ID, with one new ID for all machines."
    )


def _make_plan(
    store: SuiteStore, suite: Suite, machines: int, seed: Any, model: Model
) -> QueuePlan:
    from scheduler.shard.actions.plan import plan
    from scheduler.shard.timings.observations import Timings
    from scheduler.shard.timings.read.sources import read_timings

    timings = to_timings(store.history, store.store.name, store.suite)
    if seed and not store.history:
        seed = seed() if callable(seed) else seed
        timings = (seed if isinstance(seed, Timings) else read_timings(seed)).of_suite(store.suite)
        store.save(from_timings(timings))
    # Stealing makes up for far more than a longer search would gain.
    options: dict[str, Any] = vars(model) | {"suite": store.suite}
    made = plan(timings, machines, tests=suite, quick=True, **options)
    return queue_plan(made.saved(), suite, made.estimates)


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
        tried_again=sorted(backlog.suspects),
        killers=sorted(backlog.killers),
        failed_elsewhere=[plan.tests[test] for test in machine.adopted],
        missing=machine.missing(),
    )
