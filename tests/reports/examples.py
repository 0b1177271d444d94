"""Small reports, and the programs that users open them with."""

import shutil
import subprocess
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pandas as pd
import pytest

from reports import PERCENT, Bars, Calendar, Lines, Report, Section, Timeline, durations

AWKWARD = (
    *("=1+1", "<b>x</b>", "007", "a|b", "李雷", "bell\x07\x1b[31m", "#N/A", "NA", "'=x", "-1"),
    *("[red]x[/]", "*a* _b_ `c` \\", "&amp; $x$", "pays @smoke #12 :tada:", "_x0041_", "a\uffff"),
)


def report_of(names=("Ada", "Bo")):
    """A report that has these names in every place where a user's text can stand."""
    count = len(names)
    table = pd.DataFrame(
        {
            "Name": names,
            "When": [datetime(2027, 1, 4, 10, 30)] * count,
            "Took": durations([45.3 + 60 * n for n in range(count)]),
            "Count": [1200 + n for n in range(count)],
            "Part": [0.25] * count,
        }
    )
    days = [date(2027, 1, 4 + n % 14) for n in range(count)]
    entries = pd.DataFrame({"day": days, "lane": "lane", "name": names, "remark": ""})
    spans = pd.DataFrame({"row": "1", "start": range(count), "seconds": 1, "label": names})
    charts = (Bars("Bars", table[["Name", "Took"]]), Lines("Lines", table[["Count", "Took"]]))
    calendar = Calendar(entries, {"lane": "all day"}, {date(2027, 1, 6): "Epiphany"})
    sections = (
        Section("Days", "A calendar.", charts=(calendar,)),
        Section("Table", "A table.", table, charts, {"Part": PERCENT}, "Name", brief=table),
        Section("Spans", "A timeline.", charts=(Timeline({"A": spans.assign(kind="k")}, ("k",)),)),
    )
    return Report(names[0], tuple(names[:20]), sections, table, names=tuple(names))


def workbook(content):
    return openpyxl.load_workbook(BytesIO(content))


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def libreoffice(target, folder, *paths):
    """Has LibreOffice open the workbooks and save them in the folder."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    line = [program("soffice"), profile, "--headless", "--convert-to", target, "--outdir", folder]
    subprocess.run([*line, *paths], check=True, capture_output=True, timeout=180)
