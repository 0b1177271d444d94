import json
import subprocess
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError
from tests.scheduler.shard.runners.hooks import give, started, statuses
from tests.scheduler.shard.runners.projects import OLDEST_MODULES

RUNNER = "vitest"
SLEEP = "new Promise((done) => setTimeout(done, 200))"


def configure(project, **settings):
    project.write("vitest.config.mjs", f"export default {json.dumps({'test': settings})}")


def write(project, stem, code):
    project.write(f"{stem}.test.js", f"{project.header}\n{code}")
    return f"{stem}.test.js"


def test_batches_make_one_run_and_workers_keep_their_own_numbers(project):
    # Each of these two files waits for the other, so they need two workers at once.
    meet = "fs.mkdirSync('workers/' + process.env.VITEST_POOL_ID);"
    meet += f"while (fs.readdirSync('workers').length < 2) await {SLEEP};"
    Path("workers").mkdir()
    pair = [write(project, stem, f"test('it', async () => {{ {meet} }});") for stem in "ab"]
    rest = [
        write(project, "broken", "nonsense("),
        write(
            project, "unhandled", f"test('it', () => {{ Promise.reject({{}}); return {SLEEP}; }});"
        ),
        write(project, "skipped", "test.skip('it', () => {});"),
        project.file("retried"),
    ]
    project.add("retried", "flaky")
    project.add("other", "it")
    configure(project, maxWorkers=2, reporters=["json", "blob"], outputFile={"json": "out.json"})

    with started(*project.command, again=True) as runner:
        assert (runner.live, runner.workers, runner.suite.reorderable) == (True, 2, True)
        assert set(statuses(give(runner, pair)).values()) == {"passed"}
        ended = give(runner, rest)
        give(runner, [], last=True)

    assert [ended[file].status for file in rest] == ["failed", "failed", "skipped", "passed"]
    assert ended[project.file("retried")].retries == 1
    reported = [
        Path(file["name"]) for file in json.loads(Path("out.json").read_text())["testResults"]
    ]
    assert sorted(reported) == sorted(project.root / file for file in pair + rest)
    assert [path.name for path in Path(".vitest-reports").iterdir()] == ["blob-1-2-start-2.json"]
    assert runner.exited == (1, False)


def test_a_script_runs_the_files_in_the_given_order_and_imports_count_as_set_up(project):
    [small], large = project.add("small", "it"), project.add("large", "one", "two")
    slow = write(project, "slow", f"await {SLEEP}; test('it', () => {SLEEP});")
    script = "NODE_OPTIONS= vitest --pool=threads --maxWorkers=1 && touch after"
    project.write("package.json", json.dumps({"scripts": {"test": script}}))

    with started("npm", "test") as runner:
        ended = give(runner, [slow, project.file("small"), project.file("large")], last=True)

    assert (project.ran(), runner.suite.workers) == ([small, *large], 1)
    assert min(ended[slow].seconds, ended[slow].setup) > 0.19
    assert (runner.exited, Path("after").exists()) == ((0, False), True)


def test_projects_have_their_own_roots_and_keep_their_order(project):
    stems = ["web/cart", "web/admin/cart", "api/cart"]
    [web], _, [api] = (project.add(stem, "it") for stem in stems)
    orders = {"web": 2, "api": 1}
    settings = [
        {"name": name, "root": f"tests/{name}", "sequence": {"groupOrder": order}}
        for name, order in orders.items()
    ]
    again = {**settings[1], "name": "api again"}
    configure(project, maxWorkers=3, projects=[{"test": each} for each in [*settings, again]])
    files = [project.file(stem) for stem in stems]

    with started(*project.command) as runner:
        stages = {test.id: test.stage for test in runner.suite.tests}
        give(runner, [files[0], files[2]])
        assert project.ran() == [api, api, web]
        give(runner, [], last=True)

    assert [stages[file] for file in files] == [1, 1, 0]


def test_the_users_sequencer_holds(project):
    [a], [b] = project.add("a", "it"), project.add("b", "it")
    sort = "sort(files) { return files.sort((x, y) => (x.moduleId < y.moduleId ? 1 : -1)); }"
    test = f"{{ maxWorkers: 1, sequence: {{ sequencer: class {{ {sort} }} }} }}"
    project.write("vitest.config.mjs", f"export default {{ test: {test} }}")

    with started(*project.command) as runner:
        assert (runner.live, runner.suite.reorderable) == (False, False)
        give(runner, [project.file("a"), project.file("b")], last=True)

    assert project.ran() == [b, a]


def test_bail_ends_the_run_without_waiting_for_a_last_batch(project):
    failing = write(project, "failing", "test('it', () => { throw new Error(); });")
    project.add("later", "it")

    with started(*project.command, "--bail=1", "--maxWorkers=1") as runner:
        ended = give(runner, [failing, project.file("later")])

    assert (statuses(ended), project.ran()) == ({failing: "failed"}, [])
    assert runner.exited == (1, False)


def test_each_machines_blob_has_the_name_that_vitest_gives_a_shard(project, evenly):
    project.add("a", "it")
    project.add("b", "it")
    configure(project, reporters=["blob", "junit"], outputFile={"junit": "out/junit.xml"})

    for place in ("1/2", "2/2"):
        evenly("shard", "run", "--suite=web", "--shard", place, "--", *project.command)

    assert sorted(path.name for path in Path(".vitest-reports").iterdir()) == [
        "blob-1-2.json",
        "blob-2-2.json",
    ]
    assert shard.read_timings("out").suite_names == {"web"}
    merge = ["vitest", "run", "--merge-reports", "--reporter=json"]
    assert json.loads(subprocess.check_output(merge))["numPassedTests"] == 2


def test_a_listing_groups_type_tests_names_the_suite_and_leaves_reports_alone(project):
    for name in ("index.test.js", "a.test-d.ts", "b.test-d.ts"):
        project.write(f"api/{name}", "")
    project.write("api/junit.xml", "of an earlier run")
    options = ["--root", "api", "--typecheck", "--reporter=junit", "--outputFile=junit.xml"]

    suite = shard.list_tests([*project.command, *options])

    assert {test.id: test.group for test in suite.tests} == {
        "api/index.test.js": "api/index.test.js",
        "api/a.test-d.ts": "api/a.test-d.ts",
        "api/b.test-d.ts": "api/a.test-d.ts",
    }
    assert (suite.root, Path("api/junit.xml").read_text()) == (Path("api"), "of an earlier run")


def test_no_tests_pass_if_vitest_allows_it(project, evenly):
    configure(project, passWithNoTests=True)
    assert evenly("shard", "run", "--shard=1/2", "--", *project.command).exit_code == 0


def test_an_older_version_is_refused_by_name(project):
    project.write("old/package.json", '{"version": "2.0.5"}')
    project.write("old/vitest.mjs", "")

    with pytest.raises(InputError, match=r"needs Vitest 2\.1 or later, and this is Vitest 2\.0\.5"):
        shard.list_tests(["node", "old/vitest.mjs"])


def test_the_oldest_version_takes_batches(project):
    Path("node_modules").unlink()
    Path("node_modules").symlink_to(OLDEST_MODULES)
    [a], _ = project.add("a", "it"), project.add("b", "it")

    with started("node_modules/.bin/vitest", *project.command[1:]) as runner:
        assert statuses(give(runner, [project.file("a")])) == {project.file("a"): "passed"}
        give(runner, [], last=True)

    assert (project.ran(), runner.exited) == ([a], (0, False))
