"""pytest takes its work in batches, and gets the next only after the last has ended."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.events import Crashed
from scheduler.shard.running.runner import start_runner
from tests.scheduler.shard.runners.projects import NOTE_PY

RUNNER = "pytest"
FIXTURES = f"""{NOTE_PY}
import time

note("collected")

@pytest.fixture(scope="session", autouse=True)
def server():
    note("server")
    time.sleep(0.3)

@pytest.fixture(scope="module", autouse=True)
def table(request):
    note("table")
    time.sleep(0.2)
    yield
    time.sleep(0.1)
    assert request.path.name != "test_a.py", "left a mess"
"""
OUTCOMES = """
import pytest

def test_skips(): pytest.skip()

@pytest.mark.xfail
def test_xfails(): assert False

def test_flaky(tried=[]):
    tried.append(1)
    assert len(tried) > 1

def test_subtests(subtests):
    for n in (0, 1):
        with subtests.test(n=n): assert n

@pytest.fixture(scope="module")
def patched():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("json.dumps", None)
        patch.setattr("socket.socket", None)
        patch.setattr("time.perf_counter", lambda: 0.0)
        yield

def test_patches(patched): pass
"""
CRASHES = """
import os

def test_always(): os._exit(1)

def test_once():
    if not os.path.exists("crashed"):
        open("crashed", "w").close()
        os._exit(1)

def test_held(): pass
"""


def run_live(project, batches, *arguments):
    """Returns the finished runner, and how each test ended. A test that crashes is given again."""
    command = [*project.command, "--junitxml=report.xml", *arguments]
    endings = {}
    with open_adapter(command) as adapter, start_runner(adapter, Shard(1, 1)) as runner:
        batches, unfinished = iter(batches), set()
        while not runner.exited:
            if not unfinished:
                batch = next(batches, [])
                runner.give(batch, last=not batch)
                unfinished = set(batch) or {None}
            match event := runner.next_event():
                case Crashed(test):
                    endings.setdefault(test, []).append(event)
                    runner.give([test], last=False)
                case Observation(test):
                    endings.setdefault(test, []).append(event)
                    unfinished.discard(test)
    return runner, endings


def statuses(endings):
    return {
        test.rpartition("test_")[2]: [getattr(each, "status", "crashed") for each in events]
        for test, events in endings.items()
    }


def reported():
    cases = ElementTree.parse("report.xml").iter("testcase")
    return sorted((case.get("name"), *(child.tag for child in case)) for case in cases)


@pytest.mark.parametrize("arguments", [[], ["-n1"]])
def test_fixtures_last_between_batches_and_a_late_teardown_can_fail(project, arguments):
    project.write("conftest.py", FIXTURES)
    project.write("test_a.py", "def test_one(): pass\ndef test_two(): pass\ndef test_not(): pass")
    project.write("test_b.py", "def test_three(): pass")
    batches = [["test_a.py::test_two"], ["test_a.py::test_one"], ["test_b.py::test_three"]]

    runner, endings = run_live(project, batches, *arguments)

    # xdist's controller also loads the conftest.
    assert project.ran()[len(arguments) :] == ["collected", "server", "table", "table"]
    assert statuses(endings) == {
        "two": ["passed"],
        "one": ["passed", "failed"],
        "three": ["passed"],
    }
    assert reported() == [("test_one",), ("test_one", "error"), ("test_three",), ("test_two",)]
    assert (runner.exited.code, runner.exited.crashed) == (1, False)
    assert runner.stopwatch.setup("test_a.py") >= 0.3
    assert runner.stopwatch.startup >= 0.3


def test_a_test_ends_as_failed_only_if_it_makes_the_run_red(project, capfd):
    project.write("test_a.py", f"{OUTCOMES}\ndef test_other(): pass")
    names = ["skips", "xfails", "flaky", "subtests", "patches"]

    _, endings = run_live(project, [[f"test_a.py::test_{name}"] for name in names])

    expected = ["skipped", "passed", "passed", "failed", "passed"]
    assert statuses(endings) == {name: [each] for name, each in zip(names, expected, strict=True)}
    assert endings["test_a.py::test_flaky"][0].retries == 1
    assert endings["test_a.py::test_patches"][0].seconds > 0
    assert "1 deselected" in capfd.readouterr().out


@pytest.mark.parametrize(("arguments", "code"), [([], 1), (["-n1"], 2)])
def test_a_run_that_stops_early_ends_no_other_test(project, arguments, code):
    project.write("test_a.py", "def test_bad(): assert False\ndef test_next(): pass")
    batches = [["test_a.py::test_bad", "test_a.py::test_next"]]

    runner, endings = run_live(project, batches, "-x", *arguments)

    assert statuses(endings) == {"bad": ["failed"]}
    assert (runner.exited.code, runner.exited.crashed) == (code, False)


def test_only_a_second_crash_is_a_failure(project):
    project.write("test_a.py", CRASHES)
    batches = [[f"test_a.py::test_{name}" for name in ("always", "once", "held")]]

    runner, endings = run_live(project, batches, "-n1", "--dist=loadfile", "--reruns=0")

    crashed = {"always": ["crashed", "failed"], "once": ["crashed", "passed"], "held": ["passed"]}
    assert statuses(endings) == crashed
    assert reported() == [("test_always", "error"), ("test_held",), ("test_once",)]
    assert runner.exited.code == 1


def test_pytest_fails_if_evenly_goes_away(project):
    project.write("test_a.py", "def test_one(): pass")
    with open_adapter(project.command) as adapter, start_runner(adapter, Shard(1, 1)) as runner:
        runner._channel.close()

        assert runner.wait() == pytest.ExitCode.USAGE_ERROR


def test_syrupy_judges_only_the_files_that_ran_here(project):
    old = "# serializer version: 1\n# name: test_gone\n  0\n# ---\n# name: test_it\n  1\n# ---\n"
    for name in "ab":
        project.write(f"test_{name}.py", "def test_it(snapshot): assert 1 == snapshot")
        project.write(f"__snapshots__/test_{name}.ambr", old)
    project.write("__snapshots__/test_deleted.ambr", old)

    runner, _ = run_live(project, [["test_a.py::test_it"]], "-psyrupy", "--snapshot-update")

    assert runner.exited.code == 0
    assert {test.group for test in runner.suite.tests} == {"test_a.py", "test_b.py"}
    left = {path.stem: path.read_text() for path in Path("__snapshots__").iterdir()}
    assert left == {"test_a": old.replace("# name: test_gone\n  0\n# ---\n", ""), "test_b": old}
