"""Finds the plan of a queue's run, or makes and publishes it if this machine is the first."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from reports import counted
from scheduler.errors import InputError
from scheduler.shard.ci import Shard, commit_id, is_retried_job
from scheduler.shard.model.options import Model
from scheduler.shard.model.plan_file import SavedPlan
from scheduler.shard.model.suite import Suite
from scheduler.shard.queue.branch import side_branch
from scheduler.shard.queue.past_runs import from_timings, to_timings
from scheduler.shard.queue.plan import QueuePlan, queue_plan
from scheduler.shard.queue.stores.address import Address, open_store
from scheduler.shard.queue.stores.store import StoreError
from scheduler.shard.queue.suite_store import SuiteStore
from scheduler.shard.running.shares import share_of

if TYPE_CHECKING:
    from scheduler.shard.timings.observations import Timings
    from scheduler.shard.timings.read.folders import Paths

Seed: TypeAlias = "Timings | Paths | Callable[[], Timings] | None"
"""The timings that start an empty history. A function is called only if they are needed."""


class Meeting:
    """Finds the run's plan. It reads ahead while the runner lists its tests."""

    def __init__(self, queue: Address, run: str, suite: str, given: SavedPlan | None) -> None:
        self.run, self.given = run, given
        self.outage: StoreError | None = None
        pool = ThreadPoolExecutor(1)
        self._ahead: Future[tuple[SuiteStore, QueuePlan | None]] = pool.submit(
            self._read_ahead, queue, suite
        )
        pool.shutdown(wait=False)

    def __contains__(self, test: object) -> bool:
        """Whether an earlier listing had this id."""
        return test in self._known

    def store_of(self, suite: str) -> SuiteStore:
        likely = self._ahead.result()[0]
        return likely if suite == likely.suite else SuiteStore(likely.store, suite, likely.branch)

    def agree_on_plan(
        self, store: SuiteStore, suite: Suite, where: Shard, seed: Seed, model: Model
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

    def _read_ahead(self, queue: Address, likely_suite: str) -> tuple[SuiteStore, QueuePlan | None]:
        store = SuiteStore(open_store(queue), likely_suite, side_branch())
        try:
            store.store.now()
            plan = store.plan_of(self.run)
            if not (plan or self.given):
                import_module("scheduler.shard.actions.plan")
            if not plan:
                len(store.history)  # Publishing needs it too, and it is read only once.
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


def _make_plan(
    store: SuiteStore, suite: Suite, machines: int, seed: Seed, model: Model
) -> QueuePlan:
    from scheduler.shard.actions.plan import plan
    from scheduler.shard.timings.observations import Timings
    from scheduler.shard.timings.read.sources import read_timings

    timings = to_timings(store.history, store.store.name, store.suite)
    if seed and not store.history:
        seed = seed() if callable(seed) else seed
        timings = (seed if isinstance(seed, Timings) else read_timings(seed)).of_suite(store.suite)
        store.save(from_timings(timings, store.store.now()))
    # Stealing makes up for far more than a longer search would gain.
    options: dict[str, Any] = vars(model) | {"suite": store.suite}
    made = plan(timings, machines, tests=suite, quick=True, **options)
    return queue_plan(made.saved(), suite, made.estimates)
