"""`evenly shard size`."""

from typing import Any

import click

from scheduler import shard
from scheduler.cli.duration import Duration
from scheduler.cli.output import PATH, Outputs, json_option, output_option, report_formats
from scheduler.cli.progress import progress_bar
from scheduler.cli.shard._common import RunnerCommand
from scheduler.cli.shard._planning import Inputs, planning_options


@click.command(cls=RunnerCommand)
@click.argument("timings", nargs=-1, type=PATH)
@click.option("--target", type=Duration(), help="The longest wait to accept, start-up included.")
@click.option(
    "--startup", type=Duration(), default="0s", help="A machine's time before the runner starts."
)
@click.option("--price", type=float, metavar="P", help="The price of one machine for one minute.")
@planning_options
@output_option
@json_option
def size(inputs: Inputs, outputs: Outputs, as_json: bool, **options: Any) -> None:
    """Show the wait and the cost for each number of machines.

    Exits 1 if no number of machines meets --target.
    """
    timings = inputs.read_timings(outputs, report_formats(shard.SIZE_REPORT))
    options |= inputs.keywords(outputs)
    with progress_bar("Sizing") as progress:
        result = shard.size(timings, progress=progress, **options)
    outputs.deliver(shard.report(result), as_json)
    if result.target is not None and result.fewest is None:
        raise SystemExit(1)
