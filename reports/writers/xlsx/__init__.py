"""The workbook: a summary, then a sheet for each table and calendar."""

from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.writer.excel import ExcelWriter

from reports.charts import Calendar
from reports.escapes import visible
from reports.report import Report, Section
from reports.writers.xlsx.calendar import write_calendar
from reports.writers.xlsx.choices import list_names
from reports.writers.xlsx.sheet import Sheet
from reports.writers.xlsx.summary import write_summary
from reports.writers.xlsx.table import write_table

# The earliest date that a zip file can hold stands in for the clock.
NO_DATE = datetime(1980, 1, 1)


def render(report: Report) -> bytes:
    book = Workbook(write_only=True)
    sections = [s for s in report.sections if s.table is not None or _calendar(s)]
    write_summary(Sheet(book, "Summary"), report, sections)
    for section in sections:
        sheet = Sheet(book, section.title)
        if calendar := _calendar(section):
            write_calendar(sheet, section, calendar, report.names)
        else:
            write_table(sheet, section)
    if report.names:
        list_names(book, report.names)
    book.properties.title = visible(report.title)[:255]
    return _saved(book)


def _calendar(section: Section) -> Calendar | None:
    return next((chart for chart in section.charts if isinstance(chart, Calendar)), None)


def _saved(book: Workbook) -> bytes:
    """As `Workbook.save`, which would stamp the time on the workbook and on each of its parts."""
    book.properties.creator = None
    book.properties.created = book.properties.modified = NO_DATE
    stamped, timeless = BytesIO(), BytesIO()
    ExcelWriter(book, ZipFile(stamped, "w")).save()
    with ZipFile(stamped) as source, ZipFile(timeless, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return timeless.getvalue()
