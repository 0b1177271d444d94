import subprocess
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.runner import start_runner
from tests.scheduler.shard.runners.projects import NOTE_JS, OLDEST_MODULES, Playwright

RUNNER = "playwright"
HEADER = f"""{Playwright.header}{NOTE_JS}
const body = () => note([test.info().project.name, ...test.info().titlePath].join(' ').trim());
"""


def one_by_one(project, saved_plan):
    """A plan that deals the tests out to two machines in turn, whatever must stay together."""
    ids = shard.list_tests(project.command).listed
    return saved_plan(ids[::2], ids[1::2])


def run_last_batch(runner, tests):
    runner.give(tests, last=True)
    events = []
    while not runner.exited:
        events.append(runner.next_event())
    return [event for event in events if isinstance(event, Observation)]


def statuses(ended):
    return {each.test.partition("::")[2]: each.status for each in ended}


def names_in(folder, pattern="*"):
    return sorted(path.name for path in Path(folder).glob(pattern))


def test_projects_share_set_up_and_serial_groups_stay_whole(project, pipeline, saved_plan, evenly):
    browsers = [{"name": name, "dependencies": ["setup"]} for name in ("chromium", "firefox")]
    projects = [{"name": "setup", "testMatch": "*.setup.js"}, *browsers]
    project.configure(projects=projects, fullyParallel=True)
    project.write("tests/auth.setup.js", f"{HEADER} test('in', body);")
    steps = "test.describe.serial('pay', () => { test('1', body); test('2', body); });"
    project.write("tests/a.test.js", f"{HEADER} test('add', body);\n{steps}")

    shares = pipeline(2, one_by_one(project, saved_plan))

    first, second = ([name.replace(" a.test.js", "") for name in share] for share in shares)
    assert first == ["setup auth.setup.js in", "chromium add", "firefox pay 1", "firefox pay 2"]
    assert second == ["setup auth.setup.js in", "chromium pay 1", "chromium pay 2", "firefox add"]
    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 0


def test_any_test_can_be_placed_alone_and_filters_hold(project, pipeline, saved_plan):
    sources = {
        "odd": "test('a › b', body); test(' # c ', body); test('unwanted', body);",
        "prefix": "test('a', body); test.describe('a', () => test('b', body));",
        "imports": "require('./shared')(); test('own', body);",
    }
    project.write("tests/shared.js", f"{HEADER} module.exports = () => test('shared', body);")
    for stem, source in sources.items():
        project.write(project.file(stem), HEADER + source)

    shares = pipeline(2, one_by_one(project, saved_plan), arguments=["--grep-invert=unwanted"])

    assert shares == [
        ["imports.test.js shared", "odd.test.js a › b", "prefix.test.js a b"],
        ["imports.test.js own", "odd.test.js  # c", "prefix.test.js a"],
    ]


def test_the_oldest_version_places_whole_files(project, capfd):
    Path("node_modules").unlink()
    Path("node_modules/@playwright").mkdir(parents=True)
    Path("node_modules/@playwright/test").symlink_to(OLDEST_MODULES / "@playwright/test")
    project.configure(fullyParallel=True, reporter="blob")
    wanted = project.add("[id]+", "one", "two")
    project.add("admin/[id]+", "one")

    command = ["node_modules/@playwright/test/cli.js", "test", "--workers=1"]
    with (
        open_adapter(command, "playwright") as adapter,
        start_runner(adapter, Shard(2, 10)) as runner,
    ):
        tests = [test for test in runner.suite.tests if test.file == "[id]+.test.js"]
        ended = run_last_batch(runner, [test.id for test in tests])

    assert len({test.group for test in tests}) == 1
    assert sorted(project.ran()) == wanted
    assert statuses(ended) == {"one": "passed", "two": "passed"}
    assert names_in("blob-report") == ["report-02.zip"]
    assert "Error" not in capfd.readouterr().err


def test_each_test_ends_once_as_its_last_attempt_did(project):
    source = """
    test.describe('slow', () => {
      test.beforeAll(() => new Promise((done) => setTimeout(done, 300)));
      test('passes', body);
    });
    test.skip('skips', body);
    test('expected', () => { test.fail(); throw new Error(); });
    test.describe.serial('steps', () => {
      test('1', body); test('flaky', body); test('3', () => { throw new Error(); });
      test('4', body);
    });
    test('stops', () => { throw new Error(); });
    test('unreached', body);
    """
    project.write(project.file("a"), HEADER + source)

    command = [*project.command, "--max-failures=2"]
    with open_adapter(command) as adapter, start_runner(adapter, Shard(1, 1)) as runner:
        ended = run_last_batch(runner, runner.suite.listed)

    assert list(statuses(ended).items()) == [
        ("slow › passes", "passed"),
        ("skips", "skipped"),
        ("expected", "passed"),
        ("steps › 1", "passed"),
        ("steps › flaky", "passed"),
        ("steps › 3", "failed"),
        ("steps › 4", "skipped"),
        ("stops", "failed"),
    ]
    assert [each.retries for each in ended] == [0, 0, 0, 0, 1, 1, 0, 1]
    assert ended[0].setup >= 0.25
    assert runner.exited == (1, False)


def test_later_starts_keep_the_earlier_reports_and_traces(project):
    reporters = [["blob"], ["html"], ["junit", {"outputFile": "test-results/junit.xml"}]]
    project.configure(reporter=reporters, globalSetup="./start.js")
    # A program that the runner starts must not inherit the hook.
    start = "require('child_process').execSync('test -z \"$PW_TEST_REPORTER\"')"
    stop = "require('fs').appendFileSync(process.env.LEDGER, 'torn down\\n')"
    project.write("start.js", f"module.exports = () => {{ {start}; return () => {stop}; }}")
    save = "() => fs.writeFileSync(test.info().outputPath('shot.png'), '')"
    project.write(project.file("a"), f"{HEADER} test('one', {save}); test('two', {save});")

    runner = None
    with open_adapter(project.command) as adapter:
        for batch in (["a.test.js::one"], ["a.test.js::two"], []):
            with start_runner(adapter, Shard(2, 10), after=runner) as runner:
                runner.suite_name = "web"
                run_last_batch(runner, batch)
            assert runner.exited == (0, False)

    assert project.ran() == ["torn down"] * 3
    assert names_in("blob-report") == ["report-02.1.zip", "report-02.zip"]
    assert names_in("playwright-report") == ["index.1.html", "index.html"]
    assert names_in("test-results", "*.xml") == ["junit.1.xml", "junit.xml"]
    assert names_in("test-results", "*/*.png") == ["shot.png"] * 2
    merge = ["playwright", "merge-reports", "--reporter=dot", "blob-report"]
    assert "2 passed" in subprocess.check_output(merge, text=True)


def test_a_run_obeys_only_and_a_listing_refuses_it(project, pipeline):
    project.write(project.file("a"), f"{HEADER} test.only('this', body); test('that', body);")

    assert pipeline(1) == [["a.test.js this"]]
    with pytest.raises(InputError, match=r"focused with '\.only'"):
        shard.list_tests(project.command)


def test_sharding_in_the_configuration_is_refused_after_a_teardown(project, evenly):
    project.add("a", "one", "two")
    project.write("stop.js", "module.exports = () => require('fs').writeFileSync('stopped', '')")
    project.configure(shard={"current": 1, "total": 2}, globalTeardown="./stop.js")

    result = evenly("shard", "run", "--shard=1/1", "--", *project.command)

    assert (result.exit_code, project.ran()) == (2, [])
    assert "Take `shard` out" in result.stderr
    assert Path("stopped").exists()
