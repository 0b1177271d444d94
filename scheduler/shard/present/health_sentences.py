"""The sentences at the top of the report of `health`."""

from collections.abc import Iterator

import pandas as pd

from reports import counted, format_duration
from scheduler.shard.actions.health import Health
from scheduler.shard.actions.health.slower import SHORTEST

STEADY = 0.03
"""A smaller change in the suite's time is within the noise of CI machines."""


def summary(health: Health) -> Iterator[str]:
    whole = health.runs[~health.runs["partial"]]
    tests = counted(health.folders["tests"].sum(), "test")
    headline = f"A run of {tests} usually takes {format_duration(health.seconds)} of machine time"
    yield f"{headline}{_trend(health, run_names(whole).iloc[0]) if len(whole) > 1 else ''}."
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
        tests, lost = counted(len(flaky), "flaky test"), format_duration(flaky["lost"].sum())
        yield f"{tests} cost {lost} over these runs, in failed attempts alone."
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


def limits(health: Health) -> Iterator[str]:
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


def run_names(rows: pd.DataFrame) -> "pd.Series[str]":
    """A run with no name is known by its day."""
    return rows["run"].mask(rows["run"] == "", rows["date"].dt.strftime("%Y-%m-%d")).fillna("")
