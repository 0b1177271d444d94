"""The policy, on runs that are small enough to work out by hand."""

from dataclasses import replace

import pandas as pd
import pytest

from scheduler import shard
from scheduler.shard.model.plan_file import Row, SavedPlan
from scheduler.shard.queue.plan import queue_plan
from scheduler.shard.queue.simulation import Host, World, one_queue_makespan, stealing_makespan


def case(*shares, setup=0, **model):
    """Each share maps tests to their estimates, which turn out to be right."""
    rows = [Row(t, number, s) for number, each in enumerate(shares, 1) for t, s in each.items()]
    suite = shard.Suite.of(row.test for row in rows)
    plan = queue_plan(SavedPlan(len(shares), tuple(rows), {"setup": setup, **model}), suite)
    tests = {test.id: test for test in suite.tests}
    setups = {test.file: setup for test in suite.tests}
    return plan, World(
        tests, {row.test: row.seconds for row in rows}, setups, [Host()] * len(shares)
    )


def tens(file, count):
    return {f"{file}::{number}": 10 for number in range(count)}


def test_a_fast_machine_relieves_a_slow_one():
    plan, world = case(tens("a", 8), tens("b", 8))

    assert stealing_makespan(plan, replace(world, hosts=[Host(), Host(slowness=3)])) == 120


def test_a_thief_takes_from_the_machine_that_would_end_last():
    plan, world = case({"a": 10}, tens("b", 3), tens("c", 5))

    assert stealing_makespan(plan, world) == 30


@pytest.mark.parametrize(("setup", "makespan"), [(5, 30), (100, 140)])
def test_a_file_is_split_only_where_that_pays_for_the_set_up(setup, makespan):
    plan, world = case(tens("a", 4), {"b": 0.001}, setup=setup)

    assert stealing_makespan(plan, world) == pytest.approx(makespan, abs=0.01)


@pytest.mark.parametrize(("restart", "makespan"), [(1, 62), (100, 120)])
def test_a_runner_is_started_again_only_where_that_pays(restart, makespan):
    plan, world = case(tens("a", 4), tens("b", 4))
    world = replace(world, hosts=[Host(), Host(slowness=3)], live=False, restart=restart)

    ends = stealing_makespan(replace(plan, startup=restart), world)

    assert ends == pytest.approx(makespan, abs=3)


def test_a_long_test_does_not_wait_for_a_machine_that_is_late():
    plan, world = case(tens("a", 5), {"long": 100})

    assert stealing_makespan(plan, replace(world, hosts=[Host(), Host(start=30)])) == 100


def test_a_slow_machine_leaves_the_last_test_to_a_fast_one():
    plan, world = case(tens("a", 13), tens("b", 4))

    assert stealing_makespan(plan, replace(world, hosts=[Host(), Host(slowness=4)])) == 140


def test_a_group_moves_whole():
    plan, world = case({"a": 1}, {**tens("b", 4), **tens("c", 3)}, split="never")

    assert stealing_makespan(plan, world) == 40


def test_the_baseline_hands_out_the_longest_first():
    plan, world = case({"a": 3, "b": 3}, {"c": 2, "d": 2, "e": 2})

    assert one_queue_makespan(plan, world) == 7


def test_new_and_unsteady_work_goes_first_and_small_work_last(tmp_path):
    times = {"small": [1, 1, 1], "long": [9, 9, 9], "unsteady": [2, 5, 12]}
    rows = [(run, test, each[run]) for test, each in times.items() for run in range(3)]
    pd.DataFrame(rows, columns=["run", "test", "seconds"]).to_csv("history.csv", index=False)
    made = shard.plan("history.csv", 1, tests=[*times, "zebra"])

    assert queue_plan(made.saved(), made.suite, made.estimates).tests == [
        "zebra",
        "unsteady",
        "long",
        "small",
    ]
