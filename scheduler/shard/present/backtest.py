"""The report of a backtest: the methods side by side, on runs that they did not plan from."""

from collections.abc import Iterator

import pandas as pd

from reports import (
    PERCENT,
    Bars,
    Lines,
    Report,
    ReportKind,
    Section,
    counted,
    durations,
    format_duration,
)
from scheduler.shard.actions.backtest import Backtest

BACKTEST_REPORT = ReportKind("backtest", ("run", "date", "method", "makespan", "bound", "excess"))


def backtest_report(backtest: Backtest) -> Report:
    methods = backtest.summary()
    runs = len(backtest.scores) // len(methods)
    return Report(
        title=f"Backtest of {counted(runs, 'run')} on {counted(backtest.machines, 'machine')}",
        summary=tuple(_summary(methods)),
        overview=_methods(methods),
        sections=(_runs(backtest.scores),),
        kind=BACKTEST_REPORT,
        data=backtest.scores,
        figures={
            "machines": backtest.machines,
            "runs": runs,
            "methods": methods.to_dict("records"),
        },
    )


def _summary(methods: pd.DataFrame) -> Iterator[str]:
    (_, ours), *others = methods[["method", "makespan"]].itertuples(index=False)
    yield f"Planned from earlier runs, Evenly's splits took {format_duration(ours)} on average."
    for method, theirs in others:
        by = f"{format_duration(abs(theirs - ours))} {'longer' if theirs > ours else 'less'}"
        yield f"{method} took {'as long' if abs(theirs - ours) < 0.001 else by}."


def _methods(methods: pd.DataFrame) -> Section:
    table = pd.DataFrame(
        {
            "Method": methods["method"],
            "Mean makespan": durations(methods["makespan"]),
            "Above the bound": methods["excess"],
            "In its worst run": methods["worst"],
        }
    )
    note = (
        "The makespan is the time until the last machine finishes."
        " The bound is the best that any split could have done, had that run's times been known."
    )
    chart = Bars("Mean time until the last machine finishes", table.iloc[:, :2])
    kinds = {"Above the bound": PERCENT, "In its worst run": PERCENT}
    return Section("The methods side by side", note, table, (chart,), kinds, brief=table)


def _runs(scores: pd.DataFrame) -> Section:
    methods = {str(name): rows.reset_index() for name, rows in scores.groupby("method", sort=False)}
    runs = next(iter(methods.values()))
    times = {name: durations(rows["makespan"]) for name, rows in methods.items()}
    named = {"Run": runs["run"], "Date": pd.to_datetime(runs["date"]).dt.date}
    table = pd.DataFrame(
        {"Order": runs.index + 1, **named, **times, "Lower bound": durations(runs["bound"])}
    ).dropna(axis="columns", how="all")
    chart = Lines("Makespan in each run, oldest first", table[["Order", *times]])
    note = "The makespan that each method would have had in each run."
    return Section("Runs", note, table, (chart,))
