"""Makespan instances with proven optima, against CP-SAT given ten times as long.

The published ones are in `pcmax/instances.jsonl`. Their durations go to `plan` as seconds, with its
default settings. The generated ones are fresh draws from like families, and are held to a linear
program's lower bound. The optimum may lie above that, so their figures err against Evenly.

CP-SAT gets the usual model (a Boolean for each test and machine, with the kth longest test on one
of the first k machines), LPT's split as a hint, every core, and 10 s not counting the time to build
the model. It is stopped when it reaches the optimum, which it is not told. Where it finds nothing,
or the model would have over a million variables, it is credited with LPT's makespan.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from ortools.sat.python import cp_model

from benchmarks.measure import Figure
from benchmarks.pcmax_families import FAMILIES, Family
from benchmarks.pcmax_patterns import floor
from scheduler import shard

CP_SAT_SECONDS = 10
MOST_VARIABLES = 1_000_000
SEED = 2027  # Held out: take another when tuning the search.


class Instance(NamedTuple):
    durations: list[int]
    machines: int
    optimum: int


def run(data: Path | None) -> Iterator[Figure]:
    yield from map(_generated, FAMILIES)
    if data:
        lines = (data / "pcmax" / "instances.jsonl").read_text().splitlines()
        yield from _published([Instance(*map(json.loads(x).get, Instance._fields)) for x in lines])


def _generated(family: Family) -> Figure:
    drawn = list(family(np.random.default_rng(SEED)))
    plans = [_plan(durations, machines) for durations, machines in drawn]
    floors = [floor(*each, round(plan.makespan)) for each, plan in zip(drawn, plans, strict=True)]
    return Figure(
        f"Proven optima of generated instances: {family.__name__}",
        f"{_summary([plan.makespan for plan in plans], floors)}; "
        f"longest search {max(plan.search.seconds for plan in plans):.2f} s",
        f"LPT {_summary([plan.lpt.makespan for plan in plans], floors)}",
    )


def _published(instances: list[Instance]) -> Iterator[Figure]:
    optima = [instance.optimum for instance in instances]
    plans = [_plan(instance.durations, instance.machines) for instance in instances]
    ours, lpt = [plan.makespan for plan in plans], [plan.lpt.makespan for plan in plans]
    gaps, seconds = _gaps(ours, optima), [plan.search.seconds for plan in plans]
    yield Figure(
        "Optima of published instances",
        _summary(ours, optima),
        f"LPT {_summary(lpt, optima)}",
        "58 of 60, 0.01%",
        bool(np.mean(gaps == 0) >= 58 / 60 and gaps.mean() <= 0.0001),
    )
    yield Figure(
        "Their longest search",
        f"{max(seconds):.2f} s; {sum(seconds):.1f} s in all",
        target="1 s",
        met=max(seconds) <= 1,
    )
    theirs = [_cp_sat(instance) for instance in instances]
    lead = np.subtract(theirs, ours)
    yield Figure(
        f"The same, against CP-SAT with {CP_SAT_SECONDS} s each",
        f"better on {np.sum(lead > 0)}, worse on {np.sum(lead < 0)}",
        f"CP-SAT {_summary(theirs, optima)}",
        "ahead",
        bool(gaps.mean() < _gaps(theirs, optima).mean()),
    )


def _gaps(makespans: list[float], optima: list[int]) -> np.ndarray:
    return np.divide(makespans, optima) - 1


def _summary(makespans: list[float], optima: list[int]) -> str:
    gaps = _gaps(makespans, optima)
    return f"{np.sum(gaps == 0)} of {len(gaps)}, mean gap {gaps.mean():.3%}"


def _plan(durations: ArrayLike, machines: int) -> shard.Plan:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "timings.csv")
        pd.Series(np.array(durations), name="seconds").to_csv(path, index_label="test")
        return shard.plan(path, machines)


def _cp_sat(instance: Instance) -> float:
    durations, machines = sorted(instance.durations, reverse=True), instance.machines
    loads, hints = np.zeros(machines, dtype=int), []
    for duration in durations:
        hints.append(loads.argmin())
        loads[hints[-1]] += duration
    lpt = int(loads.max())
    if lpt == instance.optimum or len(durations) * machines > MOST_VARIABLES:
        return lpt

    model = cp_model.CpModel()
    makespan = model.new_int_var(max(durations[0], -(-sum(durations) // machines)), lpt, "")
    columns: list[list[cp_model.IntVar]] = [[] for _ in range(machines)]
    for test, hint in enumerate(hints):
        row = [model.new_bool_var("") for _ in columns[: test + 1]]
        model.add_exactly_one(row)
        for machine, is_there in enumerate(row):
            columns[machine].append(is_there)
            model.add_hint(is_there, bool(machine == hint))
    for machine, column in enumerate(columns):
        model.add(cp_model.LinearExpr.weighted_sum(column, durations[machine:]) <= makespan)
    model.add_hint(makespan, lpt)
    model.minimize(makespan)

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = CP_SAT_SECONDS
    found = solver.solve(model, _StopAt(instance.optimum)) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return solver.objective_value if found else lpt


class _StopAt(cp_model.CpSolverSolutionCallback):
    def __init__(self, optimum: int) -> None:
        super().__init__()
        self.optimum = optimum

    def on_solution_callback(self) -> None:
        if self.objective_value <= self.optimum:
            self.stop_search()
