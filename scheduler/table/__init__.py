"""The one reader of CSV, TSV and XLSX files."""

from scheduler.table.cells import Table
from scheduler.table.header import NoColumnError, header_key
from scheduler.table.read import is_workbook, read_table

__all__ = ["NoColumnError", "Table", "header_key", "is_workbook", "read_table"]
