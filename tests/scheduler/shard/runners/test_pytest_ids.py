"""An id must stand for the same test on every machine, and a test must work where it is put."""

import json
import sys
import time

import pytest

from scheduler import shard
from scheduler.shard.runners.pytest.changing_ids import changing_files
from tests.scheduler.shard.runners.projects import NOTE_PY

RUNNER = "pytest"
ROLES = ["admin", "banned", "guest", "owner", "staff", "visitor"]
TOX = [sys.executable, "-m", "tox", "-q", "-e", "py"]


@pytest.fixture
def roles(project):
    """pytest calls these `case0` to `case5`, in an order that depends on the hash seed."""
    mark = f"@pytest.mark.parametrize('case', {{(role, 1) for role in {ROLES}}})"
    project.write("test_roles.py", f"{NOTE_PY}\n{mark}\ndef test_it(case):\n    note(case[0])")


@pytest.fixture
def machine(project, evenly):
    def run(number, *command, **variables):
        options = ["--runner=pytest", f"--shard={number}/2"]
        result = evenly("shard", "run", *options, "--", *command, env=variables)
        assert result.exit_code == 0, result.stderr
        return project.ran()

    return run


@pytest.mark.parametrize(
    ("seeds", "arguments"), [((None, None), []), (("1", "2"), []), ((None, "random"), ["-n2"])]
)
def test_parameters_from_a_set_run_once(project, roles, machine, seeds, arguments):
    first = machine(1, *project.command, *arguments, PYTHONHASHSEED=seeds[0])
    second = machine(2, *project.command, *arguments, PYTHONHASHSEED=seeds[1])

    assert sorted(first + second) == ROLES
    assert first and second


def test_a_seed_in_the_command_is_kept_and_the_cases_share_a_machine(project, roles, machine):
    shares = [machine(n, "env", f"PYTHONHASHSEED={n - 1}", *project.command) for n in (1, 2)]

    assert sorted(map(sorted, shares)) == [[], ROLES]


@pytest.mark.parametrize(
    ("options", "posargs", "sizes"),
    [
        ([], "{posargs:test_roles.py}", [3, 3]),
        (["--hashseed={}", "--"], "test_roles.py {posargs}", [0, 6]),
    ],
)
def test_tox_needs_no_settings_and_may_have_a_seed(
    project, roles, machine, options, posargs, sizes
):
    project.write("test_not_for_tox.py", "import no_such_module")
    project.write(
        "tox.ini",
        "[testenv]\nskip_install = true\nallowlist_externals = *\n"
        "set_env = PYTEST_DISABLE_PLUGIN_AUTOLOAD = 1\n  PYTHONPATH = src\npass_env = LEDGER\n"
        f"commands = {sys.executable} -m pytest {posargs}",
    )

    shares = [
        machine(n, *TOX, *(option.format(n) for option in options), VIRTUALENV_NO_SEED="1")
        for n in (1, 2)
    ]

    assert sorted(shares[0] + shares[1]) == ROLES
    assert sorted(map(len, shares)) == sizes


def test_a_file_whose_ids_change_is_placed_whole(project, pipeline, evenly):
    mark = "@pytest.mark.parametrize('n', [os.getpid(), -os.getpid()])"
    tests = f"class TestIt:\n    {mark}\n    def test_it(self, n): note('it')"
    project.write("tests/test_pid.py", f"{NOTE_PY}\n{tests}")
    steady = project.add("steady", "one")
    evenly("shard", "plan", "-m2", "-o", "plan.json", "--", *project.command)

    shares = pipeline(2, "--plan=plan.json")

    assert sorted(shares) == [["it", "it"], steady]
    assert "tests/test_pid.py" in {row.test for row in shard.read_plan("plan.json").rows}
    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 0


def test_ids_that_differ_between_xdists_workers_fail_as_they_do_without_evenly(
    project, evenly, capfd
):
    mark = "@pytest.mark.parametrize('n', [os.getpid()])"
    project.write("test_pid.py", f"{NOTE_PY}\n{mark}\ndef test_it(n): note('it')")

    result = evenly("shard", "run", "--shard=1/1", "--", *project.command, "-n2")

    assert (result.exit_code, project.ran()) == (2, [])
    assert "Different tests were collected" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("source", "case", "known", "asks", "changes"),
    [
        ("['visa', 'amex']", "visa-case0-None", [], False, False),
        ("range(2)", "1", [], False, False),
        ("random.choice(['visa', 'amex'])", "visa", [], True, True),
        ("load()", "visa", [], True, True),
        ("load()", "visa", ["t.py::test[visa]"], False, False),
        ("load()", "visa", ["t.py"], False, True),
        ("now()", "{now}", [], False, True),
    ],
)
def test_only_files_with_doubtful_ids_are_listed_again(
    tmp_path, source, case, known, asks, changes
):
    (tmp_path / "t.py").write_text(f"parametrize('case', {source})")
    ids = [f"t.py::test[{case.format(now=int(time.time()))}]", "plain.py::test"]
    asked = []

    def list_again(files):
        asked.extend(files)
        return ["t.py::test[other]"]

    assert changing_files(ids, tmp_path, known, list_again) == ({"t.py"} if changes else set())
    assert asked == (["t.py"] if asks else [])


def test_only_cases_that_no_seed_puts_in_order_are_tied(project):
    values = {
        "paths": "[pathlib.Path('a'), pathlib.Path('b')]",
        "objects": "list({object(), object()})",
        "nested": "list({(int, 1), (str, 2)})",
        "records": "list({Record(int), Record(str)})",
        "alike": "list({object(), object()}), ids=lambda _: 'csv'",
        "named": "[object(), object()], ids=['a', 'b']",
        "tuples": "[('a', 1), ('b', 2)]",
        "dicts": "[{'a': 1}, {'b': 2}]",
    }
    header = "import dataclasses, pathlib, pytest\n"
    record = "Record = dataclasses.make_dataclass('Record', ['kind'], frozen=True)\n"
    tests = [
        f"@pytest.mark.parametrize('x', {cases})\ndef test_{name}(x): pass\n"
        for name, cases in values.items()
    ]
    project.write("test_a.py", "".join([header, record, *tests]))

    suite = shard.list_tests(project.command)

    tied = {
        test.group.removeprefix("test_a.py::test_") for test in suite.tests if test.group != test.id
    }
    assert tied == {"paths", "objects", "nested", "records", "alike"}


def test_a_tied_file_takes_the_rest_of_its_xdist_group_along(project):
    grouped = "import pytest\n@pytest.mark.xdist_group('db')\ndef test_db(): pass\n"
    project.write("test_a.py", f"{grouped}@pytest.mark.dependency()\ndef test_next(): pass")
    project.write("test_b.py", grouped)

    suite = shard.list_tests([*project.command, "-n2", "--dist=loadgroup"])

    assert len({test.group for test in suite.tests}) == 1


def test_a_notebook_stays_whole(project, evenly):
    sources = ["x = 1", "y = x + 1", "z = y + 1", "assert z == 3"]
    cell = {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": []}
    cells = [{**cell, "source": source} for source in sources]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    project.write("demo.ipynb", json.dumps(notebook))
    project.write("times.json", json.dumps({f"demo.ipynb::Cell {n}": 10 for n in range(4)}))
    command = [*project.command, "-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"]

    result = evenly("shard", "run", "times.json", "--shard=2/2", "--", *command)

    assert result.exit_code == 0
    assert "runs 4 of 4 tests" in result.stderr
    assert sorted(shard.plan("times.json", 2).times) == [0, 40]


def test_the_steps_of_any_other_collector_stay_together_but_doctests_do_not(project):
    project.write(
        "conftest.py",
        "import pytest\n"
        "class Step(pytest.Item):\n    def runtest(self): pass\n"
        "class Script(pytest.File):\n"
        "    def collect(self): return [Step.from_parent(self, name=n) for n in 'ab']\n"
        "def pytest_collect_file(parent, file_path):\n"
        "    if file_path.suffix == '.steps': return Script.from_parent(parent, path=file_path)\n",
    )
    project.write("login.steps", "")
    project.write("sums.py", "def one(): '>>> 1\\n1'\ndef two(): '>>> 2\\n2'")

    suite = shard.list_tests([*project.command, "--doctest-modules"])

    groups = ["login.steps", "login.steps", "sums.py::sums.one", "sums.py::sums.two"]
    assert [test.group for test in suite.tests] == groups
