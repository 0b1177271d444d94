"""`evenly shard backtest`."""

import click

from scheduler import shard
from scheduler.cli.output import PATH, Outputs, json_option, output_option, report_formats
from scheduler.cli.progress import progress_bar
from scheduler.cli.shard._planning import Inputs, machines_option, planning_options


@click.command()
@click.argument("timings", metavar="[HISTORY]...", nargs=-1, type=PATH)
@machines_option
@click.option(
    "--last", type=int, default=20, show_default=True, metavar="N", help="How many runs to score."
)
@planning_options
@output_option
@json_option
def backtest(inputs: Inputs, machines: int, last: int, outputs: Outputs, as_json: bool) -> None:
    """Compare the methods: plan from earlier runs, and score on the next run.

    The history is in files, or in a --queue. Two of the methods replay a live queue, so you can see
    what one would gain. With --tests, only the listed tests are counted in each run.
    """
    timings = inputs.read_timings(outputs, report_formats(shard.BACKTEST_REPORT))
    keywords = inputs.keywords(outputs)
    with progress_bar("Backtesting") as progress:
        result = shard.backtest(timings, machines, last=last, progress=progress, **keywords)
    outputs.deliver(shard.report(result), as_json)
