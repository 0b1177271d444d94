"""The report of `health`: what the suite costs, how that has changed, and what to look at."""

import json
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
from scheduler.shard.actions.health import Health
from scheduler.shard.actions.health.slower import SHORTEST
from scheduler.shard.model.suite_names import TOP_SUITE

HEALTH_REPORT = ReportKind(
    "report of health", ("finding", "subject", "run", "date", "commit", "before", "seconds")
)
BRIEF_ROWS = 10
STEADY = 0.03
"""A smaller change in the suite's time is within the noise of CI machines."""


def health_report(health: Health) -> Report:
    suite = "the tests" if health.suite == TOP_SUITE else health.suite
    sections = [make(health) for make in (_slower, _flaky, _together, _new, _runs, _folders)]
    return Report(
        title=f"Health of {suite} over {counted(len(health.runs), 'run')}",
        summary=(*_summary(health), *_limits(health)),
        overview=_top_folders(health),
        sections=tuple(part for part in sections if part.table is not None and len(part.table)),
        kind=HEALTH_REPORT,
        data=_findings(health),
        figures=_figures(health),
    )


def _summary(health: Health) -> Iterator[str]:
    whole = health.runs[~health.runs["partial"]]
    tests = counted(health.folders["tests"].sum(), "test")
    headline = f"A run has {tests} and {format_duration(health.seconds)} of testing"
    yield f"{headline}{_trend(health, _names(whole).iloc[0]) if len(whole) > 1 else ''}."
    if (setup := whole["setup"].iloc[-1]) > 0:
        yield f"Set-up and start-up added {format_duration(setup)} to the latest run."
    if len(slower := health.slower):
        yield f"{counted(len(slower), 'test')} got slower, which adds {_added(slower)} to each run."
    elif len(health.runs) >= 2 * SHORTEST:
        yield "No test has clearly got slower than the rest."
    if len(together := health.together):
        tests = counted(len(together), "test")
        yield f"In many files at once, {tests} got slower, by {_added(together)} in all."
        yield "The cause of that may be a slow machine, or a change that they share."
    if len(new := health.new):
        added = format_duration(new["seconds"].sum())
        yield f"Each run spends {added} on {counted(len(new), 'new test')}."
    if len(flaky := health.flaky):
        tests, minutes = counted(len(flaky), "flaky test"), flaky["lost"].sum() / 60
        yield f"{tests} cost {minutes:,.1f} minutes over these runs, in failed attempts alone."
    elif not {"retries", "commit"} <= set(health.unknown) and "status" not in health.unknown:
        yield "No test was seen to be flaky."


def _added(slower: pd.DataFrame) -> str:
    return format_duration((slower["seconds"] - slower["before"]).sum())


def _trend(health: Health, first_run: str) -> str:
    change = health.seconds - health.before
    if abs(change) <= STEADY * health.before:
        return f", about the same as in run {first_run}"
    share = f" {abs(change) / health.before:,.0%}" if health.before else ""
    before = format_duration(health.before)
    return f", {'up' if change > 0 else 'down'}{share} from {before} in run {first_run}"


def _limits(health: Health) -> Iterator[str]:
    """What this history cannot show."""
    unknown = set(health.unknown)
    if "run" in unknown:
        yield "These timings name no runs or dates, so they count as one run."
    if len(health.runs) < 2 * SHORTEST:
        yield f"It takes {2 * SHORTEST} runs to tell a slower test from noise."
    elif "machine" in unknown:
        yield "The history names no machines, so one that stays slow can look like slower tests."
    if {"status", "retries"} <= unknown:
        yield "The history shows no failure or retry: either no test is flaky, or it keeps neither."
    elif "retries" in unknown:
        yield "The history shows no retries. Some reports leave them out."
    if "commit" in unknown and "status" not in unknown:
        yield "The history names no commits, so a flaky failure cannot be told from a real one."


def _top_folders(health: Health) -> Section:
    tops = health.folders.groupby("top")[["tests", "before", "seconds"]].sum()
    tops = tops.sort_values("seconds", ascending=False, kind="stable")
    if len(tops) > BRIEF_ROWS:
        rest = tops.iloc[BRIEF_ROWS - 1 :]
        tops = pd.concat(
            [tops.iloc[: BRIEF_ROWS - 1], rest.sum().to_frame(f"{len(rest):,} others").T]
        )
    table = _folder_table(tops.reset_index(names="folder"), health)
    chart = Bars("Time in each run", table[["Folder", "Time"]])
    note = "The time of the tests in one run, on all machines together."
    return Section("Where the time goes", note, table, (chart,), {"Share": PERCENT}, brief=table)


def _folders(health: Health) -> Section:
    note = "Every folder, without the folders inside it."
    return Section("Folders", note, _folder_table(health.folders, health), kinds={"Share": PERCENT})


def _folder_table(folders: pd.DataFrame, health: Health) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "Folder": folders["folder"],
            "Tests": folders["tests"],
            "Time": durations(folders["seconds"]),
            "Share": folders["seconds"] / (health.seconds or 1),
        }
    )
    return table.assign(
        **{"At first": durations(folders["before"])} if len(health.runs) > 1 else {}
    )


def _slower(health: Health) -> Section:
    table = _slower_table(health.slower)
    note = "Tests whose time went up in a step and stayed up, whatever the speed of the machine."
    return Section("Slower tests", note, table, brief=table.iloc[:, :4], brief_rows=BRIEF_ROWS)


def _together(health: Health) -> Section:
    note = "Tests in many files that got slower at once, by a like factor, on unknown machines."
    return Section("Slower together", note, _slower_table(health.together))


def _slower_table(slower: pd.DataFrame) -> pd.DataFrame:
    times = {"Before": durations(slower["before"]), "After": durations(slower["seconds"])}
    return pd.DataFrame({"Slower test": slower["test"], **times, **_when(slower, "Since run")})


def _flaky(health: Health) -> Section:
    flaky = health.flaky
    table = pd.DataFrame(
        {
            "Flaky test": flaky["test"],
            "Time lost": durations(flaky["lost"]),
            "Flaky runs": flaky["flaky_runs"],
            "Of runs": flaky["runs"],
            "Retries": flaky["retries"],
            "Failures": flaky["failures"],
            **_when(flaky, "Last in run"),
        }
    )
    note = (
        "Tests that passed on a retry, or that both passed and failed on one commit."
        " The time lost is that of the attempts that failed."
    )
    return Section("Flaky tests", note, table, brief=table.iloc[:, :4], brief_rows=BRIEF_ROWS)


def _new(health: Health) -> Section:
    new = health.new
    table = pd.DataFrame(
        {"New test": new["test"], "Time": durations(new["seconds"]), **_when(new, "Since run")}
    )
    note = "Tests that the first runs did not have. A test that was renamed or moved is one too."
    return Section("New tests", note, table, brief=table.iloc[:, :3], brief_rows=BRIEF_ROWS // 2)


def _runs(health: Health) -> Section:
    runs, partial = health.runs, health.runs["partial"]
    table = pd.DataFrame(
        {
            "Order": runs.index + 1,
            **_when(runs, "Run"),
            "Tests": runs["tests"],
            "Failed": None if "status" in health.unknown else runs["failed"],
            "Time": durations(runs["seconds"].mask(partial)),
            "Time if partial": durations(runs["seconds"].where(partial)),
            "Retries": None if "retries" in health.unknown else durations(runs["retry_seconds"]),
            "Set-up": durations(runs["setup"]),
        }
    ).dropna(axis="columns", how="all")
    chart = Lines("Time of the tests in each run, oldest first", table[["Order", "Time"]])
    note = (
        "Times are for all machines together. A partial run lacks many of the tests of the runs"
        " around it, and is left out of the trend."
    )
    return Section("Runs", note, table, (chart,))


def _when(rows: pd.DataFrame, heading: str) -> dict[str, pd.Series]:
    known = {"Date": rows["date"].dt.date, "Commit": rows["commit"].mask(rows["commit"] == "")}
    return {heading: _names(rows)} | {key: one for key, one in known.items() if one.notna().any()}


def _names(rows: pd.DataFrame) -> "pd.Series[str]":
    """A run with no name is known by its day."""
    return rows["run"].mask(rows["run"] == "", rows["date"].dt.strftime("%Y-%m-%d")).fillna("")


def _findings(health: Health) -> pd.DataFrame:
    runs = health.runs
    tests = {
        "slower": health.slower,
        "flaky": health.flaky.rename(columns={"lost": "seconds"}),
        "slower together": health.together,
        "new": health.new,
    }
    parts = [
        runs.assign(finding=runs["partial"].map({True: "partial run", False: "run"})),
        *(rows.assign(finding=name, subject=rows["test"]) for name, rows in tests.items()),
        health.folders.assign(finding="folder", subject=health.folders["folder"]),
    ]
    findings = pd.concat(parts, ignore_index=True)[list(HEALTH_REPORT.columns)]
    return findings.round({"before": 3, "seconds": 3})


def _figures(health: Health) -> dict[str, object]:
    tables = {
        name: json.loads(
            getattr(health, name).to_json(
                orient="records", date_format="iso", date_unit="s", double_precision=3
            )
        )
        for name in ("runs", "slower", "together", "flaky", "new", "folders")
    }
    totals = {"seconds": round(health.seconds, 3), "before": round(health.before, 3)}
    return {"suite": health.suite, **totals, "unknown": list(health.unknown), **tables}
