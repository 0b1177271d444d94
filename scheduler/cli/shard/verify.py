"""`evenly shard verify`."""

import json
from pathlib import Path

import click

from reports import counted, listed, visible
from scheduler import shard
from scheduler.cli.output import PATH, json_option
from scheduler.cli.shard._common import suite_option


@click.command()
@click.argument("plan", type=PATH)
@click.argument("reports", type=PATH, nargs=-1, required=True, metavar="REPORT...")
@click.option(
    "--tests",
    metavar="FILE|-",
    help="The tests that exist now, one on each line; - reads stdin.  [default: the plan's]",
)
@suite_option
@json_option
def verify(
    plan: Path, reports: tuple[Path, ...], tests: str | None, suite: str | None, as_json: bool
) -> None:
    """Check that every test ran, and on one machine only.

    Each REPORT is a runner's report, or a folder of them. Exits 1 and names each test that did
    not run, or that ran on two machines. A retried job may leave a second report. Only the reports
    of the plan's suite are counted.
    """
    verdict = shard.verify(plan, reports, tests, suite=suite)
    if as_json:
        click.echo(json.dumps(_figures(verdict), indent=2))
    else:
        click.echo("\n".join(map(visible, _lines(verdict))))
    click.get_current_context().exit(0 if verdict.ok else 1)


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
