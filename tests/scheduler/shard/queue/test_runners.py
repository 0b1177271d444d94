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
