import csv
import multiprocessing
import os
import signal
from itertools import permutations

import pytest

from scheduler import shard
from scheduler.errors import InputWarning
from scheduler.shard.ci import COMMIT_IDS, PIPELINE_IDS
from scheduler.shard.runners.labels import Label, add_labels

# Each child starts from a server that has paid for the imports once.
PROCESSES = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
PROCESSES.set_forkserver_preload(["scheduler.shard.actions.record"])


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in (*PIPELINE_IDS, *COMMIT_IDS):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def history(tmp_path):
    return tmp_path / "history.csv"


@pytest.fixture
def report(tmp_path):
    def write(outcome="", **times):
        cases = [f'<testcase name="{t}" time="{s}">{outcome}</testcase>' for t, s in times.items()]
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.xml"
        path.write_text(f"<testsuites><testsuite>{''.join(cases)}</testsuite></testsuites>")
        return path

    return write


def rows(history, *columns):
    with history.open(encoding="utf-8", newline="") as file:
        return sorted(tuple(row[name] for name in columns) for row in csv.DictReader(file))


def test_calls_in_one_pipeline_make_one_run(evenly, report, history, monkeypatch):
    monkeypatch.setenv("CI_PIPELINE_ID", "812")
    evenly("shard", "record", report(a=1.5), "--into", history)
    result = evenly("shard", "record", report(b=2), "--into", history)
    assert result.stdout == f"Recorded 1 test in {history} as run 812.\n"
    assert rows(history, "run", "test", "seconds") == [("812", "a", "1.5"), ("812", "b", "2")]


@pytest.mark.parametrize("run", [None, "7"])
def test_recording_a_report_twice_changes_nothing(report, history, run):
    path = report(a=1.23456, b=2)
    shard.record(path, history, run=run)
    before = history.read_bytes()
    assert shard.record(path, history, run=run).changed == 0
    assert history.read_bytes() == before


def test_a_job_that_is_run_again_leaves_its_pass_and_its_failure_in_any_order(report, tmp_path):
    reports = [report("<failure/>", a=60), report(a=5), report(a=4)]
    for number, order in enumerate(permutations(reports)):
        for path in order:
            shard.record(path, history := tmp_path / f"{number}.csv", run="1")
        assert rows(history, "seconds", "status") == [("5", "passed"), ("60", "failed")]
    assert shard.record(reports, history, run="1").changed == 0
    read = shard.read_timings(history).observations[["status", "retries", "retry_seconds"]]
    assert read.to_numpy().tolist() == [["passed", 1, 60]]


def test_the_commit_the_machine_and_the_retries_are_kept(report, history, monkeypatch):
    monkeypatch.setenv("GITHUB_SHA", "0123456789" * 4)
    plain, retried = report(a=9), report('<flakyFailure time="2"/>', a=1)
    add_labels([retried], Label("shop", "2", 1.23456))
    add_labels([plain], Label("shop"))
    for path in (plain, retried):
        shard.record(path, history, run="1")

    assert shard.record([retried, plain], history, run="1").changed == 0
    columns = ["seconds", "retries", "retry_seconds", "machine", "startup", "commit"]
    read = shard.read_timings(history).observations[columns]
    assert read.to_numpy().tolist() == [[3, 1, 2, "2", 1.235, "012345678901"]]


def test_unlabelled_reports_are_machines_unless_they_hold_one_file(report, history):
    for path in (report(a=1, b=1), report(c=1, d=1), report(e=1)):
        shard.record(path.rename("junit.xml"), history, run="1")
    a, b, c, d, e = (machine for _, machine in rows(history, "test", "machine"))
    assert ("" != a == b != c == d != "", e) == (True, "")


def test_timings_of_many_runs_are_added_with_their_own_dates(tmp_path, history):
    kept = [("2027-01-02", "z", "b1", "2"), ("2027-01-03T09:30:00", "a", "c2", "3")]
    lines = [f"{','.join(row)},t\n" for row in [("2027-01-01", "y", "a0", "1"), *kept]]
    (tmp_path / "other.csv").write_text(f"date,run,commit,seconds,test\n{''.join(lines)}")
    timings = shard.read_timings("other.csv")

    assert shard.record(timings, history, keep=2).runs == ("y", "z", "a")
    assert rows(history, "date", "run", "commit", "seconds") == kept
    again = shard.record(timings, history, keep=2)
    assert (again.changed, again.trimmed) == (0, 0)


def test_a_run_with_only_impossible_times_is_recorded_and_planned_from(report, history):
    with pytest.warns(InputWarning, match="no time for 2 tests"):
        shard.record(report(a=1652744480.6, b=-1652744480.6), history)
    assert rows(history, "test", "seconds") == [("a", ""), ("b", "")]
    with pytest.warns(InputWarning):
        assert len(shard.plan(history, 2).saved().rows) == 2


@pytest.mark.parametrize("runs", [["9", "10"], ["b", "a"], ["b", "1"], [None, None]])
def test_the_run_recorded_last_is_the_newest(report, history, runs):
    shard.record(report(old=1), history, run=runs[0])
    shard.record(report(new=1), history, run=runs[1])
    assert shard.read_timings(history).suite().listed == ("new",)


def test_any_id_and_a_files_setup_are_read_back(tmp_path, history):
    (path := tmp_path / "report.xml").write_text(
        '<testsuite time="9">'
        '<testcase file="=a.js" name="é, &quot;b&quot;&#10;c" time="2"/></testsuite>',
        "utf-8",
    )
    shard.record(path, history)
    found = shard.read_timings(history).observations[["test", "seconds", "setup"]]
    assert found.to_numpy().tolist() == [['=a.js::é, "b"\nc', 2, 7]]
    assert rows(history, "test")[0][0].startswith("'=")


def test_its_own_history_keeps_each_tests_last_30(report, history):
    old = "".join(f"{run},a,1,1\n" for run in range(1, 31))
    history.write_text(f"run,test,seconds,evenly_format\n1,rare,1,1\n{old}")
    shard.record(report(a=1), history, run="31")
    assert set(rows(history, "test", "run")) == {("rare", "1")} | {
        ("a", str(run)) for run in range(2, 32)
    }


@pytest.mark.parametrize(("runs", "kept"), [(28, {"a", "weekly", "gone"}), (29, {"a", "weekly"})])
def test_a_test_unseen_for_30_runs_and_90_days_is_dropped(report, history, runs, kept):
    busy = "".join(f"{run},2099-06-01,a,1,1\n" for run in range(3, 2 + runs))
    old = "1,2099-01-01,gone,1,1\n2,2099-05-01,weekly,1,1\n"
    history.write_text(f"run,date,test,seconds,evenly_format\n{old}{busy}")
    shard.record(report(a=1), history, run="100")
    assert {test for (test,) in rows(history, "test")} == kept


def test_another_history_is_trimmed_only_when_asked(report, history):
    old = "run,date,test,seconds\n" + "".join(f"{run},2020-01-01,a,1\n" for run in range(40))
    history.write_text(old)
    shard.record(report(a=1), history, run="40")
    assert history.read_text().startswith(old)
    assert shard.record(report(a=1), history, run="41", keep=2).trimmed == 40
    assert rows(history, "run") == [("40",), ("41",)]


def test_another_history_keeps_its_columns_and_its_ways(report, history):
    history.write_bytes(
        "\ufeffOur times\r\nName;Owner;Duration (ms);Date\r\nold;Zoë;1,5;2099-01-01\r\n".encode()
    )
    shard.record(report("<skipped/>", new=2), history, run="7")
    assert history.read_bytes().decode().split("\r\n") == [
        "\ufeffOur times",
        "Name;Owner;Duration (ms);Date;run;status",
        "old;Zoë;1,5;2099-01-01;;",
        "new;;2000;2099-01-01;7;skipped",
        "",
    ]


def test_trimming_leaves_no_date_or_number_ambiguous(report, history):
    history.write_text("run;date;test;seconds\n1;13/04/2020;a;2,5\n2;03/05/2020;a;1.234\n")
    shard.record(report(a=1), history, run="3", keep=2)
    kept = shard.read_timings(history).observations.iloc[0]
    assert (kept["date"].month, kept["seconds"]) == (5, 1234)


def test_a_history_read_with_a_unit_is_right_with_it_afterwards(report, history):
    history.write_text("run,name,elapsed\n1,a,1500\n")
    shard.record(report(a=2), history, run="2", unit="ms")
    assert shard.read_timings(history, unit="ms").observations["seconds"].tolist() == [1.5, 2]


def test_a_history_in_the_folder_of_reports_is_not_a_report(report, history):
    report(a=1)
    shard.record(history.parent, history, run="1")
    shard.record(history.parent, history, run="2")
    assert rows(history, "run", "test") == [("1", "a"), ("2", "a")]


@pytest.mark.parametrize(
    ("reported", "stored", "message"),
    [
        ('<testsuite><testcase name="a" ti', "test,seconds\na,1\n", "cut short"),
        ('<testsuite><testcase name="a"/></testsuite>', "test,seconds\na,1\n", "no times"),
        ("<testsuite/>", "test,seconds\na,1\n", "no tests"),
        ("run,test,seconds\n1,a,1\n2,a,1", "test,seconds\na,1\n", "2 runs"),
        ('{"a": 1}', "who,what\nme,you\n", "No column is called 'test'"),
        ('{"a": 1}', '{"a": 2}', "history.csv"),
        ('{"a": 1}', "test,seconds\na,soon\n", "line 2"),
        ('{"a": 1}', "test,seconds,evenly_format\na,1,4\n", "newer format 4"),
    ],
)
def test_bad_input_leaves_the_history_as_it_was(evenly, history, reported, stored, message):
    history.write_text(stored)
    (path := history.with_name("report")).write_text(reported)
    result = evenly("shard", "record", path, "--into", history)
    assert result.exit_code == 2
    assert message in result.stderr
    assert history.read_text() == stored


def test_sixteen_at_once_lose_nothing(report, history):
    jobs = [
        PROCESSES.Process(
            target=shard.record, args=(report(**{f"t{n}": 1}), history), kwargs={"run": str(n % 4)}
        )
        for n in range(16)
    ]
    for job in jobs:
        job.start()
    for job in jobs:
        job.join()
    assert rows(history, "run", "test") == sorted((str(n % 4), f"t{n}") for n in range(16))


KILLED_BEFORE_THE_RENAME = """
import os, signal
from scheduler import shard
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)
shard.record(path, history, run="2")
"""


def test_a_record_killed_mid_write_harms_neither_the_history_nor_the_next(report, history):
    shard.record(report(a=1), history, run="1")
    before = history.read_bytes()
    names = {"path": report(a=2), "history": history}
    job = PROCESSES.Process(target=exec, args=(KILLED_BEFORE_THE_RENAME, names))
    job.start()
    job.join()
    assert abs(job.exitcode) == signal.SIGTERM
    assert history.read_bytes() == before
    shard.record(report(a=3), history, run="3")
    assert rows(history, "run") == [("1",), ("3",)]
