"""Works out the times of any assignment under the model. It changes none of its arguments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scheduler.shard.solve.encode import Ints, Workload
from scheduler.shard.solve.forecast import Forecast, Scenarios
from scheduler.shard.solve.search.machine import Machine, finish_times, group, timeline


@dataclass(frozen=True, eq=False)
class Outcome:
    """The times of one assignment, in seconds. Machines and workers count from 1."""

    timeline: pd.DataFrame
    """A row for each test, by machine and in the order to run.

    Columns: test, file, machine, worker, start, setup, seconds. From `start`, the worker spends
    `setup` and then `seconds`. `setup` is 0 except for a file's first test on that worker.
    """
    times: tuple[float, ...]
    """When each machine finishes, including machines with no tests."""
    objective: float
    """What the search minimises: the makespan, or with `risk` that quantile of it."""
    forecast: Forecast | None
    """None unless the timings hold several runs."""

    @property
    def makespan(self) -> float:
        return max(self.times)


def judge(
    workload: Workload, assignment: Ints, machines: int, order: Ints, scenarios: Scenarios | None
) -> Outcome:
    """`order` sorts the tests within a machine. The forecast is made from `scenarios`."""
    worker, start, setup = _timeline(workload, assignment, machines)
    table = pd.DataFrame(
        {
            "test": pd.array([test.id for test in workload.tests], dtype="str"),
            "file": pd.array([test.file for test in workload.tests], dtype="str"),
            "machine": assignment + 1,
            "worker": worker + 1,
            "start": start / 1000,
            "setup": setup / 1000,
            "seconds": workload.durations / 1000,
        }
    )
    forecast = None
    if scenarios:
        times = scenario_times(workload, assignment, machines, scenarios.durations)
        forecast = scenarios.forecast(times)
    return Outcome(
        table.take(np.lexsort((order, assignment))).reset_index(drop=True),
        tuple((machine_times(workload, assignment, machines) / 1000).tolist()),
        objective(workload, assignment, machines) / 1000,
        forecast,
    )


def machine_times(workload: Workload, assignment: Ints, machines: int) -> Ints:
    """When each machine finishes, at the estimated times."""
    return np.ravel(scenario_times(workload, assignment, machines, workload.durations[np.newaxis]))


def objective(workload: Workload, assignment: Ints, machines: int) -> int:
    times = scenario_times(workload, assignment, machines, workload.scenarios)
    return int(np.sort(times.max(axis=1))[workload.rank])


def scenario_times(workload: Workload, assignment: Ints, machines: int, scenarios: Ints) -> Ints:
    """When each machine finishes: a row for each scenario."""
    order = workload.order
    machine, queues = machine_of(workload), group(assignment[order].data, machines)
    return np.array([finish_times(machine, queues, row[order].data) for row in scenarios])


def machine_of(workload: Workload) -> Machine:
    """The machine knows each test by its place in `workload.order`."""
    files, units = workload.files[workload.order], workload.units[workload.order]
    return Machine(workload.workers, files.data, units.data, workload.setups.data)


def _timeline(workload: Workload, assignment: Ints, machines: int) -> Ints:
    order = workload.order
    queues = group(assignment[order].data, machines)
    rows = timeline(machine_of(workload), queues, workload.durations[order].data)
    return np.array(rows, np.int64)[:, np.argsort(order)]
