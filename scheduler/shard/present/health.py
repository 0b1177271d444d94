"""The report of `health`: what the suite costs, how that has changed, and what to look at."""

import json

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
)
from scheduler.shard.actions.health import Health
from scheduler.shard.model.suite_names import TOP_SUITE
from scheduler.shard.present.health_sentences import limits, run_names, summary

HEALTH_REPORT = ReportKind(
    "report of health", ("finding", "subject", "run", "date", "commit", "before", "seconds")
)
BRIEF_ROWS = 10


def health_report(health: Health) -> Report:
    suite = "the tests" if health.suite == TOP_SUITE else health.suite
    sections = [make(health) for make in (_runs, _slower, _flaky, _together, _new, _folders)]
    return Report(
        title=f"Health of {suite} over {counted(len(health.runs), 'run')}",
        summary=(*summary(health), *limits(health)),
        overview=_top_folders(health),
        sections=tuple(part for part in sections if part.table is not None and len(part.table)),
        kind=HEALTH_REPORT,
        data=_findings(health),
        figures=_figures(health),
    )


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
            "Last in run": run_names(flaky),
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
        "The time of each run, on all machines together. A partial run lacks many of the tests"
        " of the runs around it, and is left out of the trend."
    )
    return Section("Runs", note, table, (chart,))


def _when(rows: pd.DataFrame, heading: str) -> dict[str, pd.Series]:
    known = {"Date": rows["date"].dt.date, "Commit": rows["commit"].mask(rows["commit"] == "")}
    return {heading: run_names(rows)} | {
        key: one for key, one in known.items() if one.notna().any()
    }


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
