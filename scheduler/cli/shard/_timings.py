"""The options of every command that reads timings."""

import click

from scheduler.cli.output import F


def _columns(ctx: click.Context, option: click.Parameter, text: str | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",")] if text else []
    if not all(field.strip() and header.strip() for field, _, header in pairs):
        raise click.BadParameter(f"{text!r} is not like test=Title,seconds=Elapsed.")
    return {field.strip().lower(): header.strip() for field, _, header in pairs}


_columns_option = click.option(
    "--columns",
    callback=_columns,
    metavar="FIELD=HEADER,...",
    help="A table's headers, where they are unusual: test=Title,seconds=Elapsed.",
)
_unit_option = click.option(
    "--unit",
    metavar="ms|s|min",
    help="The unit of a table's bare numbers.  [default: its header's]",
)


def timings_options(command: F) -> F:
    """Gives the command `columns` and `unit`, as `read_timings` takes them."""
    return _columns_option(_unit_option(command))
