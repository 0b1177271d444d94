"""The short view on a terminal."""

from rich.console import Console

from reports.escapes import visible
from reports.report import Report


def show(report: Report) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for line in (report.title, *report.summary):
        console.print(visible(line))
    for section in report.sections:
        if section.brief:
            console.print(section.table.head(section.brief).to_string(index=False))
