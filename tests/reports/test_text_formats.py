"""Markdown and the terminal."""

import io
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from reports import render, show, visible
from tests.reports.examples import AWKWARD, report_of


def read_markdown(report):
    """The text of each heading, sentence and cell, which must hold no markup."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for token in parser.parse(render(report, ".md").decode()):
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text", "code_inline"}
            yield "".join(child.content for child in token.children)


@pytest.mark.parametrize("name", [*AWKWARD, "1. first", "# big", "- item", "a\nb", "`@a`"])
def test_markdown_shows_a_name_as_typed_in_a_sentence_and_a_cell(name):
    assert list(read_markdown(report_of(("Ada", name)))).count(visible(name)) == 2


def test_markdown_mentions_nobody_on_github():
    assert b"pays `@smoke` `#12`" in render(report_of(("pays @smoke #12",)), ".md")


def test_the_terminal_shows_names_as_typed(capsys):
    show(report_of(AWKWARD))
    lines = capsys.readouterr().out.splitlines()
    for name in AWKWARD:
        assert any(line.startswith(f"{visible(name)}  ") for line in lines), name


def test_both_spell_values_alike(capsys):
    row = ["Ada", "Mon 2027-01-04 10:30", "45.3s", "1,200", "25.0%"]
    show(report_of())
    assert " ".join(row) in " ".join(capsys.readouterr().out.split())
    assert " ".join(row) in " ".join(read_markdown(report_of()))


def test_both_stay_short_and_the_terminal_narrow(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    report = report_of([f"{'長い/' * 15}test_{n}" for n in range(10_000)])
    show(report)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert len(lines) < 200
    assert "9,970 more rows" in lines[-1]
    assert len(render(report, ".md")) < 65_536  # The most that a pull request's comment holds.


@pytest.mark.parametrize(("no_color", "styled"), [("", True), ("1", False)])
def test_no_color_turns_off_every_style(capsys, monkeypatch, no_color, styled):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    show(report_of())
    assert ("\x1b[" in capsys.readouterr().out) == styled


def test_a_terminal_that_cannot_encode_a_name_gets_escapes(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    show(report_of(("李雷",)))
    assert rb"\u674e\u96f7" in sys.stdout.buffer.getvalue()


def test_libraries_load_only_when_their_format_is_used():
    script = """
import sys, reports
reports.guard, reports.write_files, reports.FORMATS, reports.format_duration
assert not {"pandas", "rich"} & set(sys.modules)
reports.show(reports.Report("Title", (), (), None))
assert not {"openpyxl", "jinja2"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
