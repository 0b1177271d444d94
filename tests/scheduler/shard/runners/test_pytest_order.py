"""Evenly chooses the order of tests under xdist, unless the user has chosen one."""

import pytest

from scheduler import shard
from scheduler.shard.runners.pytest.hooks.evenly_pytest.units import Units
from tests.scheduler.shard.runners.projects import NOTE_PY

RUNNER = "pytest"
SLOW_LAST = "def pytest_collection_modifyitems(items): items.sort(key=lambda i: 'slow' in i.name)"
TWO_SERVERS = (
    "import pytest\n@pytest.fixture(scope='session', autouse=True, params='xy')\ndef server(): pass"
)


@pytest.fixture
def ids(project):
    for file in "ab":
        tests = [f"def test_{name}(): note('{file} {name}')" for name in ("slow", "quick")]
        project.write(f"test_{file}.py", "\n".join([NOTE_PY, *tests]))
    return [f"test_{file}.py::test_{name}" for file in "ab" for name in ("slow", "quick")]


def test_xdist_starts_new_tests_and_then_follows_the_plan(ids, pipeline, saved_plan):
    plan = saved_plan([ids[3], ids[2], ids[0]])

    assert pipeline(1, plan, arguments=["-n1"]) == [["a quick", "b quick", "b slow", "a slow"]]


def test_the_users_order_beats_the_plans(project, ids, pipeline, saved_plan):
    project.write("conftest.py", SLOW_LAST)

    shares = pipeline(1, saved_plan(ids[::-1]), arguments=["-n1"])

    assert shares == [["a quick", "b quick", "a slow", "b slow"]]


@pytest.mark.parametrize(
    ("conftest", "arguments", "last_stage"),
    [(SLOW_LAST, [], [0, 2]), (SLOW_LAST, ["--ff"], []), (TWO_SERVERS, [], [])],
    ids=["conftest", "failed first", "fixtures"],
)
def test_only_an_order_that_tests_may_need_has_stages(
    project, ids, conftest, arguments, last_stage
):
    project.write("conftest.py", conftest)

    suite = shard.list_tests([*project.command, "-n2", *arguments])

    assert not suite.reorderable
    assert {t.id: t.stage for t in suite.tests if t.stage} == {ids[i]: 1 for i in last_stage}


def test_the_users_own_scheduler_is_kept(project, ids, evenly, saved_plan, capfd):
    project.write(
        "conftest.py",
        "from xdist.scheduler import LoadScheduling\nclass Mine(LoadScheduling): pass\n"
        "def pytest_xdist_make_scheduler(config, log): return Mine(config, log)",
    )

    plan = saved_plan(ids[:1], ids[1:])

    result = evenly("shard", "run", plan, "--shard=1/2", "--", *project.command, "-n1", "-v")

    assert (result.exit_code, project.ran()) == (0, ["a slow"])
    assert "scheduling tests via Mine" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("facts", "second", "third"), [({}, "a::2", "b::1"), ({"fixtures": True}, "b::1", "a::2")]
)
def test_a_second_worker_opens_a_file_with_fixtures_only_at_the_end(facts, second, third):
    units = Units(largest_first=False)
    units.describe({"reorderable": True, "tests": {"a::1": facts, "a::2": facts, "b::1": {}}})
    units.add(["a::1", "a::2", "b::1"])

    taken = [units.take("", {""}), units.take("", {"a"}), units.take(second[0], {"a", second[0]})]

    assert taken == [["a::1"], [second], [third]]
