"""`evenly shard record`."""

from pathlib import Path
from typing import Any

import click

import reports
from scheduler import shard
from scheduler.cli.interrupts import watch_output
from scheduler.cli.output import PATH
from scheduler.cli.shard._common import (
    columns_option,
    queue_option,
    queue_or_files,
    suite_option,
    unit_option,
)
from scheduler.shard.ci import pipeline_id


@click.command()
@click.argument("paths", metavar="[REPORT]...", type=PATH, nargs=-1)
@click.option(
    "--into", type=PATH, required=True, metavar="HISTORY", help="The CSV file to add to or create."
)
@click.option(
    "--run",
    metavar="ID",
    help="Calls with the same id make up one run.  [default: the CI's pipeline id]",
)
@click.option(
    "--commit",
    metavar="ID",
    help="The commit that was tested.  [default: the CI's, or else Git's HEAD]",
)
@click.option(
    "--keep",
    type=click.IntRange(min=1),
    metavar="N",
    help="Keep each test's last N runs.  [default: 30, or all if Evenly did not start the file]",
)
@queue_option
@suite_option
@columns_option
@unit_option
def record(
    paths: tuple[Path, ...], into: Path, run: str | None, queue: str | None, **options: Any
) -> None:
    """Add one CI run's reports to a history, or copy the runs of a queue into it.

    Each test is recorded under the suite that its report names. With --suite, reports with no suite
    name get that name, and the reports of other suites are left out. With --queue, --run copies
    only that run.
    """
    watch_output(into)
    if queue := queue_or_files(queue, paths, "reports"):
        done = shard.record(shard.read_queue(queue, options["suite"], run), into, **options)
    else:
        done = shard.record(paths, into, run=run or pipeline_id(), **options)
    runs = f"{len(done.runs):,} runs" if done.runs[1:] else f"run {reports.visible(done.run)}"
    if done.changed:
        click.echo(f"Recorded {reports.counted(done.changed, 'test')} in {into} as {runs}.")
    else:
        click.echo(f"{into} already has {reports.counted(done.tests, 'test')} of {runs}.")
    if done.trimmed:
        click.echo(f"Dropped {reports.counted(done.trimmed, 'old row')}.")
