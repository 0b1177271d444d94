"""Every real runner takes its work from a queue."""

import json

import pytest

from scheduler import shard
from tests.scheduler.shard.runners.projects import PROJECTS

RUNNER = "pytest"
FIXTURES = """
import os, pytest

def note(name):
    with open(os.environ["LEDGER"], "a") as ledger:
        ledger.write(name + "\\n")

note("collected")

@pytest.fixture(scope="session", autouse=True)
def database():
    note("set up")
    assert not any("made-up" in value for value in os.environ.values())
"""


@pytest.mark.parametrize("project", PROJECTS, indirect=True)
def test_one_machine_takes_anothers_share_and_no_report_is_lost(project, queue, evenly):
    tests = [name for stem in "abc" for name in project.add(stem, "one", "two")]
    reporting, variables = project.reporting(project.root / "reports/junit.xml")
    options = "--queue", queue, "--run=1", "--shard=1/2", "-o", "plan.json"

    result = evenly("shard", "run", *options, "--", *project.command, *reporting, env=variables)

    assert result.exit_code == 0, result.stderr
    assert sorted(project.ran()) == tests
    verdict = json.loads(evenly("shard", "verify", "--queue", queue, "--json").stdout)
    assert (verdict["ok"], verdict["failed"], verdict["repeated"]) == (True, [], [])
    assert all(each["seconds"] is not None for each in verdict["outcomes"])
    assert shard.verify("plan.json", "reports").ok


@pytest.mark.parametrize("workers", [0, 2])
def test_pytest_collects_once_and_keeps_its_fixtures(project, start, workers):
    project.write("conftest.py", FIXTURES)
    tests = [name for stem in "abc" for name in project.add(stem, *"12345")]

    machines = [start(f"{number}/3", arguments=[f"-n{workers}"]) for number in (1, 2)]

    assert [machine.finish() for machine in machines] == [0, 0]
    ran = project.ran()
    assert sorted(name for name in ran if ":" in name) == tests
    assert ran.count("collected") == 2 * (1 + workers)
    assert ran.count("set up") <= 2 * max(1, workers)


def run_alone(evenly, command, *arguments):
    """The exit code, and the tests that failed or did not run."""
    line = "--queue=q", "--run=1", "--shard=1/1", "--", *command, *arguments
    code, verdict = evenly("shard", "run", *line).exit_code, shard.verify_queue("q")
    return code, sorted(verdict.failed), verdict.missing


@pytest.mark.parametrize("project", ["vitest"], indirect=True)
@pytest.mark.parametrize("isolation", ["--isolate", "--no-isolate"])
def test_the_other_files_run_after_a_vitest_worker_dies(project, evenly, isolation):
    tests = project.add("b", "one") + project.add("c", "one")
    kill = f"test('kills', () => process.kill(process.pid, 9)); // {'larger ' * 200}"
    project.write(project.file("a"), f"{project.header} {kill}")

    command = "vitest", "run", "--maxWorkers=1"
    assert run_alone(evenly, command, isolation) == (1, [project.file("a")], [])
    assert sorted(project.ran()) == tests


@pytest.mark.parametrize("project", ["playwright"], indirect=True)
def test_tests_that_a_failed_hook_cut_off_have_not_passed(project, evenly):
    hook = "test.beforeAll(() => { throw 1 });"
    tests = "test('one', () => {}); test('two', () => {}); test.skip('three', () => {});"
    project.write(project.file("a"), f"{project.header} {hook} {tests}")

    failed = ["a.test.js::one", "a.test.js::two"]
    assert run_alone(evenly, project.command, "--retries=0") == (1, failed, [])


@pytest.mark.parametrize("project", ["go"], indirect=True)
def test_the_go_tests_that_a_panic_cut_off_get_another_start(project, evenly):
    bodies = {"A": "t.Parallel()", "B": "panic(1)", "C": ""}
    tests = [f"func Test{name}(t *testing.T) {{ {body} }}" for name, body in bodies.items()]
    project.write("a_test.go", "\n".join(['package shop; import "testing"', *tests]))

    code, [failed], missing = run_alone(evenly, project.command)

    assert (code, failed.rpartition("::")[2], missing) == (1, "TestB", [])


def test_an_empty_queue_variable_gives_fixed_shares(project, pipeline):
    tests = project.add("cart", *"abcd")

    first, second = pipeline(2, "--queue", "")

    assert (len(first), sorted(first + second)) == (2, tests)


def test_a_run_needs_an_id_and_the_same_commit_and_machines(project, evenly, monkeypatch):
    project.add("cart", "add")

    def run(place="1/1", **variables):
        line = "run", "--queue=q", f"--shard={place}", "--", *project.command
        return evenly("shard", *line, env=variables)

    assert "--run ID" in run().stderr
    monkeypatch.setenv("GITHUB_RUN_ID", "5")
    assert run(GITHUB_SHA="aaa").exit_code == 0
    assert "tests commit aaa, but this job has bbb" in run(GITHUB_SHA="bbb").stderr
    assert "has 1 machine, but this job is one of 2" in run("1/2").stderr
