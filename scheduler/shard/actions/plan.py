"""Makes a plan: read the timings, estimate, encode, search, and judge the result."""

import time
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from anneal import Sample
from anneal.rounds import Progress
from scheduler.errors import InputError, warn
from scheduler.inputs import limits
from scheduler.shard.id_list import IdList, ids_in
from scheduler.shard.model.options import Model
from scheduler.shard.model.plan_file import Row, SavedPlan
from scheduler.shard.model.suite import Suite
from scheduler.shard.model.suite_names import TOP_SUITE, folder_name, only_name, suite_phrase
from scheduler.shard.solve.baselines import equal_count
from scheduler.shard.solve.bounds import Bound, lower_bound
from scheduler.shard.solve.encode import Ints, Workload, encode
from scheduler.shard.solve.judge import Outcome, judge
from scheduler.shard.solve.optimise import optimise
from scheduler.shard.timings.estimates.estimate import Estimates, estimate
from scheduler.shard.timings.observations import Timings
from scheduler.shard.timings.read.folders import Paths
from scheduler.shard.timings.read.sources import read_timings

Source = Timings | Paths | None
Tests = Suite | IdList | None


@dataclass(frozen=True)
class Search:
    steps: int
    seconds: float
    trace: tuple[Sample, ...]
    """The best objective during the search, in seconds. It is empty if no search was needed."""


@dataclass(frozen=True, eq=False)
class Plan(Outcome):
    """The best assignment that was found, with the baselines and the lower bound to compare."""

    lpt: Outcome
    """Longest processing time first, by test or by file, whichever finishes sooner."""
    equal_count: Outcome
    bound: Bound
    search: Search
    model: Model
    """The options, with the values of `runner`, `workers` and `suite` that were used."""
    suite: Suite
    estimates: Estimates

    @property
    def machines(self) -> int:
        return len(self.times)

    @property
    def optimal(self) -> bool:
        """Whether the plan reaches the lower bound. A plan above the bound may be optimal too."""
        return self.objective <= self.bound.seconds

    def saved(self) -> SavedPlan:
        rows = map(Row, *(self.timeline[column].tolist() for column in Row._fields))
        return SavedPlan(self.machines, tuple(rows), asdict(self.model), self.suite.everywhere)


def plan(
    timings: Source,
    machines: int,
    *,
    tests: Tests = None,
    quick: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Plan:
    """Shares the tests among the machines, so that the last machine finishes soonest.

    `timings` is the result of `read_timings`, or paths for it to read. `tests` are the tests that
    exist now, by default those of a typical recent run. A `quick` search takes a tenth of the time.
    The options are the fields of `Model`.
    """
    if machines < 1:
        raise InputError(f"A plan needs at least 1 machine, not {machines}.")
    limits.MACHINES.check(machines)
    model, suite, estimates, workload = prepare(timings, tests, Model(**options))

    started = time.perf_counter()
    found = optimise(workload, machines, model.seed, quick, progress)
    search = Search(found.steps, time.perf_counter() - started, found.trace)

    # The forecast uses new scenarios. Those that `risk` was fitted to would be too optimistic.
    scenarios = _scenarios(estimates, model.seed + 1)
    outcome = partial(judge, workload, machines=machines, order=_order(suite), scenarios=scenarios)
    return Plan(
        **vars(outcome(_using_last_machine(found.assignment, machines))),
        lpt=outcome(found.lpt),
        equal_count=outcome(equal_count(workload, machines)),
        bound=lower_bound(workload, machines),
        search=search,
        model=model,
        suite=suite,
        estimates=estimates,
    )


def prepare(
    timings: Source, tests: Tests, model: Model
) -> tuple[Model, Suite, Estimates, Workload]:
    """Runs the steps before the search. The model is returned with its defaults filled in."""
    if not isinstance(timings, Timings):
        timings = read_timings(timings) if timings else Timings()
    name = choose_suite(timings, model.suite, tests.root if isinstance(tests, Suite) else None)
    timings = timings.of_suite(name)
    if isinstance(tests, Suite):
        suite = tests
    else:
        suite = timings.suite(model.runner, None if tests is None else ids_in(tests))
    if tests is None and not suite.tests:
        raise InputError(
            "There are no tests to plan. Give a file of timings, list the tests with --tests, "
            "or give the runner's command after `--`."
        )
    estimates = estimate(timings, suite)
    scenarios = _scenarios(estimates, model.seed) if model.risk else None
    if model.risk and scenarios is None:
        warn("--risk needs timings from several runs. The plan ignores it.")
        model = replace(model, risk=None)
    setups = [estimates.setup.get(test.file, 0) for test in suite.tests]
    workload = encode(suite, estimates.ms, model, setups, scenarios)
    model = replace(model, runner=suite.runner, workers=workload.workers, suite=name)
    return model, suite, estimates, workload


def choose_suite(timings: Timings, given: str | None, root: Path | None = None) -> str:
    """The name of the suite to plan. `root` is the suite's folder, if a runner listed the tests."""
    names = timings.suite_names
    name = given or folder_name(root or Path())
    if not names or name in names:
        return name
    if name == TOP_SUITE and not given and not root:  # Any suite may be planned from the top.
        return only_name(names, "These timings")
    warn(
        f"The timings of {suite_phrase(names)} are not used, because this is the suite {name!r}. "
        "If that is the wrong name, give --suite NAME."
    )
    return name


def _scenarios(estimates: Estimates, seed: int) -> Ints | None:
    """A large suite gets fewer scenarios: each costs more, and its machines' times vary less."""
    if estimates.runs < 2:
        return None
    return estimates.scenarios(min(200, max(20, 500_000 // len(estimates.ms))), seed)


def _using_last_machine(assignment: Ints, machines: int) -> Ints:
    """Gives tests to the last machine, because a CSV plan has no other record of their number."""
    if len(assignment) == len(np.unique(assignment)):
        return assignment  # Each test is alone, so `pick` can tell that the rest are idle.
    return np.where(assignment == assignment.max(), machines - 1, assignment)


def _order(suite: Suite) -> Ints:
    places = {id: place for place, id in enumerate(suite.run_order())}
    return np.array([places[test.id] for test in suite.tests], dtype=np.int64)
