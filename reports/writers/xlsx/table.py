"""A table with a frozen header and filters, and its charts beside it."""

from dataclasses import replace
from heapq import nlargest

from openpyxl.utils import get_column_letter
from rich.cells import cell_len

from reports import palette
from reports.columns import Column, columns
from reports.report import Section

from .charts import CHART_WIDTH, draw_charts
from .sheet import HEADER, LINE, NOTE, TITLE, Look, Sheet, lines

HEADER_ROW = 3
WIDEST = 80
NARROWEST_SHEET = 90
"""Room for the title and the note."""
FILTER_BUTTON = 3


def write_table(sheet: Sheet, section: Section) -> None:
    assert section.table is not None
    parts = columns(section.table, section.kinds)
    widths = [fitted_width(column) for column in parts]
    beside = [2, CHART_WIDTH] if section.charts else []
    spare = NARROWEST_SHEET - sum(widths + beside)
    sheet.lay_out(widths + beside + [spare] * (spare > 0), HEADER_ROW)
    sheet.paragraph(section.title, TITLE)
    sheet.paragraph(section.note, NOTE)
    write_rows(sheet, parts, section.editable)
    sheet.worksheet.auto_filter.ref = f"A{HEADER_ROW}:{get_column_letter(len(parts))}{sheet.rows}"
    draw_charts(sheet, section, HEADER_ROW, corner=(len(parts) + 2, HEADER_ROW + 1))


def write_rows(sheet: Sheet, parts: list[Column], editable: str | None = None) -> None:
    """The header, and the rows beneath it."""
    fitted = list(zip(parts, sheet.widths, strict=False))
    height = LINE * max(lines(column.name, width - FILTER_BUTTON) for column, width in fitted) + 8
    sheet.row([(column.name, _header(column)) for column in parts], height)
    looks = [_look(column, width, column.name == editable) for column, width in fitted]
    for values in zip(*(column.values for column in parts), strict=True):
        sheet.row(zip(values, looks, strict=True))


def fitted_width(column: Column) -> int:
    """Enough for the longest value, and for the name on two lines beside its filter button."""
    present = [value for value in column.values if value is not None]
    if column.kind.numeric:
        numbers = [value for value in present if not isinstance(value, str)]
        present = [min(numbers, default=""), max(numbers, default="")]
    longest = nlargest(50, replace(column, values=present).texts(), key=len)
    words = [cell_len(word) for word in column.name.split()]
    name = cell_len(column.name)
    heading = name if name <= 12 else max(*words, name // 2 + 2)
    needed = max(heading + FILTER_BUTTON, *map(cell_len, longest), 7)
    return min(needed + 3, WIDEST)


def _header(column: Column) -> Look:
    return replace(HEADER, align="right", indent=2) if column.kind.numeric else HEADER


def _look(column: Column, width: float, editable: bool) -> Look:
    return Look(
        align="right" if column.kind.numeric else "left",
        indent=2 if column.kind.numeric else 1,
        wrap=width >= WIDEST,
        # As text, a name like `007` survives being picked from the list.
        number_format="@" if editable else column.kind.number_format,
        underline=palette.RULE,
    )
