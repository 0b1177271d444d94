"""The one reader of CSV, TSV and XLSX files."""

from scheduler.table.cells import Table
from scheduler.table.header import header_key
from scheduler.table.read import read_table

__all__ = ["Table", "header_key", "read_table"]
