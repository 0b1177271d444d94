"""`evenly shard health`."""

from pathlib import Path

import click

from scheduler import shard
from scheduler.cli.output import PATH, Outputs, json_option, output_option, report_formats
from scheduler.cli.shard._common import columns_option, queue_option, suite_option, unit_option
from scheduler.cli.shard._planning import with_queue


@click.command()
@click.argument("paths", metavar="[HISTORY]...", nargs=-1, type=PATH)
@queue_option
@suite_option
@columns_option
@unit_option
@output_option
@json_option
def health(
    paths: tuple[Path, ...],
    queue: str | None,
    suite: str | None,
    columns: dict[str, str],
    unit: str | None,
    outputs: Outputs,
    as_json: bool,
) -> None:
    """Show where the time goes, and the slower and flaky tests.

    The history is in files, or in a --queue.
    """
    if not paths and not queue:
        raise click.UsageError("Give a history, or --queue.")
    timings = shard.read_timings(paths, columns, unit)
    outputs.check([*paths, *timings.sources], report_formats(shard.HEALTH_REPORT))
    timings = with_queue(timings, paths, queue, suite)
    outputs.deliver(shard.report(shard.health(timings, suite=suite)), as_json)
