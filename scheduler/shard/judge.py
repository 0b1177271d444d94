"""What a split comes to under the model. A split gives a machine, from 0, for each test."""

import numpy as np
import pandas as pd

from scheduler.shard.encode import Ints, Workload, quantile_rank
from scheduler.shard.results import Forecast, Outcome
from scheduler.shard.search.machine import Machine, group, timeline, times


def judge(
    workload: Workload, split: Ints, machines: int, order: Ints, futures: Ints | None
) -> Outcome:
    """`order` ranks the tests within a machine. `futures` are rows of likely durations."""
    spans = timeline(machine_of(workload), group(split.data, machines), workload.durations.data)
    worker, start, setup = np.array(spans, dtype=np.int64)
    table = pd.DataFrame(
        {
            "test": pd.array([test.id for test in workload.tests], dtype="str"),
            "file": pd.array([test.file for test in workload.tests], dtype="str"),
            "machine": split + 1,
            "worker": worker + 1,
            "start": start / 1000,
            "setup": setup / 1000,
            "seconds": workload.durations / 1000,
        }
    )
    return Outcome(
        table.take(np.lexsort((order, split))).reset_index(drop=True),
        tuple((machine_times(workload, split, machines) / 1000).tolist()),
        objective(workload, split, machines) / 1000,
        None if futures is None else _forecast(_makespans(workload, split, machines, futures)),
    )


def machine_times(workload: Workload, split: Ints, machines: int) -> Ints:
    """When each machine finishes, at the estimates."""
    return np.ravel(scenario_times(workload, split, machines, workload.durations[np.newaxis]))


def objective(workload: Workload, split: Ints, machines: int) -> int:
    return int(_makespans(workload, split, machines, workload.scenarios)[workload.rank])


def _forecast(makespans: Ints) -> Forecast:
    median, p90 = (int(makespans[quantile_rank(q, len(makespans))]) for q in (0.5, 0.9))
    return Forecast(median / 1000, p90 / 1000)


def _makespans(workload: Workload, split: Ints, machines: int, scenarios: Ints) -> Ints:
    return np.sort(scenario_times(workload, split, machines, scenarios).max(axis=1))


def scenario_times(workload: Workload, split: Ints, machines: int, scenarios: Ints) -> Ints:
    machine, queues = machine_of(workload), group(split.data, machines)
    return np.array([times(machine, queues, durations.data) for durations in scenarios])


def machine_of(workload: Workload) -> Machine:
    return Machine(workload.workers, workload.files.data, workload.units.data, workload.setups.data)
