"""Where results go: the terminal, JSON for scripts, and the files named with `-o`."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import click

import reports
from scheduler.cli.groups import tell
from scheduler.errors import InputError, Place

PATH = click.Path(readable=False, path_type=Path)  # The readers say what is wrong with a file.

F = TypeVar("F", bound=Callable[..., object])


def outputs_option(help: str, metavar: str = "FILE") -> Callable[[F], F]:
    return click.option(
        "-o", "--output", "outputs", type=PATH, multiple=True, metavar=metavar, help=help
    )


output_option = outputs_option(
    "Write the result to this file too; its extension picks the format. May be repeated."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")


def check_outputs(
    outputs: Iterable[Path], inputs: Iterable[Path], suffixes: Collection[str] | None = None
) -> None:
    """Refuses an output that could not be written, before any work is spent on it."""
    suffixes = suffixes or reports.FORMATS
    sources = [source for source in inputs if source.exists()]
    for path in outputs:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"End this name with one of {', '.join(suffixes)}.", Place(path))
        reports.check_writable(path)
        if path.exists() and any(map(path.samefile, sources)):
            message = "This command reads that file, so it will not replace it. Use another name."
            raise InputError(message, Place(path))


def deliver(
    report: reports.Report,
    outputs: Sequence[Path],
    as_json: bool,
    others: Mapping[Path, bytes] | None = None,
) -> None:
    """Writes the outputs and prints the report. `others` are files that are not reports."""
    others = others or {}
    rendered = {path: reports.render(report, path.suffix) for path in outputs if path not in others}
    reports.write_files({**others, **rendered})
    if as_json:
        click.echo(json.dumps(report.figures, indent=2, allow_nan=False))
    else:
        reports.show(report)
    for path in dict.fromkeys([*outputs, *others]):
        tell(f"Wrote {path}")
