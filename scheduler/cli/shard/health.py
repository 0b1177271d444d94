"""`evenly shard health`."""

from pathlib import Path

import click

from scheduler import shard
from scheduler.cli.output import PATH, Outputs, json_option, output_option, report_formats
from scheduler.cli.shard._common import columns_option, suite_option, unit_option


@click.command()
@click.argument("paths", metavar="HISTORY...", nargs=-1, type=PATH, required=True)
@suite_option
@columns_option
@unit_option
@output_option
@json_option
def health(
    paths: tuple[Path, ...],
    suite: str | None,
    columns: dict[str, str],
    unit: str | None,
    outputs: Outputs,
    as_json: bool,
) -> None:
    """Show where the time goes, and the slower and flaky tests."""
    timings = shard.read_timings(paths, columns, unit)
    outputs.check([*paths, *timings.sources], report_formats(shard.HEALTH_REPORT))
    outputs.deliver(shard.report(shard.health(timings, suite=suite)), as_json)
