import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from scheduler import shard


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def history(tests=60, runs=20):
    """Each test takes about 10s, in a file of its own, on one of three machines."""
    rows = pd.MultiIndex.from_product([range(runs), range(tests)], names=["run", "n"]).to_frame()
    noise = np.random.default_rng(0).lognormal(0, 0.05, len(rows))
    names = [f"t/{n}.py::test" for n in rows["n"]]
    return rows.assign(test=names, seconds=10 * noise, machine=rows["n"] % 3, status="passed")


def scale(rows, factor, where):
    rows.loc[rows.eval(where), "seconds"] *= factor


def health(rows):
    Path("h.csv").write_text(rows if isinstance(rows, str) else rows.to_csv(index=False))
    return shard.health("h.csv")


def test_only_a_step_that_lasts_is_a_slower_test():
    rows = history()
    scale(rows, 3, "n == 0 and run >= 12")
    scale(rows, 2, "n == 1 and run >= 17")
    scale(rows, 0.2, "n == 2 and run >= 7")  # Faster, and then slower again.
    scale(rows, 2, "n == 2 and run >= 14")
    scale(rows, 20, "n == 3 and run >= 18")  # Two time-outs.
    scale(rows, 3, "n == 4 and 8 <= run < 13")  # It has recovered.
    scale(rows, 9, "n == 5 and run >= 15")  # It fails by timing out.
    rows.loc[rows.eval("n == 5 and run >= 15"), "status"] = "failed"
    scale(rows, 2, "machine == 0 and run >= 16")
    rows.loc[rows["run"] == 9, "test"] = "/ci/shop/" + rows["test"]

    found = health(rows[~rows.eval("n == 6 and run < 10")])

    assert found.slower[["test", "run"]].to_numpy().tolist() == [
        ["t/0.py::test", "12"],
        ["t/1.py::test", "17"],
        ["t/2.py::test", "14"],
    ]
    assert found.slower.loc[1, ["before", "seconds"]].tolist() == pytest.approx([10, 20], rel=0.1)
    assert found.new[["test", "run"]].to_numpy().tolist() == [["t/6.py::test", "10"]]
    assert found.together.empty


def test_with_no_machines_the_tests_of_a_slow_one_are_set_apart():
    rows = history()
    scale(rows, 2, "machine == 0 and run >= 15")
    scale(rows, 8, "n == 1 and run >= 15")

    found = health(rows.drop(columns="machine"))

    assert found.slower["test"].tolist() == ["t/1.py::test"]
    assert set(found.together["test"]) == {f"t/{n}.py::test" for n in range(0, 60, 3)}


def test_partial_runs_and_one_time_out_do_not_move_the_trend():
    rows = history(tests=30, runs=12).assign(seconds=10.0)
    scale(rows, 1.5, "run >= 6")
    scale(rows, 50, "n == 0 and run == 10")
    rows.loc[rows["run"] < 2, "test"] += "_deleted"
    trimmed, lost, rerun = "run < 2 and n < 9", "run == 4 and n < 9", "run == 11 and n > 1"

    found = health(rows[~rows.eval(f"({trimmed}) or ({lost}) or ({rerun})")])

    assert found.runs["run"][found.runs["partial"]].tolist() == ["0", "1", "4", "11"]
    assert (found.before, found.seconds, len(found.new)) == (300, 450, 0)
    assert "up 50% from 5m 00s in run 2" in shard.report(found).summary[0]


def test_flaky_tests_and_what_they_cost():
    found = health("""run,commit,test,seconds,status,retries,retry_seconds
        1,a,retried,70,passed,2,60
        1,a,untimed retry,20,passed,1,
        1,a,same commit,90,failed,,
        2,a,same commit,5,passed,,
        2,a,retried job,30,failed,,
        2,a,retried job,5,passed,,
        2,a,fixed,9,failed,2,6
        3,b,fixed,3,passed,,
        4,,no commit,1,failed,,
        5,,no commit,1,passed,,""")

    assert found.flaky[["test", "retries", "failures", "lost"]].to_numpy().tolist() == [
        ["same commit", 0, 1, 90],
        ["retried", 2, 0, 60],
        ["retried job", 1, 0, 30],
        ["untimed retry", 1, 0, 20],
    ]
    assert "4 flaky tests cost 3m 20s" in " ".join(shard.report(found).summary)


def test_time_by_folder_and_setup_once_for_each_machine():
    found = health("""run,test,seconds,machine,file_setup,startup
        1,src/api/v1/a.js::x,1,1,10,100
        1,src/api/v1/a.js::y,2,1,10,100
        1,src/api/v1/a.js::z,4,2,10,200
        1,src/api/b.js::x,8,2,,200
        1,src.web.CartTest::x,16,2,,200""")

    assert found.folders[["folder", "top", "tests", "seconds"]].to_numpy().tolist() == [
        ["src/web", "src/web", 1, 16],
        ["src/api", "src/api", 1, 8],
        ["src/api/v1", "src/api", 3, 7],
    ]
    assert found.runs["setup"].tolist() == [320]


def test_a_bare_table_says_what_it_cannot_show(evenly):
    Path("h.csv").write_text("test,seconds\na,1\nb,2\n")
    assert "name no runs" in evenly("shard", "health", "h.csv").stdout

    figures = json.loads(evenly("shard", "health", "h.csv", "--json").stdout)
    assert (figures["seconds"], figures["flaky"]) == (3, [])
    assert figures["unknown"] == ["run", "status", "retries", "commit", "machine"]


def test_one_of_several_suites_is_chosen(evenly):
    Path("h.csv").write_text("run,test,seconds,evenly_suite\n1,a,1,api\n1,a,2,web\n")
    assert shard.health("h.csv", suite="web").seconds == 2
    assert "Choose one with --suite" in evenly("shard", "health", "h.csv").stderr
    assert "They are of the suites" in evenly("shard", "health", "h.csv", "--suite=x").stderr
