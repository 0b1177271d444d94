import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reports import escape_cell, guard, to_csv, unescape_cell, unguard, visible

texts = st.text("'=+-@\t\r\n,\"a李") | st.text(st.characters(codec="utf-8", min_codepoint=1))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1"])
def test_what_a_spreadsheet_would_run_gets_an_apostrophe(text):
    assert guard(text) == "'" + text


@pytest.mark.parametrize("text", ["Ada", "007", "'t Hart", "a=b", ""])
def test_other_text_is_left_alone_both_ways(text):
    assert guard(text) == unguard(text) == text


@given(st.lists(texts, min_size=1))
def test_any_text_comes_back_from_a_csv_file(names):
    content = to_csv(pd.DataFrame({"name": names, "seconds": -1.5}))
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert [unguard(row["name"]) for row in rows] == names
    assert {row["seconds"] for row in rows} == {"-1.5"}


def test_csv_has_a_byte_order_mark_only_where_excel_needs_one():
    assert to_csv(pd.DataFrame({"name": ["Ada"]})) == b"name\nAda\n"
    assert to_csv(pd.DataFrame({"name": ["Søren"]})) == "\ufeffname\nSøren\n".encode()


@given(st.lists(st.sampled_from(["_x", "0041", "005F", "_", "\x00", "\r", "\uffff"])).map("".join))
def test_a_cell_holds_any_text_in_characters_that_xml_allows(text):
    assert escape_cell(text).isprintable()
    assert unescape_cell(escape_cell(text)) == text


def test_control_characters_are_spelt_out():
    assert visible("a\x1b[2J\tb\u202e李") == r"a\x1b[2J\tb\u202e李"
