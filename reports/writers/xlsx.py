"""The workbook."""

from io import BytesIO

import pandas as pd

from reports.report import Report


def render(report: Report) -> bytes:
    buffer = BytesIO()
    with pd.ExcelWriter(buffer) as book:
        pd.DataFrame({report.title: report.summary}).to_excel(
            book, sheet_name="Summary", index=False
        )
        for section in report.sections:
            section.table.to_excel(book, sheet_name=section.title, index=False)
    return buffer.getvalue()
