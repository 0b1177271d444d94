"""Reads what a queue's store holds, from any machine: a suite's history, and a run's outcomes."""

from typing import TYPE_CHECKING

from scheduler.errors import InputError, warn
from scheduler.shard.ci import run_id
from scheduler.shard.model.suite_names import check_name, folder_name
from scheduler.shard.queue.branch import side_branch
from scheduler.shard.queue.outcomes import QueueVerdict, verdict_of
from scheduler.shard.queue.past_runs import to_timings
from scheduler.shard.queue.stores.address import Address, open_store
from scheduler.shard.queue.suite_store import SuiteStore

if TYPE_CHECKING:
    from scheduler.shard.timings.observations import Timings


def read_queue(queue: Address, suite: str | None = None, run: str | None = None) -> "Timings":
    """The recent runs of the main branch and of the current branch, or only the one named `run`."""
    store = _open(queue, suite)
    runs = [each for each in store.history if run in (None, each.run)]
    if not runs:
        which = "" if run is None else f" in run {run!r}"
        warn(f"The queue at {store.store.name} has no times of the suite {store.suite!r}{which}.")
    return to_timings(runs, store.store.name, store.suite)


def verify_queue(
    queue: Address, run: str | int | None = None, *, suite: str | None = None
) -> QueueVerdict:
    """What became of each test of a run: by default the CI's current run, or else the latest."""
    store = _open(queue, suite)
    name = run_id() if run is None else str(run).strip()
    name = name or (store.runs[-1].run if store.runs else "")
    if (plan := store.plan_of(name)) is None:
        which = f"run {name!r}" if name else "run"
        raise InputError(
            f"The queue at {store.store.name} has no {which} of the suite {store.suite!r}. Check "
            "--run and --suite. A run is kept for 14 days."
        )
    log = store.log_of(plan)
    log.catch_up()
    return verdict_of(name, log)


def _open(queue: Address, suite: str | None) -> SuiteStore:
    check_name(suite)
    return SuiteStore(open_store(queue), suite or folder_name(), side_branch())
