"""`evenly shard backtest`."""

from pathlib import Path
from typing import Any

import click

from scheduler import shard
from scheduler.cli.output import PATH, check_outputs, deliver, json_option, output_option
from scheduler.cli.progress import progress_bar
from scheduler.cli.shard._model import machines_option, model_options
from scheduler.cli.shard._timings import timings_options


@click.command()
@click.argument("history", nargs=-1, type=PATH, required=True)
@machines_option
@click.option(
    "--last", type=int, default=20, show_default=True, metavar="N", help="How many runs to score."
)
@model_options
@timings_options
@output_option
@json_option
def backtest(
    history: tuple[Path, ...],
    machines: int,
    last: int,
    tests: Path | None,
    columns: dict[str, str],
    unit: str | None,
    outputs: tuple[Path, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Plan from the past and score on the run that came next, for each method.

    With --tests, only those of each run's tests count.
    """
    timings = shard.read_timings(history, columns, unit)
    check_outputs(outputs, [*history, *timings.sources, *filter(None, [tests])])
    with progress_bar("Backtesting") as progress:
        result = shard.backtest(
            timings, machines, last=last, tests=tests, progress=progress, **options
        )
    deliver(shard.report(result), outputs, as_json)
