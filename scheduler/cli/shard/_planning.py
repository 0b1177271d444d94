"""The options of every command that plans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from scheduler import shard
from scheduler.cli.duration import Duration
from scheduler.cli.output import Command, Objection, Outputs
from scheduler.cli.shard._common import (
    checked_by,
    columns_option,
    queue_option,
    queue_to_read,
    suite_option,
    unit_option,
)
from scheduler.inputs import limits
from scheduler.shard.model.placeholders import has_placeholder
from scheduler.shard.model.suite_names import folder_name
from scheduler.shard.runners.registry import RUNNERS

machines_option = click.option(
    "-m",
    "--machines",
    type=int,
    required=True,
    callback=checked_by(limits.MACHINES.check),
    metavar="N",
    help="How many machines.",
)

_OPTIONS = (
    click.option(
        "--tests",
        type=click.Path(readable=False, allow_dash=True, path_type=Path),
        metavar="FILE|-",
        help="The tests that exist now, one on each line.",
    ),
    click.option(
        "--runner",
        type=click.Choice(list(RUNNERS), case_sensitive=False),
        help="The test runner, which decides whether single tests or whole files are placed.",
    ),
    click.option(
        "--workers",
        type=int,
        callback=checked_by(limits.WORKERS.check),
        metavar="K",
        help="How many tests or files a machine runs at once.  [default: the runner's, or 1]",
    ),
    click.option(
        "--setup",
        type=Duration(),
        help="The set-up time of a file, on each worker that runs it.  [default: as reported]",
    ),
    click.option(
        "--split",
        type=click.Choice(["auto", "never"], case_sensitive=False),
        default="auto",
        show_default=True,
        help="Whether a file may be split between machines, if that shortens the run.",
    ),
    click.option(
        "--together",
        multiple=True,
        metavar="PATTERN",
        help="Keep the matching tests on one machine. May be repeated.",
    ),
    click.option(
        "--risk",
        type=float,
        metavar="Q",
        help="Minimise this quantile of the makespan, such as 0.9.",
    ),
    click.option(
        "--seed", type=int, default=0, show_default=True, metavar="N", help="Seeds the search."
    ),
    queue_option,
    suite_option,
    columns_option,
    unit_option,
)


@dataclass(frozen=True)
class Inputs:
    """The timings and the options that a planning command was given."""

    paths: Sequence[Path]
    columns: Mapping[str, str]
    unit: str | None
    tests: Path | None
    queue: str | None
    command: Sequence[str]
    model: Mapping[str, Any]
    """The fields of `Model`."""

    def read_files(self, outputs: Outputs, formats: Mapping[str, Objection]) -> "shard.Timings":
        """Reads the timings, and refuses an output that would replace one of their files."""
        timings = shard.read_timings(self.paths, self.columns, self.unit)
        outputs.check([*self.paths, *timings.sources, *filter(None, [self.tests])], formats)
        return timings

    def read_timings(self, outputs: Outputs, formats: Mapping[str, Objection]) -> "shard.Timings":
        """The timings in the files and in the queue."""
        return with_queue(self.read_files(outputs, formats), self.paths, self.queue, self.suite)

    @property
    def suite(self) -> str | None:
        name: str | None = self.model["suite"]
        return name

    def keywords(self, outputs: Outputs, suite: "shard.Suite | None" = None) -> dict[str, Any]:
        """The keywords of `shard.plan`. The runner lists its tests, unless `suite` has them."""
        from scheduler.shard.id_list import narrowed  # `--help` does not need these.
        from scheduler.shard.queue.stores.address import hidden_from_runners

        if suite is None and self.command and not (self.tests and has_placeholder(self.command)):
            with hidden_from_runners(self.queue or ""):
                suite = shard.list_tests(self.command, self.model["runner"])
            suite = narrowed(suite, self.tests) if self.tests else suite
        name = self.suite
        if name is None and suite and suite.root:
            # Only the command sees all the paths that `folder_name` may need.
            name = folder_name(suite.root, [*self.paths, *outputs.paths, *self.command])
        return {**self.model, "tests": suite or self.tests, "suite": name}


def with_queue(
    timings: "shard.Timings", paths: Sequence[Path], queue: str | None, suite: str | None
) -> "shard.Timings":
    """Adds the queue's history, if it is wanted, to the timings that were read from `paths`."""
    if (queue := queue_to_read(queue, paths)) is None:
        return timings
    import pandas as pd

    stored = shard.read_queue(queue, suite).observations
    return shard.Timings(pd.concat([timings.observations, stored], ignore_index=True))


def planning_options(function: Command) -> Command:
    """Adds the options that planning commands share. The function gets them as `inputs`."""

    @wraps(function)
    def with_inputs(timings: Sequence[Path], command: Sequence[str] = (), **others: Any) -> None:
        model = {field.name: others.pop(field.name) for field in fields(shard.Model)}
        columns, unit, tests, queue = map(others.pop, ("columns", "unit", "tests", "queue"))
        function(inputs=Inputs(timings, columns, unit, tests, queue, command, model), **others)

    decorated: Command = with_inputs
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
