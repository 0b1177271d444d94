import subprocess
import sys
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError
from scheduler.shard.timings.read.junit import read_junit
from tests.scheduler.shard.runners.projects import NOTE_PY

RUNNER = "pytest"
FILE = "tests/test_a.py"


def write_tests(project, *names, mark="", file=FILE):
    tests = [f"{mark}\ndef test_{name}():\n    note({name!r})\n" for name in names]
    project.write(file, "\n".join([NOTE_PY, *tests]))
    return [f"{file}::test_{name}" for name in names]


def test_a_name_inside_another_is_selected_alone(project, pipeline, saved_plan):
    add, add_many = write_tests(project, "add", "add_many")
    project.write("pytest.ini", "[pytest]\naddopts = -v tests")

    assert pipeline(2, saved_plan([add], [add_many]), arguments=[FILE]) == [["add"], ["add_many"]]


def test_a_list_of_tests_narrows_what_is_shared_out(project, pipeline, evenly):
    ids = write_tests(project, "a", "b", "c")
    project.write("changed.txt", f"./{ids[0]}\n{ids[2]}")
    assert sorted(pipeline(2, "--tests=changed.txt")) == [["a"], ["c"]]

    result = evenly("shard", "plan", "-m2", "--tests=-", "--", *project.command, input="gone.py")
    assert result.exit_code == 2
    assert "does not list 1 test" in result.stderr


def test_a_files_tests_keep_their_order(project, pipeline, saved_plan):
    ids = write_tests(project, "z", "a", "m")

    assert pipeline(1, saved_plan(sorted(ids))) == [["z", "a", "m"]]


def test_ids_count_from_the_root_when_run_in_a_subfolder(
    project, pipeline, saved_plan, monkeypatch
):
    one, two = write_tests(project, "one", "two")
    saved_plan([two], [one])
    monkeypatch.chdir("tests")

    assert pipeline(2, "--plan=../plan.json") == [["two"], ["one"]]


def test_an_xdist_group_stays_on_one_machine(project, pipeline, saved_plan, evenly):
    a, b = write_tests(project, "a", "b", mark="@pytest.mark.xdist_group('db')")
    [c] = write_tests(project, "c", file="tests/test_c.py")

    shares = pipeline(2, saved_plan([a], [b, c]), arguments=["-n2", "--dist=loadgroup"])

    assert shares == [["a", "b"], ["c"]]
    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "workers", "units"), [(["-n3", "--dist=loadfile"], 3, 1), (["-nauto"], None, 2)]
)
def test_workers_count_only_if_every_machine_has_as_many(project, arguments, workers, units):
    write_tests(project, "a", "b")

    suite = shard.list_tests([*project.command, *arguments])

    assert (suite.workers, len({test.unit for test in suite.tests})) == (workers, units)


def test_a_group_that_spans_files_stays_in_one_piece_in_the_queue(project):
    for file in ("tests/test_a.py", "tests/test_b.py"):
        marked = [f"@pytest.mark.xdist_group('{x}')\ndef test_{x}(): pass\n" for x in "xy"]
        project.write(file, "".join(["import pytest\n", *marked]))

    suite = shard.list_tests([*project.command, "-n2", "--dist=loadgroup"])

    assert [test.unit for test in suite.tests] == ["@x", "@x", "@y", "@y"]


def test_a_splitter_left_in_the_settings_is_refused(project):
    write_tests(project, "a")
    project.write(
        "conftest.py", "def pytest_addoption(parser): parser.addoption('--splits', type=int)"
    )
    project.write("pytest.ini", "[pytest]\naddopts = --splits=2")

    with pytest.raises(InputError, match="Take --splits out"):
        shard.list_tests(project.command)


def test_a_file_with_dependent_tests_stays_whole(project):
    write_tests(project, "a", "b", mark="@pytest.mark.dependency()")

    assert {test.group for test in shard.list_tests(project.command).tests} == {FILE}


def test_a_run_may_go_on_after_a_collection_error(project, evenly):
    write_tests(project, "a")
    project.write("tests/test_broken.py", "import no_such_module")
    command = [*project.command, "--continue-on-collection-errors"]
    assert evenly("shard", "plan", "-m2", "-o", "plan.json", "--", *command).exit_code == 0

    results = [
        evenly("shard", "run", "--plan=plan.json", f"--shard={number}/2", "--", *command)
        for number in (1, 2)
    ]

    assert [result.exit_code for result in results] == [1, 1]
    assert project.ran() == ["a"]


def test_a_plan_is_run_with_one_collection_and_no_heavy_import(project, saved_plan):
    project.write("conftest.py", f"{NOTE_PY}\nnote('collected')")
    plan = saved_plan(write_tests(project, "a"))
    evenly = [sys.executable, "-X", "importtime", "-c", "from scheduler.cli import main; main()"]
    line = [
        *evenly,
        "shard",
        "run",
        plan,
        "--shard=1/1",
        "--",
        *project.command,
        "--junitxml=a.xml",
    ]

    done = subprocess.run(line, capture_output=True, text=True, check=True)

    assert project.ran() == ["collected", "a"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported.isdisjoint({"pandas", "numpy"})


def test_a_second_start_of_pytest_runs_the_same_share_or_fails(project, evenly, saved_plan, capfd):
    a, b = write_tests(project, "a", "b")
    script = ["sh", "-c", '"$@" && "$@" && "$@" -k test_b', "sh", *project.command]

    result = evenly("shard", "run", saved_plan([a], [b]), "--shard=1/2", "--", *script)

    assert (result.exit_code, project.ran()) == (pytest.ExitCode.USAGE_ERROR, ["a", "a"])
    assert "starts pytest more than once" in capfd.readouterr().err


def test_more_ids_than_a_command_line_holds(project, pipeline):
    tests = project.add("long", *(f"{number}{'x' * 20_000}" for number in range(110)))

    assert pipeline(1, arguments=["-q"]) == [tests]


def test_the_runners_exit_code_is_passed_on(project, evenly):
    project.write(FILE, "import pytest\ndef test_it():\n    pytest.exit('enough', 7)")

    assert evenly("shard", "run", "--shard=1/1", "--", *project.command).exit_code == 7


def test_the_ci_names_the_machine(project, evenly, saved_plan):
    one, two = write_tests(project, "one", "two")
    variables = {"GITLAB_CI": "true", "CI_NODE_INDEX": "2", "CI_NODE_TOTAL": "2"}

    result = evenly("shard", "run", saved_plan([one], [two]), "--", *project.command, env=variables)

    assert project.ran() == ["two"]
    assert "Machine 2 of 2" in result.stderr


@pytest.mark.parametrize(("plan", "total"), [("plan.json", 1), ("plan.json", 3), ("plan.csv", 3)])
def test_a_plan_for_other_machines_is_refused(project, evenly, saved_plan, plan, total):
    a, b, c = write_tests(project, "a", "b", "c")
    saved_plan([a, b], [c])
    Path("plan.csv").write_text(f"test,machine\n{a},1\n{b},1\n{c},2\n")

    result = evenly("shard", "run", f"--plan={plan}", f"--shard=1/{total}", "--", *project.command)

    assert result.exit_code == 2
    assert "is for 2 machines" in result.stderr
    assert project.ran() == []


@pytest.mark.parametrize("arguments", [[], ["-n2"]])
def test_a_shared_fixtures_time_is_learnt_as_set_up(project, pipeline, arguments):
    fixture = "@pytest.fixture(scope='module', autouse=True)\ndef slow():\n"
    body = "    time.sleep(0.2)\n    yield\n    time.sleep(0.1)\n"
    project.write("conftest.py", f"import time, pytest\n{fixture}{body}")
    suite = shard.Suite.of(write_tests(project, "a", "b"))

    pipeline(1, arguments=arguments)

    estimates = shard.estimate(shard.read_timings([Path("reports")]), suite)
    assert estimates.setup[FILE] >= 299
    assert estimates.ms.sum() < estimates.setup[FILE]


def test_a_fixture_that_workers_repeat_counts_once(tmp_path):
    times = {"set-up on gw0": 4, "teardown on gw0": 1, "set-up on gw1": 3}
    names = dict(zip(times, "aab", strict=True))
    properties = "".join(
        f'<property name="file {step} in t.py::{names[step]}" value="{seconds}"/>'
        for step, seconds in times.items()
    )
    cases = "".join(f'<testcase classname="t" name="{name}" time="5"/>' for name in "ab")

    tests = read_junit(f'<testsuite name="pytest">{properties}{cases}</testsuite>')

    assert [(test.seconds, test.setup) for test in tests] == [(1, 4), (2, 4)]


def test_a_subtests_time_counts_once(project, pipeline):
    body = "    start = perf_counter()\n    with subtests.test(): sleep(0.2)\n"
    note = "    Path('took').write_text(str(perf_counter() - start))\n"
    imports = "from pathlib import Path\nfrom time import perf_counter, sleep\n"
    project.write(FILE, f"{imports}def test_it(subtests):\n{body}{note}")

    pipeline(1)

    (seconds,) = shard.read_timings("reports").observations["seconds"]
    assert round(seconds / float(Path("took").read_text())) == 1


def test_two_packages_share_ids_a_results_folder_and_a_history(project, evenly, monkeypatch):
    for package in ("api", "worker"):
        project.write(f"{package}/pytest.ini", "")
        write_tests(project, "a", file=f"{package}/{FILE}")
        monkeypatch.chdir(project.root / package)
        plan = f"../{package}.json"
        evenly("shard", "plan", "-m1", "-o", plan, "--", *project.command)
        command = [*project.command, f"--junitxml=../results/{package}.xml"]
        evenly("shard", "run", "--plan", plan, "--shard=1/1", "--", *command)
    monkeypatch.chdir(project.root)

    assert evenly("shard", "verify", "api.json", "results").exit_code == 0
    assert "2 tests" in evenly("shard", "record", "results", "--into=history.csv").stdout
    Path("results/api.xml").unlink()
    assert evenly("shard", "verify", "api.json", "results").exit_code == 1


def test_a_suite_is_named_after_pytests_root_wherever_it_is_started(project):
    project.write(".git/HEAD", "")
    project.write("packages/api/pytest.ini", "")
    write_tests(project, "a", file=f"packages/api/{FILE}")

    suite = shard.list_tests([*project.command, "packages/api"])

    assert shard.plan(None, 1, tests=suite).saved().suite == "packages/api"


def test_the_entries_of_a_matrix_share_a_plan(project, evenly, pipeline, saved_plan):
    plan = saved_plan(write_tests(project, "a"))

    pipeline(1, plan, "--suite=3.12")

    assert evenly("shard", "verify", "plan.json", "reports", "--suite=3.12").exit_code == 0
    assert evenly("shard", "verify", "plan.json", "reports", "--suite=3.13").exit_code == 1


def test_a_gitlab_matrix_job_does_not_run_half_of_the_tests(project, evenly):
    write_tests(project, "a", "b")
    variables = {"GITLAB_CI": "true", "CI_NODE_INDEX": "1", "CI_NODE_TOTAL": "2"}

    result = evenly("shard", "run", "--", *project.command, env=variables)

    assert (result.exit_code, project.ran()) == (2, [])
    assert "--shard" in result.stderr
