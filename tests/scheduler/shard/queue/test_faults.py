"""Each fault that docs/queue.md lists, with real machines, pytest and Redis.

A test called `held` says that it has started, and then waits for the file `go`. So the tests here
decide the order of events, and no clock does.
"""

import os
import signal
import time
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.shard.queue.stores import redis_store
from tests.scheduler.shard.queue.servers import wait_until

RUNNER = "pytest"
TESTS = """
import os, pathlib, time, pytest

MACHINE = os.environ["MACHINE"]

@pytest.mark.parametrize("name", {names!r})
def test(name):
    with open(os.environ["LEDGER"], "a") as ledger:
        ledger.write(f"{{name}}@{{MACHINE}}\\n")
    if name == "held" and MACHINE == "1":
        pathlib.Path("holding").write_text(str(os.getpid()))
        while not pathlib.Path("go").exists():
            time.sleep(0.01)
    if name == "killer":
        os._exit(0)
    assert name != "bad" or pathlib.Path("mended").exists()
"""


@pytest.fixture
def shares(project, saved_plan):
    """Writes these tests, with a plan that has each list on a machine."""

    def write(*names):
        project.write("test_it.py", TESTS.format(names=[name for each in names for name in each]))
        return saved_plan(
            *([f"test_it.py::test[{name}]" for name in each] for each in names), seconds=1000
        )

    return write


def held(machine):
    wait_until(lambda: Path("holding").exists() or machine.poll() is not None)
    assert machine.poll() is None, machine.stdout.read()
    return machine


def outcomes(queue):
    found = shard.verify_queue(queue, 1).outcomes
    return {test[17:-1]: [each.status for each in found[test]] for test in found if found[test]}


def test_a_machine_that_never_starts(project, shares, start, queue):
    assert start("2/2", shares("ab", "c")).finish() == 0
    assert project.ran() == ["c@2", "a@2", "b@2"]

    assert start("1/2").finish() == 0
    assert project.ran() == []


@pytest.mark.parametrize("queue", ["redis", "folder"], indirect=True)
def test_a_killed_machines_work_is_taken_and_its_failure_counts(project, shares, start, queue):
    first = held(start("1/2", shares(["a", "bad", "held", "b"], "c"), "--lease=3s"))
    wait_until(lambda: "bad" in outcomes(queue))
    second = start("2/2")
    wait_until(lambda: "c" in outcomes(queue))
    first.kill()
    os.kill(int(Path("holding").read_text()), signal.SIGKILL)

    assert second.finish() == 1
    assert "Failed on a machine that was stopped: test_it.py::test[bad]" in second.output
    assert sorted(project.ran()) == ["a@1", "b@2", "bad@1", "c@2", "held@1", "held@2"]

    assert start("2/2", "--only-failed").finish() == 1
    assert project.ran() == ["bad@2"]


def test_a_test_far_longer_than_the_lease_is_not_handed_out_again(project, shares, start, queue):
    first = held(start("1/2", shares(["held"], "a"), "--lease=3s"))
    second = start("2/2", "--lease=3s")
    wait_until(lambda: "a" in outcomes(queue))
    time.sleep(5)
    Path("go").touch()

    assert (first.finish(), second.finish()) == (0, 0)
    assert project.ran() == ["held@1", "a@2"]


@pytest.mark.parametrize("workers", [[], ["-n2"]], ids=["plain", "xdist"])
def test_a_test_that_kills_its_runner_fails_at_the_second_try(project, shares, start, workers):
    machine = start("1/1", shares(["a", "killer", "b"]), arguments=workers)

    assert machine.finish() == 1
    assert sorted(project.ran()) == ["a@1", "b@1", "killer@1", "killer@1"]
    assert "test_it.py::test[killer]" in machine.output


def test_a_retried_job_runs_what_it_ran_before(project, shares, start, queue):
    assert start("1/2", shares(["a", "bad"], "b")).finish() == 1
    first = project.ran()

    assert start("1/2").finish() == 1
    assert project.ran() == first == ["a@1", "bad@1", "b@1"]
    assert shard.verify_queue(queue, 1).failed == ["test_it.py::test[bad]"]

    Path("mended").touch()
    assert start("1/2", "--only-failed").finish() == 0
    assert project.ran() == ["bad@1"]
    assert outcomes(queue)["bad"] == ["failed", "failed", "passed"]
    assert shard.verify_queue(queue, 1).failed == []


def test_only_failed_repeats_everything_if_no_test_explains_the_failure(project, shares, start):
    project.write("conftest.py", "def pytest_sessionfinish(session): session.exitstatus = 7")
    assert start("1/1", shares("ab")).finish() == 7
    assert project.ran() == ["a@1", "b@1"]

    assert start("1/1", "--only-failed").finish() == 7
    assert project.ran() == ["a@1", "b@1"]


def test_only_failed_repeats_a_job_that_was_stopped_after_its_tests(project, shares, start):
    stop = "def pytest_sessionfinish(): os.kill(os.getppid(), 15); time.sleep(60)"
    project.write("conftest.py", f"import os, time\n{stop}")
    assert start("1/1", shares("ab")).finish() == 143
    assert project.ran() == ["a@1", "b@1"]

    Path("conftest.py").unlink()
    assert start("1/1", "--only-failed").finish() == 0
    assert project.ran() == ["a@1", "b@1"]


def test_a_runner_that_fails_at_start_up_or_stops_early_leaves_the_rest(
    project, shares, start, queue, evenly
):
    plan = shares(["a", "bad", "b"], "c", "d")
    assert start("2/3", plan, arguments=["--no-such-option"]).finish() == 2

    first = start("1/3", plan, arguments=["-x"])
    assert first.finish() == 1
    assert "Did not run on any machine: test_it.py::test[d]" in first.output
    verdict = evenly("shard", "verify", "--queue", queue)
    assert verdict.exit_code == 1
    assert "Run 1 has 5 tests: 3 missing, 1 failed, 0 repeated." in verdict.stdout

    assert start("3/3").finish() == 0
    assert sorted(project.ran()) == ["a@1", "b@3", "bad@1", "c@3", "d@3"]
    assert evenly("shard", "verify", "--queue", queue).exit_code == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_gives_claims_back_at_once(project, shares, start, queue, number):
    first = held(start("1/2", shares(["held", "a"], "b"), "--lease=1h"))
    first.send_signal(number)

    assert first.finish() != 0
    assert start("2/2").finish() == 0
    assert project.ran() == ["held@1", "b@2", "held@2", "a@2"]


@pytest.mark.parametrize("restarts", [False, True], ids=["down", "restarts empty"])
def test_a_machine_that_loses_the_store_finishes_its_share(
    project, shares, start, redis_server, restarts
):
    first = held(start("1/2", shares(["held", "a", "b"], "c")))
    redis_server.stop()
    if restarts:
        redis_server.start()
    Path("go").touch()

    assert first.finish() == 0
    assert "goes on alone" in first.output
    assert project.ran() == ["held@1", "a@1", "b@1"]


def test_a_store_that_does_not_answer(project, shares, redis_server, evenly, monkeypatch):
    plan = shares("ab", "c")
    monkeypatch.setattr(redis_store, "PATIENCE", 0.1)
    monkeypatch.setenv("MACHINE", "1")
    redis_server.process.send_signal(signal.SIGSTOP)

    def run(*options):
        line = ["run", "--queue", redis_server.url, "--run=1", "--shard=1/2", *options]
        return evenly("shard", *line, "--", *project.command)

    assert run(plan).exit_code == 0
    assert project.ran() == ["a@1", "b@1"]

    without_a_plan = run()
    assert without_a_plan.exit_code == 2
    assert "cannot know the plan" in without_a_plan.stderr

    monkeypatch.setenv("GITHUB_RUN_ATTEMPT", "2")
    assert run(plan).exit_code == 2
    assert project.ran() == []


def test_two_jobs_with_one_number_are_refused(project, shares, start):
    first = held(start("1/2", shares(["held"], "a"), "--lease=5s"))
    twin = start("1/2")

    assert twin.finish() == 2
    assert "--suite" in twin.output
    Path("go").touch()
    assert first.finish() == 0


def test_a_machine_that_lists_other_tests_says_so_and_runs_only_those(project, shares, start):
    first = held(start("1/2", shares(["held", "a"], ["gone", "b"])))
    shares(["held", "a"], ["new", "b"])
    second = start("2/2")
    wait_until(lambda: "a@2" in Path(os.environ["LEDGER"]).read_text())
    Path("go").touch()

    assert (first.finish(), second.finish()) == (0, 0)
    assert "lists other tests" in second.output
    assert project.ran() == ["held@1", "new@2", "b@2", "a@2", "gone@1"]
