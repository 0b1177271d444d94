"""`evenly shard verify`."""

import json
from pathlib import Path

import click

from reports import counted, listed, visible
from scheduler import shard
from scheduler.cli.output import PATH, json_option
from scheduler.cli.shard._common import queue_option, queue_or_files, run_option, suite_option
from scheduler.cli.shard._queue_messages import verdict_figures, verdict_lines


@click.command()
@click.argument("plan", type=PATH, required=False)
@click.argument("reports", type=PATH, nargs=-1, metavar="[REPORT]...")
@click.option(
    "--tests",
    metavar="FILE|-",
    help="The tests that exist now, one on each line; - reads stdin.  [default: the plan's]",
)
@queue_option
@run_option
@suite_option
@json_option
def verify(
    plan: Path | None,
    reports: tuple[Path, ...],
    tests: str | None,
    queue: str | None,
    run_id: str | None,
    suite: str | None,
    as_json: bool,
) -> None:
    """Check that every test ran, and on one machine only.

    Each REPORT is a runner's report, or a folder of them. Exits 1 and names each test that did
    not run, or that ran on two machines. A retried job may leave a second report. Only the reports
    of the plan's suite are counted.

    With --queue, no files are needed. It says what ran where, how often, and what failed, and
    exits 1 for a test that did not run. Outside CI, the default run is the latest.
    """
    if queue := queue_or_files(queue, plan, "a plan with its reports"):
        if tests:
            raise click.UsageError("Leave out --tests: the queue has the run's tests.")
        found = shard.verify_queue(queue, run_id, suite=suite)
        ok, figures, lines = found.ok, verdict_figures(found), list(verdict_lines(found))
    elif plan and reports:
        verdict = shard.verify(plan, reports, tests, suite=suite)
        ok, figures, lines = verdict.ok, _figures(verdict), _lines(verdict)
    else:
        raise click.UsageError("Give the reports too, after the plan.")
    click.echo(json.dumps(figures, indent=2) if as_json else "\n".join(map(visible, lines)))
    click.get_current_context().exit(0 if ok else 1)


def _figures(verdict: "shard.Verdict") -> dict[str, object]:
    return {
        "ok": verdict.ok,
        "tests": verdict.tests,
        "reports": verdict.reports,
        "missing": [{"test": row.test, "machine": row.machine} for row in verdict.missing],
        "repeated": [
            {"test": test, "reports": list(map(str, paths))}
            for test, paths in verdict.repeated.items()
        ],
        "retried": list(verdict.retried),
    }


def _lines(verdict: "shard.Verdict") -> list[str]:
    scope = f"{counted(verdict.tests, 'test')} in {counted(verdict.reports, 'report')}"
    if verdict.ok and verdict.retried:
        again = counted(len(verdict.retried), "test")
        return [f"Every test ran on one machine: {scope}. A retried job ran {again} again."]
    if verdict.ok:
        return [f"Every test ran exactly once: {scope}."]
    return [
        *(f"Did not run: {row.test} (machine {row.machine})" for row in verdict.missing),
        *(
            f"Ran more than once: {test} (in {listed(map(str, paths))})"
            for test, paths in verdict.repeated.items()
        ),
        f"Of {scope}: {len(verdict.missing):,} missing, {len(verdict.repeated):,} repeated.",
    ]
