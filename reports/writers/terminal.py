"""The short view on a terminal."""

import os
from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from reports.columns import columns, rows
from reports.escapes import visible
from reports.report import Report, Section
from reports.wording import more_rows

WIDTH = 80


def show(report: Report) -> None:
    """Prints the summary, and each section that has a brief form, on standard output."""
    # For NO_COLOR, rich would drop the colours but keep the bold type.
    console = Console(color_system=None if os.environ.get("NO_COLOR") else "auto")
    console.width = min(console.width, WIDTH)
    lines = console.render_lines(Group(*_blocks(report)), pad=False)
    segments = (segment for line in lines for segment in _printable(line, console.encoding))
    console.print(Segments(segments), crop=False)


def _blocks(report: Report) -> Iterator[RenderableType]:
    yield Text(visible(report.title), "bold")
    yield from (Text(visible(sentence)) for sentence in report.summary)
    for section in filter(None, (report.overview, *report.sections)):
        yield from _section(section)


def _section(section: Section) -> Iterator[RenderableType]:
    if section.brief is None:
        return
    shown = section.brief.iloc[: section.brief_rows]
    table = Table(box=None, pad_edge=False, header_style="bold cyan")
    parts = columns(shown, section.kinds)
    for column in parts:
        # Folded, never cut short: the end of a long name is often what tells it from the next.
        table.add_column(
            Text(visible(column.name)),
            justify="right" if column.kind.numeric else "left",
            overflow="fold",
        )
    for row in rows(parts):
        table.add_row(*map(Text, row))
    yield Text()
    yield table
    if hidden := len(section.brief) - len(shown):
        yield Text(more_rows(hidden), "dim")


def _printable(line: list[Segment], encoding: str) -> Iterator[Segment]:
    """The line without its padding, and with escapes for what the terminal cannot encode."""
    width = len("".join(segment.text for segment in line).rstrip(" "))
    for text, style, _ in line:
        yield Segment(text[:width].encode(encoding, "backslashreplace").decode(encoding), style)
        width = max(width - len(text), 0)
    yield Segment.line()
