import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError, InputWarning
from scheduler.shard.timings.read import sources

REPORT = '<testsuite><testcase file="{}" name="x" time="1">{}</testcase></testsuite>'
# Root can read any folder, unless it gives up that right.
WITHOUT_RIGHTS = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
AS_A_USER = WITHOUT_RIGHTS if os.geteuid() == 0 else []


def test_a_folder_gives_its_reports_once_and_passes_over_other_files(tmp_path):
    (tmp_path / "machine-1").mkdir()
    files = {
        "machine-1/junit.xml": REPORT.format("a.js", ""),
        ".test_durations": '{"b.py::x": 2}',
        "coverage.xml": "<coverage/>",
        ".last-run.json": '{"status": "passed", "failedTests": []}',
        "plan.csv": "test,machine,seconds\nc,1,1",
        "server.log": "<html> listening \0",
        "summary.json": '{"passed": 4, "failed": 1}',
        "video.webm": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    timings = shard.read_timings([tmp_path, tmp_path / "machine-1/junit.xml"])
    assert sorted(timings.observations["test"]) == ["a.js::x", "b.py::x"]


def test_another_kind_of_table_in_a_folder_gets_a_warning(tmp_path):
    (tmp_path / "orders.csv").write_text("item,price\ntea,3")
    with pytest.warns(InputWarning, match=r"orders\.csv: Skipped"):
        assert shard.read_timings(tmp_path).observations.empty


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".test_durations", '{"a.js": 1}'),
        ("runtime.log", "a.js:1"),
        ("history.csv", "run,test,seconds,evenly_format\n1,a.js,1,1"),
        ("export.csv", "run,test,seconds\n1,a.js,1\n2,a.js,1"),
    ],
)
def test_old_timings_in_a_folder_do_not_show_that_a_test_has_run(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert shard.read_timings(tmp_path).suite().listed == ("a.js",)
    assert sources.tests_run(tmp_path, ["a.js"], ".") == {}


def test_an_empty_json_file_can_be_planned_from_but_is_no_report(tmp_path):
    (tmp_path / "1.json").touch()
    assert shard.read_timings(tmp_path).observations.empty
    with pytest.raises(InputError, match="cut short"):
        shard.record(tmp_path, tmp_path / "history.csv")


@pytest.mark.parametrize("command", [["plan", "-m", "2"], ["size"], ["backtest", "-m", "2"]])
def test_no_output_replaces_timings_found_in_a_folder(evenly, tmp_path, command):
    (path := tmp_path / "times.csv").write_text(text := "run,test,seconds\n1,a,1\n2,a,1")
    assert evenly("shard", *command, tmp_path, "-o", path).exit_code == 2
    assert path.read_text() == text


def test_every_damaged_or_missing_file_is_named_at_once(tmp_path):
    (tmp_path / "cut.xml").write_text("<testsuite><testc")
    with pytest.raises(InputError, match=r"cut\.xml: .*\n.*gone\.csv: No such file"):
        shard.read_timings([tmp_path, tmp_path / "gone.csv"])


@pytest.mark.parametrize("text", ["", "\n", "{}", "run,date,test,seconds\n"])
def test_an_empty_file_has_no_timings(tmp_path, text):
    (path := tmp_path / "timings.csv").write_text(text)
    assert shard.read_timings(path).suite().tests == ()


def test_an_empty_folder_gets_a_warning(tmp_path):
    with pytest.warns(InputWarning, match="no report"):
        assert shard.read_timings(tmp_path).observations.empty


def test_a_report_in_utf_16(tmp_path):
    text = '<?xml version="1.0" encoding="utf-16"?>' + REPORT.format("é.js", "")
    (path := tmp_path / "report.xml").write_text(text, "utf-16")
    assert shard.read_timings(path).suite().listed == ("é.js::x",)


def test_a_skipped_test_has_run_and_a_file_that_did_not_load_has_not(tmp_path):
    (skipped := tmp_path / "1.xml").write_text(REPORT.format("./a.js", "<skipped/>"))
    broken = {"testResults": [{"name": "/ci/b.js", "assertionResults": []}]}
    (tmp_path / "2.json").write_text(json.dumps(broken))
    shown = sources.tests_run(tmp_path, ["a.js", "b.js"], ".")
    assert {path: report.tests for path, report in shown.items()} == {skipped: {("a.js", "")}}


@pytest.mark.parametrize("time", [-1652744480.6, 1652744480.6])
@pytest.mark.parametrize(
    "text",
    [
        '<testsuite time="1"><testcase file="a.js" name="x" time="TIME"/></testsuite>',
        '{"examples": [{"file_path": "a.js", "full_description": "x", "status": "passed",'
        ' "run_time": TIME}]}',
        '{"a.js::x": TIME}',
        "test,seconds\na.js::x,TIME",
    ],
    ids=["JUnit", "a JSON report", "a splitter", "a table"],
)
def test_a_time_from_a_frozen_clock_is_no_time(read, text, time):
    with pytest.warns(InputWarning, match="no time for 1 test"):
        rows = read(text.replace("TIME", str(time)))
    assert rows.loc["a.js::x", ["seconds", "setup"]].isna().all()


@pytest.mark.parametrize(
    ("locked", "mode"), [("results", 0o000), ("results/2", 0o000), ("results/2/deep", 0o444)]
)
def test_a_folder_that_cannot_be_read_is_an_error_at_any_depth(tmp_path, locked, mode):
    (tmp_path / "results/2/deep").mkdir(parents=True)
    for name in ("1.xml", "2/deep/a.xml", "2/deep/b.xml"):
        (tmp_path / "results" / name).write_text(REPORT.format("a.js", ""))
    (tmp_path / locked).chmod(mode)
    record = [
        Path(sys.executable).with_name("evenly"),
        "shard",
        "record",
        "results",
        "--into=h.csv",
    ]

    done = subprocess.run([*AS_A_USER, *record], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / locked).chmod(0o755)
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert line.startswith(f"Error: {locked}: Cannot read this folder")
    assert not (tmp_path / "h.csv").exists()
