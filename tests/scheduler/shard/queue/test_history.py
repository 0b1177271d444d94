"""The history in the store: what a run leaves there, and who plans from it."""

import csv
import json
import subprocess
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.shard.queue import suite_store
from scheduler.shard.queue.branch import side_branch
from scheduler.shard.queue.plan import Job, QueuePlan
from scheduler.shard.queue.stores.address import open_store

RUNNER = "pytest"


def leave_run(queue, run, seconds, branch=None, ends=True):
    """Writes the log of a machine that ran the tests `a` and `b` in these times."""
    store = suite_store.SuiteStore(open_store(queue), ".", branch)
    log = store.log_of(store.publish(run, QueuePlan([Job(("a", "b"), (1, 1))], [1])))
    ended = [[test, 0, time, None] for test, time in enumerate(seconds)]
    joining = {"machine": 1, "lease": 30, "workers": 1}
    log.replay(
        log.exchange({"member": "m", "number": 1, "time": 1, "join": joining, "ended": ended})
    )
    if ends:
        store.archive(run, log)


def seconds_in(queue):
    return shard.read_queue(queue).observations["seconds"].tolist()


def test_timings_seed_the_store_and_the_next_run_plans_from_the_last(project, queue, evenly):
    project.write("test_it.py", "def test_a(): pass\ndef test_b(): pass\ndef test_c(): pass")
    seed = {
        f"test_it.py::test_{name}": seconds
        for name, seconds in zip("abc", (50, 20, 20), strict=True)
    }
    project.write(".test_durations", json.dumps(seed))

    for run in "12":
        options = "--queue", queue, "--run", run, "--shard=1/2", "-o", f"{run}.json"
        result = evenly("shard", "run", ".test_durations", *options, "--", *project.command)
        assert result.exit_code == 0, result.stderr

    assert {row.test: row.seconds for row in shard.read_plan("1.json").rows} == seed
    assert max(row.seconds for row in shard.read_plan("2.json").rows) < 10
    assert shard.record(shard.read_queue(queue), "copy.csv").runs == ("seed", "1", "2")


def test_plan_size_backtest_and_record_read_the_store(queue, evenly, monkeypatch):
    for run in "123":
        leave_run(queue, run, [60, 30])

    def figures(*line):
        return json.loads(evenly("shard", *line, "--queue", queue, "--json").stdout)

    assert figures("plan", "-m2")["makespan"] == 60
    assert figures("backtest", "-m2")["runs"] == 2
    assert evenly("shard", "health", "--queue", queue).exit_code == 0
    assert evenly("shard", "size", "--queue", queue, "--target=70s").exit_code == 0

    monkeypatch.setenv("EVENLY_QUEUE", queue)
    monkeypatch.setenv("GITHUB_RUN_ID", "99")
    for _ in range(2):
        assert evenly("shard", "record", "--into=history.csv").exit_code == 0
    rows = csv.DictReader(Path("history.csv").read_text().splitlines())
    assert [(row["run"], row["test"], row["seconds"]) for row in rows] == [
        (run, *test) for run in "123" for test in (("a", "60"), ("b", "30"))
    ]


def test_the_variable_alone_does_not_add_the_store_to_named_files(evenly, samples, monkeypatch):
    monkeypatch.setenv("EVENLY_QUEUE", "not://a queue")

    assert evenly("shard", "plan", samples / "timings.csv", "-m1").exit_code == 0


def test_a_branch_sees_the_main_branch_but_does_not_spoil_it(monkeypatch):
    leave_run("q", "1", [1, 2])
    leave_run("q", "2", [100, 200], branch="slow")
    leave_run("q", "3", [7, 8], branch="other")

    assert seconds_in("q") == [1, 2]
    monkeypatch.setenv("CIRCLE_BRANCH", "slow")
    assert seconds_in("q") == [1, 2, 100, 200]


def test_a_run_whose_machines_were_all_killed_still_counts():
    leave_run("q", "1", [5], ends=False)

    assert seconds_in("q") == [5]


def test_only_the_newest_runs_are_kept(monkeypatch):
    monkeypatch.setattr(suite_store, "KEEP", 5)
    for run in range(8):
        leave_run("q", str(run), [run])

    assert seconds_in("q") == [3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("variables", "is_main"),
    [
        ({}, True),
        ({"GITHUB_REF": "refs/heads/main"}, True),
        ({"GITHUB_REF": "refs/tags/main"}, False),
        ({"GITHUB_REF": "refs/heads/main", "GITHUB_HEAD_REF": "main"}, False),
        ({"GITHUB_REF": "refs/heads/develop", "GITHUB_EVENT_PATH": "event.json"}, True),
        ({"GITHUB_REF": "refs/heads/main", "GITHUB_EVENT_PATH": "event.json"}, False),
        ({"CI_COMMIT_REF_NAME": "develop", "CI_DEFAULT_BRANCH": "develop"}, True),
        ({"CI_COMMIT_REF_NAME": "main", "CI_MERGE_REQUEST_IID": "4"}, False),
        ({"BUILDKITE_BRANCH": "master", "BUILDKITE_PULL_REQUEST": "false"}, True),
    ],
)
def test_which_branch_is_the_main_one(variables, is_main):
    Path("event.json").write_text('{"repository": {"default_branch": "develop"}}')

    assert (side_branch(variables) is None) == is_main


def test_outside_ci_git_names_the_branch():
    subprocess.run(["git", "init", "--quiet", "--initial-branch=faster"], check=True)

    assert side_branch({}) == "faster"
