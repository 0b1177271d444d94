"""The report of a plan, compared with LPT, an equal-count split and the lower bound."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from reports import PERCENT, Bars, Lines, Report, ReportKind, Section, counted, durations
from scheduler.shard.actions.plan import Plan
from scheduler.shard.present.sentences import objective_name, summary
from scheduler.shard.present.timeline import timeline

SHOWN_TESTS = 10

PLAN_REPORT = ReportKind("test plan")


def plan_report(plan: Plan) -> Report:
    tests = _tests(plan)
    unsteady = tests[tests["Varies by"] > pd.Timedelta(0)].nlargest(SHOWN_TESTS, "Varies by")
    sections = (
        timeline(plan),
        _machines(plan),
        _longest(tests),
        _least_steady(unsteady),
        _search(plan),
        _assignment(tests),
    )
    workers = plan.model.workers or 1
    each = f" of {workers} workers" if workers > 1 else ""
    return Report(
        title=f"{counted(len(tests), 'test')} on {counted(plan.machines, 'machine')}{each}",
        summary=tuple(summary(plan, list(unsteady["Test"]))),
        overview=_methods(plan),
        sections=tuple(filter(None, sections)),
        kind=PLAN_REPORT,
        data=plan.saved().to_table(),
        figures=_figures(plan) | {"least_steady": list(unsteady["Test"])},
    )


def _methods(plan: Plan) -> Section:
    splits = np.array([plan.objective, plan.lpt.objective, plan.equal_count.objective])
    seconds = np.append(splits, plan.bound.seconds)
    table = pd.DataFrame(
        {
            "Method": ["Evenly", "Longest first (LPT)", "Equal count", "Lower bound"],
            "Makespan": durations(seconds),
            "Above the bound": [*(splits / (plan.bound.seconds or np.nan) - 1), np.nan],
            "Minutes Evenly saves": [np.nan, *(splits[1:] - plan.objective) / 60, np.nan],
        }
    )
    note = (
        f"The makespan is the time until the last machine finishes, {objective_name(plan.model)}."
        " It leaves out the runner's start-up. At those times, no split can beat the lower bound."
        " Minutes saved are for each run."
    )
    chart = Bars("Time until the last machine finishes", table[["Method", "Makespan"]])
    kinds = {"Above the bound": PERCENT}
    return Section("Beside other splits", note, table, (chart,), kinds, brief=table.iloc[:, :3])


def _machines(plan: Plan) -> Section:
    numbers = pd.RangeIndex(1, plan.machines + 1)
    shares = plan.timeline.groupby("machine")
    table = pd.DataFrame(
        {
            "Machine": numbers,
            "Tests": shares.size().reindex(numbers, fill_value=0),
            "Files": shares["file"].nunique().reindex(numbers, fill_value=0),
            "Time": durations(plan.times),
            "With LPT": durations(plan.lpt.times),
            "With equal count": durations(plan.equal_count.times),
        }
    )
    chart = Bars("Time on each machine", table.drop(columns=["Tests", "Files"]))
    note = "When each machine finishes, at the estimated times."
    return Section("Machines", note, table, (chart,), brief=table, brief_rows=16)


def _tests(plan: Plan) -> pd.DataFrame:
    """Every test, in the order to run."""
    rows, estimates = plan.timeline, plan.estimates
    order = pd.Index([test.id for test in plan.suite.tests]).get_indexer(pd.Index(rows["test"]))
    return pd.DataFrame(
        {
            "Test": rows["test"],
            "Machine": rows["machine"],
            "Estimate": durations(rows["seconds"]),
            "Varies by": durations(estimates.unsteadiness[order] / 1000),
            "Basis": np.where(estimates.known[order], "timed", "guessed"),
        }
    )


def _longest(tests: pd.DataFrame) -> Section:
    table = tests.nlargest(SHOWN_TESTS, "Estimate")[["Test", "Machine", "Estimate"]]
    shares = table["Estimate"].dt.total_seconds() / tests["Estimate"].dt.total_seconds().sum()
    table = table.assign(**{"Share of all": shares})
    note = "The tests most worth making faster, or splitting."
    return Section("Longest tests", note, table, kinds={"Share of all": PERCENT})


def _least_steady(unsteady: pd.DataFrame) -> Section | None:
    note = "The tests whose times vary most. Each past run lay about this far from the estimate."
    table = unsteady[["Test", "Machine", "Estimate", "Varies by"]]
    return None if table.empty else Section("Least steady tests", note, table)


def _assignment(tests: pd.DataFrame) -> Section:
    table = tests[["Test", "Machine", "Estimate"]]
    if (tests["Basis"] != "timed").any():
        table = table.assign(Basis=tests["Basis"])
    return Section("Assignment", "Every test and its machine, in the order to run.", table)


def _search(plan: Plan) -> Section:
    trace = plan.search.trace
    if not trace:
        return Section("Search", "None was needed: the first split could not be bettered.")
    losses = pd.DataFrame(
        {
            "Steps": [sample.step for sample in trace],
            "Best so far": durations([sample.best for sample in trace]),
            "LPT": durations([plan.lpt.objective] * len(trace)),
            "Lower bound": durations([plan.bound.seconds] * len(trace)),
        }
    )
    chart = Lines("Makespan during the search", losses, from_zero=False)
    note = f"Simulated annealing tried {counted(plan.search.steps, 'move')}."
    return Section("Search", note, charts=(chart,))


def _figures(plan: Plan) -> dict[str, object]:
    return {
        "tests": len(plan.timeline),
        "unknown": int((~plan.estimates.known).sum()),
        "machines": plan.machines,
        "times": plan.times,
        "makespan": plan.objective,
        "startup": plan.estimates.startup / 1000,
        "wall_clock": plan.wall_clock,
        "lpt": plan.lpt.objective,
        "equal_count": plan.equal_count.objective,
        "bound": plan.bound.seconds,
        "bound_cause": plan.bound.cause.value,
        "bound_name": plan.bound.name,
        "optimal": plan.optimal,
        "forecast": plan.forecast and asdict(plan.forecast),
        "model": asdict(plan.model),
    }
