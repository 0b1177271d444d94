from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler.shard.solve.forecast import Forecast, Scenarios
from scheduler.shard.solve.judge import judge, machine_times, objective
from tests.scheduler.shard.solve.reference import cases, workload_of


@given(cases(most_tests=20, most_machines=4), st.randoms())
def test_any_split_is_timed_as_the_reference_times_it(case, random):
    split = np.array([random.randrange(case.machines) for _ in case.tests])
    workload = case.workload()
    assert machine_times(workload, split, case.machines).tolist() == case.times(split, case.ms)
    assert objective(workload, split, case.machines) == case.objective(split)


def test_the_timeline_shows_workers_who_each_pay_the_set_up():
    workload = workload_of({"a::1": 2, "a::2": 6, "b::1": 1, "b::2": 1}, workers=2, setup=3)
    outcome = judge(workload, np.array([0, 0, 0, 1]), 3, np.arange(4), None)
    assert outcome.timeline.drop(columns="file").to_numpy().tolist() == [
        ["a::1", 1, 1, 0, 3, 2],
        ["a::2", 1, 2, 0, 3, 6],
        ["b::1", 1, 1, 5, 3, 1],
        ["b::2", 2, 1, 0, 3, 1],
    ]
    assert outcome.times == (9, 4, 0)


def test_the_forecast_is_of_the_slowest_machine_in_each_scenario():
    scenarios = np.array([[1000 * second, 2500] for second in range(1, 11)])
    outcome = judge(workload_of([1, 1]), np.array([0, 1]), 2, np.arange(2), Scenarios(scenarios))
    assert outcome.forecast == Forecast(median=5, p90=9)


def test_the_forecast_waits_for_the_slowest_of_machines_that_differ():
    scenarios = Scenarios(np.array([[90_000] * 4]), spread=0.15, startup=10_000)
    forecast = judge(workload_of([90] * 4), np.arange(4), 4, np.arange(4), scenarios).forecast
    exact = [100 * np.exp(NormalDist(0, 0.15).inv_cdf(q ** (1 / 4))) for q in (0.5, 0.9)]
    assert [forecast.median, forecast.p90] == pytest.approx(exact, rel=0.015)


@given(cases(most_tests=20, most_machines=4), st.randoms())
def test_judging_changes_neither_the_workload_nor_the_assignment(case, random):
    workload, order = case.workload(), np.arange(len(case.tests))
    assignment = np.array([random.randrange(case.machines) for _ in case.tests])
    for value in (assignment, order, *vars(workload).values()):
        if isinstance(value, np.ndarray):
            value.flags.writeable = False

    first, second = (judge(workload, assignment, case.machines, order, None) for _ in range(2))

    assert first.timeline.equals(second.timeline)
