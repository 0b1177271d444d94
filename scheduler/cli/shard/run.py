"""`evenly shard run`."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

import reports
from scheduler import shard
from scheduler.cli.duration import Duration
from scheduler.cli.groups import print_message
from scheduler.cli.output import PATH, Outputs, outputs_option
from scheduler.cli.shard._common import (
    PLAN_FORMATS,
    RunnerCommand,
    run_option,
    unknown_tests,
    was_typed,
)
from scheduler.cli.shard._planning import Inputs, planning_options
from scheduler.cli.shard._queue_messages import planned_line, result_lines
from scheduler.errors import InputError
from scheduler.shard.ci import Shard, in_ci, job_mark

ALSO_WITH_A_PLAN = {"runner", "suite"}


@click.command(cls=RunnerCommand)
@click.argument("timings", type=PATH, nargs=-1)
@click.option("--plan", type=PATH, metavar="FILE", help="Follow this plan. Do not make one.")
@click.option(
    "--shard",
    "place",
    metavar="I/N",
    help="This is machine I of N, from 1.  [default: from the CI's variables]",
)
@outputs_option(
    "Write the plan that is followed, as .json or .csv, for `verify`. May be repeated.", "PLAN"
)
@run_option
@click.option(
    "--lease",
    type=Duration(),
    default="30s",
    show_default=True,
    help="With a queue: a machine's work is taken over when it has been silent for this long.",
)
@click.option(
    "--only-failed",
    is_flag=True,
    help="With a queue: a retried job runs only those of its tests that did not pass.",
)
@planning_options
def run(
    inputs: Inputs,
    plan: Path | None,
    place: str | None,
    outputs: Outputs,
    run_id: str | None,
    lease: float,
    only_failed: bool,
) -> None:
    """Run this machine's share of the tests.

    Asks the runner which tests exist, plans from TIMINGS or follows --plan, and starts the runner
    on its share. With no timings and no plan, the tests are split by count. With --tests, only the
    listed tests are shared out. Exits with the runner's exit code.

    With --queue, the machines share one plan and the history, and a machine that runs out of work
    takes some from the others. Without it, a history that Git does not track is refused in CI:
    plan once, and give each machine --plan.

    \b
        evenly shard run --queue "$EVENLY_QUEUE" --shard 2/6 -- pytest
        evenly shard run --plan plan.json --shard 2/6 -- npx playwright test
    """
    queue = (inputs.queue or "").strip()
    if plan:
        _refuse_unused({"timings", "columns", "unit", *inputs.model} - ALSO_WITH_A_PLAN)
        if not queue and (mark := job_mark(plan)) and mark.exists():
            raise InputError(f"{plan} was made in this job, from {os.fsdecode(mark.read_bytes())}")
    outputs.check([*inputs.paths, *filter(None, [plan, inputs.tests])], PLAN_FORMATS)

    def make_plan(suite: shard.Suite, machines: int) -> shard.SavedPlan:
        timings = inputs.read_files(outputs, PLAN_FORMATS)
        if machines > 1 and in_ci():
            shard.refuse_changing_history(inputs.paths, timings)
        made = shard.plan(timings, machines, **inputs.keywords(outputs, suite))
        if untimed := int((~made.estimates.known).sum()):
            print_message(
                f"No timings for {untimed:,} of {reports.counted(len(suite.tests), 'test')}."
            )
        return made.saved()

    def announce(share: shard.Share) -> None:
        reports.write_files({path: share.plan.render(path.suffix) for path in outputs.paths})
        if share.unknown:
            print_message(unknown_tests(share.unknown))
        print_message(planned_line(share) if queue else _headline(share))

    where = None if place is None else Shard.parse(place)
    options: dict[str, Any] = {"tests": inputs.tests, "announce": announce}
    if queue:
        seed = partial(inputs.read_files, outputs, PLAN_FORMATS) if inputs.paths else None
        options.update(inputs.model, run=run_id, lease=lease, only_failed=only_failed)
        result = shard.run_queue(inputs.command, queue, where, plan=plan, timings=seed, **options)
        print_message("\n".join(result_lines(result)))
        code = result.code
    else:
        if any(map(was_typed, ["queue", "run_id", "lease", "only_failed"])):
            print_message("No queue is named, so this machine runs a fixed share.")
        options |= {name: inputs.model[name] for name in ALSO_WITH_A_PLAN}
        code = shard.run(inputs.command, plan or make_plan, where, **options)
    click.get_current_context().exit(code)


def _refuse_unused(names: set[str]) -> None:
    context = click.get_current_context()
    for parameter in context.command.params:
        if parameter.name in names and was_typed(parameter.name):
            raise click.UsageError(
                f"Leave out {parameter.get_error_hint(context)}: the plan is already made."
            )


def _headline(share: shard.Share) -> str:
    plan = share.plan
    work = f"{len(share.tests):,} of {reports.counted(len(plan.rows), 'test')}"
    return f"Machine {share.machine} of {plan.machines} runs {work}. Plan {plan.fingerprint}."
