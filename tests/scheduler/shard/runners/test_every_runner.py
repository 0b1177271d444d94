"""What must hold for each real runner: over all machines, every test runs exactly once."""

import shutil
from pathlib import Path

import pytest

from scheduler import shard
from tests.scheduler.shard.runners.projects import PROJECTS

pytestmark = pytest.mark.parametrize("project", PROJECTS, indirect=True)


def together(shares):
    return sorted(name for share in shares for name in share)


def suites_of_reports():
    return [shard.read_timings(path).suite_names for path in Path("reports").iterdir()]


def test_the_loop_closes_on_awkward_names_and_a_retry(project, pipeline, evenly):
    tests = [
        *project.add("cart", "add", "add many", "pay [visa] for é", "$(a) > b; 'c'"),
        *project.add("admin/cart", "add"),
        *project.add("admin/tests/cart", "add"),
        *project.add("crème brûlée (1)", "flaky"),
        *project.add("{a,b}+!c" if project.title_filter == "-k" else "[id]{a,b}+(c)", "shows"),
    ]

    first = pipeline(2, "-o", "plan.json")
    assert together(first) == sorted(tests)
    assert all(first)
    assert suites_of_reports() == [{"."}, {"."}]
    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 0
    assert evenly("shard", "record", "reports", "--into", "history.csv").exit_code == 0

    shutil.rmtree("reports")
    second = pipeline(2, "history.csv", "-o", "plan.json", form=project.other_format)
    assert together(second) == sorted(tests)
    assert suites_of_reports() == [{"."}, {"."}]
    planned = shard.Suite.of(row.test for row in shard.read_plan("plan.json").rows)
    assert shard.estimate(shard.read_timings([Path("history.csv")]), planned).known.all()

    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 0
    min(Path("reports").iterdir()).unlink()
    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 1


def test_a_saved_plan_gains_a_new_test_and_loses_a_deleted_one(project, pipeline, evenly):
    tests = project.add("kept", "one")
    project.add("deleted", "one")
    planning = evenly("shard", "plan", "-m2", "-o", "plan.csv", "--", *project.command)
    assert planning.exit_code == 0
    assert project.ran() == []

    Path(project.file("deleted")).unlink()
    tests += project.add("kept", "two", "one")[:1] + project.add("new", "one")

    assert together(pipeline(2, "--plan", "plan.csv")) == sorted(tests)


def test_filters_hold_and_a_spare_machine_starts_nothing(project, pipeline):
    wanted, _ = project.add("cart", "wanted", "other")
    project.add("login", "wanted")
    filters = [project.file("cart"), project.title_filter, "wanted"]

    shares = pipeline(2, launcher=project.launcher, arguments=filters)

    assert shares == [[wanted], []]
    assert [path.name for path in Path("reports").iterdir()] == ["1.xml"]


def test_a_listing_that_fails_runs_nothing(project, evenly, capfd):
    project.add("cart", "add")
    # Jest, Vitest and Go list files without loading them, so their settings must break.
    broken = {"jest": "jest.config.js", "vitest": "vitest.config.js", "go": "go.mod"}
    project.write(broken.get(type(project).__name__.lower(), project.file("bad")), "no_such_name")

    result = evenly("shard", "run", "--shard=1/2", "--", *project.command)

    # A runner that lists its tests while it runs reports the error itself.
    assert result.exit_code == (2 if "could not be listed" in result.stderr else 1)
    assert "no_such_name" in result.stderr + "".join(capfd.readouterr())
    assert project.ran() == []
