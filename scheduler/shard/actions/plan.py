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
from scheduler.shard.model.options import REORDERABLE, Model
from scheduler.shard.model.plan_file import Row, SavedPlan
from scheduler.shard.model.suite import Suite
from scheduler.shard.model.suite_names import TOP_SUITE, folder_name, only_name, suite_phrase
from scheduler.shard.solve.baselines import equal_count
from scheduler.shard.solve.bounds import Bound, lower_bound
from scheduler.shard.solve.encode import Ints, Workload, encode
from scheduler.shard.solve.forecast import Scenarios
from scheduler.shard.solve.judge import Outcome, judge, machine_times, scenario_times
from scheduler.shard.solve.optimise import optimise
from scheduler.shard.solve.order import UNKNOWN, least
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

    wall_clock: float
    """The runner's start-up plus the makespan. With `risk`, that quantile of the forecast."""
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
        """Whether the plan reaches the bound for the estimates. One above it may be optimal too."""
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

    scenarios, order = next_runs(estimates, machines, model.seed), _order(suite, workload)
    outcome = partial(judge, workload, machines=machines, order=order, scenarios=scenarios)
    assignment = _using_last_machine(found.assignment, machines)
    return Plan(
        **vars(outcome(assignment)),
        wall_clock=wall_clock(workload, assignment, machines, estimates, model),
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
        suite = replace(suite, reorderable=model.runner in REORDERABLE and (model.workers or 1) > 1)
    if tests is None and not suite.tests:
        raise InputError(
            "There are no tests to plan. Give a file of timings, list the tests with --tests, "
            "or give the runner's command after `--`."
        )
    estimates = estimate(timings, suite)
    if model.risk and estimates.runs < 2:
        warn("--risk needs timings from several runs. The plan ignores it.")
        model = replace(model, risk=None)
    scenarios = estimates.scenarios(_count(estimates), model.seed) if model.risk else None
    measured = {**dict.fromkeys(estimates.without_setup, 0), **estimates.setup}
    setups = [measured.get(test.file, UNKNOWN) for test in suite.tests]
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


def wall_clock(
    workload: Workload, assignment: Ints, machines: int, estimates: Estimates, model: Model
) -> float:
    """The seconds from the start of the runners until the last one ends."""
    if model.risk and (scenarios := next_runs(estimates, machines, model.seed)):
        times = scenario_times(workload, assignment, machines, scenarios.durations)
        return scenarios.wall_clock(times, model.risk)
    return (estimates.startup + int(machine_times(workload, assignment, machines).max())) / 1000


def next_runs(estimates: Estimates, machines: int, seed: int) -> Scenarios | None:
    """New scenarios for a forecast. Those that `risk` was fitted to would be too optimistic."""
    if estimates.runs < 2:
        return None
    spread = estimates.spread(machines)
    durations = estimates.scenarios(_count(estimates), seed + 1, explained=spread**2 / machines)
    return Scenarios(durations, spread, estimates.startup, seed)


def _count(estimates: Estimates) -> int:
    """A large suite gets fewer scenarios: each costs more, and its machines' times vary less."""
    return min(200, max(20, 500_000 // len(estimates.ms)))


def _using_last_machine(assignment: Ints, machines: int) -> Ints:
    """Gives tests to the last machine, because a CSV plan has no other record of their number."""
    if len(assignment) == len(np.unique(assignment)):
        return assignment  # Each test is alone, so `pick` can tell that the rest are idle.
    return np.where(assignment == assignment.max(), machines - 1, assignment)


def _order(suite: Suite, workload: Workload) -> Ints:
    """Each test's place in the rows. The search never sees the listing's order, which may vary."""
    ids = suite.run_order() if workload.turns is None else suite.listed
    place_of = {id: place for place, id in enumerate(ids)}
    places = np.array([place_of[test.id] for test in suite.tests], dtype=np.int64)
    if workload.turns is None:
        return places
    first_of_unit = least(workload.units, places)
    return np.argsort(np.lexsort((places, first_of_unit, workload.turns)))
