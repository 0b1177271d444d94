import json
import subprocess
import sys
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError
from tests.scheduler.shard.runners.hooks import give, started, statuses
from tests.scheduler.shard.runners.projects import INSTALL, OLDEST_MODULES

RUNNER = "jest"
SLEEP = "new Promise((done) => setTimeout(done, 200))"


def configure(project, **settings):
    project.write("jest.config.js", f"module.exports = {json.dumps({'transform': {}, **settings})}")


def test_workers_stay_up_between_batches_and_one_report_has_the_given_files(project):
    project.write("slow.test.js", f"beforeAll(() => {SLEEP}); test('it', () => {SLEEP});")
    project.write("broken.test.js", "nonsense(")
    project.write("skipped.test.js", "test.skip('it', () => {});")
    project.write("obsolete.test.js", "test('it', () => {});")
    snapshot = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\nexports[`a 1`] = `1`;"
    project.write("__snapshots__/obsolete.test.js.snap", snapshot)
    project.write("pid.js", "require('fs').appendFileSync('pids', process.pid + ' ');")
    project.add("retried", "flaky")
    project.add("other", "it")
    configure(project, setupFiles=["./pid.js"])
    rest = ["broken.test.js", "skipped.test.js", "obsolete.test.js", project.file("retried")]

    with started("jest", "--no-watchman", "-w2", "--json", "--outputFile=out.json") as runner:
        assert (runner.live, runner.workers, runner.suite.reorderable) == (True, 2, True)
        [slow] = give(runner, ["slow.test.js"]).values()
        ended = give(runner, rest)
        give(runner, [], last=True)

    assert min(slow.seconds, slow.setup) > 0.19
    assert [ended[file].status for file in rest] == ["failed", "skipped", "failed", "passed"]
    assert ended[project.file("retried")].retries == 1
    assert len(set(Path("pids").read_text().split())) == 2
    report = json.loads(Path("out.json").read_text())
    assert (report["numTotalTestSuites"], len(report["testResults"])) == (5, 5)
    assert runner.exited == (1, False)


def test_files_start_in_the_given_order_and_end_when_every_project_has_run_them(project):
    [a], [b], _ = project.add("a", "it"), project.add("b", "it"), project.add("c", "it")
    project.write("never.js", "exports.unused = true;")
    project.write("coverage/coverage-final.json", "of the first start")
    projects = [{"displayName": name, "transform": {}} for name in ("one", "two")]
    configure(project, projects=projects, collectCoverageFrom=["never.js"], collectCoverage=True)

    with started(*project.command, "--coverageReporters=json", again=True) as runner:
        for file in (project.file("b"), project.file("a")):
            assert statuses(give(runner, [file])) == {file: "passed"}
        assert project.ran() == [b, b, a, a]
        give(runner, [], last=True)

    assert Path("coverage/coverage-final.json").read_text() == "of the first start"
    assert "never.js" in Path("coverage/start-2/coverage-final.json").read_text()


def test_the_users_sequencer_and_bail_hold(project):
    _, [c] = project.add("a", "it"), project.add("c", "it")
    project.write(project.file("b"), "test('it', () => { throw new Error(); });")
    sort = "sort(tests) { return tests.sort((x, y) => (x.path < y.path ? 1 : -1)); }"
    project.write("backwards.mjs", f"export default class {{ {sort} cacheResults() {{}} }}")
    configure(project, testSequencer="./backwards.mjs", bail=1)

    with started(*project.command) as runner:
        assert (runner.live, runner.suite.reorderable) == (False, False)
        ended = give(runner, [project.file(stem) for stem in "abc"], last=True)

    assert statuses(ended) == {project.file("c"): "passed", project.file("b"): "failed"}
    assert (project.ran(), runner.exited) == ([c], (1, False))


def test_a_file_that_the_users_runner_leaves_out_is_skipped(project):
    [a], _ = project.add("a", "it"), project.add("b", "it")
    run = "runTests(tests, ...rest) { return super.runTests(tests.slice(0, 1), ...rest); }"
    base = "require('jest-runner').default"
    project.write("first.js", f"module.exports = class extends {base} {{ {run} }}")
    configure(project, runner="./first.js")

    with started(*project.command) as runner:
        ended = give(runner, [project.file("a"), project.file("b")], last=True)

    assert statuses(ended) == {project.file("a"): "passed", project.file("b"): "skipped"}
    assert (runner.live, project.ran()) == (False, [a])


def test_a_test_that_ends_jests_process_is_a_crash(project):
    project.write("fatal.test.js", "test('it', () => process.exit(0));")

    with started(*project.command) as runner:
        runner.give(["fatal.test.js"], last=False)
        events = [runner.next_event() for _ in range(3)]

    assert [event for event in events if event] == [("fatal.test.js",), (0, True)]


def test_a_script_with_other_programs_node_options_and_a_second_start(project, saved_plan, capfd):
    [a], [b], _ = project.add("a", "it"), project.add("b", "it"), project.add("skip", "it")
    project.write("env.js", "expect(process.env.NODE_OPTIONS).toBe('--no-warnings');")
    configure(project, setupFilesAfterEnv=["./env.js"])
    keep = "(paths) => ({ filtered: paths.filter((path) => !path.endsWith('skip.test.js')) })"
    project.write("mine.js", f"module.exports = {keep}")
    jest = "NODE_OPTIONS=--no-warnings jest -i --no-watchman --filter ./mine.js"
    script = f"touch before && {jest} && {jest} b.test && touch after"
    project.write("package.json", json.dumps({"scripts": {"test": script}}))
    saved_plan([project.file("a"), project.file("skip")], [project.file("b")])

    suite = shard.list_tests(["npm", "test"])
    assert (suite.listed, suite.workers) == ((project.file("a"), project.file("b")), 1)
    assert (Path("before").exists(), Path("after").exists(), project.ran()) == (True, False, [])

    assert shard.run(["npm", "test"], "plan.json", (1, 2)) == 0
    assert (Path("after").exists(), project.ran()) == (True, [a, b])
    assert "starts Jest more than once" in capfd.readouterr().err


def test_workers_take_the_largest_file_first(project):
    project.add("a", "one")
    project.add("b", "one", "two")

    suite = shard.list_tests(["jest", "--no-watchman", "--maxWorkers", "3"])

    assert [test.id for test in suite.tests] == ["tests/b.test.js", "tests/a.test.js"]
    assert suite.workers == 3


def test_no_tests_is_a_failure_unless_jest_allows_it(project, evenly):
    run = ["shard", "run", "--shard=1/2", "--", *project.command]
    assert "finds no tests" in evenly(*run).stderr

    configure(project, passWithNoTests=True)
    assert evenly(*run).exit_code == 0


def test_a_report_that_the_shell_sends_to_a_file_is_labelled(project):
    configure(project)  # It prints nothing.
    project.add("a", "it")
    run = [Path(sys.executable).with_name("evenly"), "shard", "run", "--suite=web", "--shard=1/1"]

    with Path("report.json").open("w") as report:
        subprocess.run([*run, "--", *project.command, "--json"], stdout=report, check=True)

    assert shard.read_timings("report.json").suite_names == {"web"}


def test_the_oldest_version_takes_batches(project):
    oldest = OLDEST_MODULES / "jest/bin/jest.js"
    if not oldest.exists():
        pytest.skip(f"The oldest Jest is not installed: run `{INSTALL}`")
    Path("node_modules").unlink()  # Jest hands over to the project's own version.
    [a], _ = project.add("a", "it"), project.add("b", "it")

    with started("node", str(oldest), *project.command[1:]) as runner:
        assert statuses(give(runner, [project.file("a")])) == {project.file("a"): "passed"}
        give(runner, [], last=True)

    assert (project.ran(), runner.exited) == ([a], (0, False))


def test_an_older_version_is_refused_by_name(project):
    project.write("old/node_modules/jest-config/package.json", '{"version": "26.6.3"}')
    project.write("old/node_modules/jest-config/index.js", "exports.readConfigs = () => {};")
    project.write("old/jest.js", "require('jest-config').readConfigs({});")

    with pytest.raises(InputError, match=r"needs Jest 27 or later, and this is Jest 26\.6\.3"):
        shard.list_tests(["node", "old/jest.js"])
