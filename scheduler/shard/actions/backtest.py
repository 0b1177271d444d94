"""Compares the methods of splitting: each plans from earlier runs and is scored on the next."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from anneal.rounds import Progress
from scheduler.errors import InputError, InputWarning
from scheduler.inputs import limits
from scheduler.shard.actions.plan import choose_suite, prepare
from scheduler.shard.id_list import IdList, ids_in
from scheduler.shard.matching import match
from scheduler.shard.model.options import Model
from scheduler.shard.model.plan_file import Row, SavedPlan
from scheduler.shard.queue.plan import queue_plan
from scheduler.shard.queue.simulation import Host, World, one_queue_makespan, stealing_makespan
from scheduler.shard.runners.registry import takes_live_work
from scheduler.shard.solve.baselines import equal_count, lpt
from scheduler.shard.solve.bounds import lower_bound
from scheduler.shard.solve.encode import Workload
from scheduler.shard.solve.judge import machine_times
from scheduler.shard.solve.optimise import optimise
from scheduler.shard.timings.observations import Timings
from scheduler.shard.timings.read.folders import Paths
from scheduler.shard.timings.read.sources import read_timings


@dataclass(frozen=True, eq=False)
class Backtest:
    """`scores` has a row for each run and method, the oldest run first.

    run, date   the run that was scored, which was not used for planning
    method      how the tests were split
    makespan    the seconds that the slowest machine would have taken in that run
    bound       the lower bound for the real times of that run
    excess      makespan / bound - 1
    """

    machines: int
    scores: pd.DataFrame

    def summary(self) -> pd.DataFrame:
        """For each method: the mean `makespan`, the mean `excess` and the `worst` excess."""
        return self.scores.groupby("method", sort=False, as_index=False).agg(
            makespan=("makespan", "mean"), excess=("excess", "mean"), worst=("excess", "max")
        )


def backtest(
    history: Timings | Paths,
    machines: int,
    *,
    last: int = 20,
    tests: IdList | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Backtest:
    """Scores each method on the `last` runs, or on only these `tests`. Options are as in `plan`."""
    if machines < 1 or last < 1:
        raise InputError(f"A backtest needs at least 1 machine and run, not {min(machines, last)}.")
    limits.MACHINES.check(machines)
    timings = history if isinstance(history, Timings) else read_timings(history)
    model = Model(**options)
    name = choose_suite(timings, model.suite)
    model = replace(model, suite=name)
    rows = timings.of_suite(name).observations
    if tests is not None:
        rows = rows[rows["test"].isin(match(rows["test"].unique(), ids_in(tests)))]
    age = Timings(rows).ages["runs"]
    if age.nunique() < 2:
        raise InputError("A backtest needs two runs or more. Give a history with a `run` column.")

    scores = []
    ages = range(min(last, age.max()))[::-1]
    for done, now in enumerate(ages, start=1):
        run, previous, past = rows[age == now], rows[age == now + 1], rows[age > now]
        for score in _scores(Timings(run), Timings(previous), Timings(past), machines, model):
            scores.append((run["run"].max(), run["date"].max(), *score))
        if progress:
            progress(done / len(ages))
    table = pd.DataFrame(scores, columns=["run", "date", "method", "makespan", "bound"])
    excess = (table["makespan"] / table["bound"] - 1).fillna(0)
    return Backtest(machines, table.assign(excess=excess))


def _scores(
    run: Timings, previous: Timings, past: Timings, machines: int, model: Model
) -> Iterator[tuple[str, float, float]]:
    # Tests come and go over a history, so warnings about unknown tests would only be noise.
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        _, suite, _, actual = prepare(run, None, model)
        *_, estimates, estimated = prepare(past, suite, model)
        *_, from_last_run = prepare(previous, suite, model)
    assignments = {
        # The error in the estimates is far larger than what a longer search would gain.
        "Evenly": optimise(estimated, machines, model.seed, quick=True).assignment,
        "LPT on the estimates": lpt(estimated, machines),
        "LPT on the last run": lpt(from_last_run, machines),
        "Equal count": equal_count(actual, machines),
    }
    bound = lower_bound(actual, machines).seconds
    for method, assignment in assignments.items():
        # Where the order can be chosen, it too comes from the past.
        past_order = from_last_run if method == "LPT on the last run" else estimated
        as_run = replace(actual, units=past_order.units)
        yield method, machine_times(as_run, assignment, machines).max() / 1000, bound

    places = (assignments["Evenly"] + 1).tolist()
    rows = map(Row, (test.id for test in suite.tests), places, (estimates.ms / 1000).tolist())
    plan = queue_plan(SavedPlan(machines, tuple(rows), vars(model)), suite, estimates)
    world = _world(actual, machines, takes_live_work(suite.runner), plan.startup)
    yield "Evenly with stealing", stealing_makespan(plan, world), bound
    yield "One longest-first queue", one_queue_makespan(plan, world), bound


def _world(actual: Workload, machines: int, live: bool, restart: float) -> World:
    """The machines are alike and start together, as they do for the other methods."""
    tests = {test.id: test for test in actual.tests}
    seconds = dict(zip(tests, (actual.durations / 1000).tolist(), strict=True))
    files = [test.file for test in actual.tests]
    setups = dict(zip(files, (actual.setups[actual.files] / 1000).tolist(), strict=True))
    return World(tests, seconds, setups, [Host()] * machines, actual.workers, live, restart)
