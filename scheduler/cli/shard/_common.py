"""Options and messages that several shard commands share."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from reports import counted
from scheduler.cli.output import unless
from scheduler.shard.model.plan_file import is_unedited_plan
from scheduler.shard.model.suite_names import check_name

PLAN_FORMATS = dict.fromkeys((".csv", ".json"), unless(is_unedited_plan, "a test plan"))


def checked_by(check: Callable[[Any], None]) -> Callable[[object, object, Any], Any]:
    """Refuses a bad value before a long history is read or a runner is started."""

    def callback(_context: object, _option: object, value: Any) -> Any:
        if value is not None:
            check(value)
        return value

    return callback


suite_option = click.option(
    "--suite",
    callback=checked_by(check_name),
    metavar="NAME",
    help="Names this suite, if other suites have the same test ids, reports folder or history.",
)

queue_option = click.option(
    "--queue",
    envvar="EVENLY_QUEUE",
    metavar="URL|FOLDER",
    help="The live queue: a redis:// or rediss:// URL, or a folder.  [default: $EVENLY_QUEUE]",
)
run_option = click.option(
    "--run",
    "run_id",
    metavar="ID",
    help="Names the run in the queue.  [default: the CI's pipeline id]",
)


def was_typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def queue_to_read(queue: str | None, files: object) -> str | None:
    """If files are named, the queue is read only when --queue asks for it too."""
    named = (queue or "").strip()
    return named if named and (was_typed("queue") or not files) else None


def queue_or_files(queue: str | None, files: object, kind: str) -> str | None:
    """The queue, for a command that reads either it or files."""
    chosen = queue_to_read(queue, files)
    if bool(chosen) == bool(files):
        raise click.UsageError(f"Give either {kind} or --queue.")
    return chosen


def _columns(ctx: click.Context, option: click.Parameter, text: str | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",")] if text else []
    if not all(field.strip() and header.strip() for field, _, header in pairs):
        raise click.BadParameter(f"{text!r} is not like test=Title,seconds=Elapsed.")
    return {field.strip().lower(): header.strip() for field, _, header in pairs}


columns_option = click.option(
    "--columns",
    callback=_columns,
    metavar="FIELD=HEADER,...",
    help="The headers of a table, if they are unusual: test=Title,seconds=Elapsed.",
)
unit_option = click.option(
    "--unit",
    metavar="ms|s|min",
    help="The unit of times in a table that have none.  [default: from the header]",
)


class RunnerCommand(click.Command):
    """Passes the words after `--` to the function, unchanged, as `command`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["command"] = tuple(args[end + 1 :])
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- RUNNER ARGS...]"]


def unknown_tests(count: int) -> str:
    return f"Not in the plan: {counted(count, 'test')}, placed the same way by every machine."
