"""Cypress is not installed for these tests. They check the commands that are built for it."""

import json
import sys
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.runners.common.adapter import Batch
from scheduler.shard.runners.cypress import adapter as cypress
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.runners.labels import label_of
from scheduler.shard.running.outcomes import outcomes
from tests.scheduler.shard.runners.projects import select

RUN = ["npx", "cypress", "run"]
SPECS = ["cypress/e2e/admin/cart.cy.ts", "cypress/e2e/cart.cy.js"]


@pytest.fixture(autouse=True)
def specs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    touch(*SPECS, "cypress/e2e/page.js", "src/button.cy.tsx", "node_modules/x/y.cy.js")
    configure("e2e: { baseUrl: 'http://localhost' }")


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def configure(settings, path="cypress.config.ts"):
    Path(path).write_text(f"export default defineConfig({{\n{settings}\n}})")


@pytest.mark.parametrize(
    ("settings", "arguments", "expected"),
    [
        ("e2e: { /* specPattern: x */ }", [], SPECS),
        ("e2e: { specPattern: 'src/**/*.{ts,tsx}' }", [], ["src/button.cy.tsx"]),
        ('e2e: { specPattern: ["**/*.cy.js",\n "**/*.cy.ts",], }', [], SPECS),
        ("e2e: { excludeSpecPattern: '**/admin/*' }", [], SPECS[1:]),
        ("component: { specPattern: 'src/*' }, e2e: {}", [], SPECS),
        ("component: { specPattern: 'src/*' }, e2e: {}", ["--component"], ["src/button.cy.tsx"]),
        ("component: {}, e2e: {}", ["--component"], ["src/button.cy.tsx"]),
        ("e2e: { specPattern: './cypress/**/*.cy.*' }", [], SPECS),
        ("e2e: { specPattern }", ["--spec", "cypress/**/*.cy.{js,ts},none.js"], SPECS),
        ("e2e: {}", ["--spec", "cypress/e2e/**/*,src/button.cy.tsx"], SPECS),
        ("e2e: {}", ["--spec", "./cypress/e2e/"], SPECS),
        ("e2e: {}", ["--spec", "cypress/e2e/admin"], SPECS[:1]),
    ],
)
def test_the_specs_are_found(settings, arguments, expected):
    configure(settings)

    assert list(shard.list_tests(RUN + arguments).listed) == expected


def test_specs_behind_a_link_are_found():
    touch("common/login.cy.js")
    Path("cypress/e2e/common").symlink_to("../../common")

    assert "cypress/e2e/common/login.cy.js" in shard.list_tests(RUN).listed


def test_a_project_in_another_folder():
    touch("web/cypress/e2e/a.cy.js")
    configure("e2e: {}", "web/ci.config.js")

    suite = shard.list_tests([*RUN, "--project", "web", "--config-file", "ci.config.js"])

    assert suite.listed == ("web/cypress/e2e/a.cy.js",)


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        ("e2e: { specPattern }", []),
        ("e2e: { specPattern: 'a/' + name }", []),
        ("e2e: { specPattern: `${root}/*` }", []),
        ("e2e: { specPattern: 'a', setup(config) { config.specPattern = 'b' } }", []),
        ("e2e: { ...base }", []),
        ("e2e: base", []),
        ("e2e: {}", ["--config", "specPattern=src/*"]),
    ],
)
def test_a_pattern_that_would_be_a_guess_is_refused(settings, arguments):
    configure(settings)

    with pytest.raises(InputError, match="--spec"):
        shard.list_tests(RUN + arguments)


def test_the_share_replaces_spec_and_keeps_the_other_options():
    touch("cypress/e2e/[id] (a,b).cy.js")

    with open_adapter([*RUN, "-s", "cypress/**/*.cy.*", "--browser", "firefox"]) as runner:
        [command] = select(runner, [SPECS[1], "cypress/e2e/[id] (a,b).cy.js"])

    globs = "cypress/e2e/cart.cy.js,cypress/e2e/[[]id] [(]a?b[)].cy.js"
    assert command.words == (*RUN, "--browser", "firefox", "--spec", globs)


def test_a_spec_that_cannot_be_told_from_another_is_refused():
    touch("cypress/e2e/a,b.cy.js", "cypress/e2e/a-b.cy.js")

    with (
        open_adapter(RUN) as runner,
        pytest.raises(InputError, match="cannot tell 'cypress/e2e/a-b"),
    ):
        select(runner, ["cypress/e2e/a,b.cy.js"])


def test_every_batch_runs_though_one_fails_and_keeps_the_screenshots(evenly, monkeypatch):
    monkeypatch.setattr(cypress, "LONGEST_LINE", 40)
    Path("cypress.js").write_text(
        "import json, os, sys\n"
        "call = [sys.argv[-1], os.environ.get('CYPRESS_trashAssetsBeforeRuns')]\n"
        "print(json.dumps(call), file=open('calls', 'a'))\n"
        "sys.exit(3 if 'admin' in sys.argv[-1] else 0)\n"
    )

    result = evenly("shard", "run", "--shard=1/1", "--", sys.executable, "cypress.js", "run")

    calls = [json.loads(line) for line in Path("calls").read_text().splitlines()]
    assert calls == [[SPECS[0], None], [SPECS[1], "false"]]
    assert result.exit_code == 3


def test_a_later_start_keeps_the_screenshots():
    with open_adapter(RUN) as runner:
        [command] = runner.select(Batch(SPECS, runner.list_tests(), Shard(1, 1), start=2))

    assert command.variables == {"CYPRESS_trashAssetsBeforeRuns": "false"}


def write_report(name, spec, case):
    Path(name).write_text(
        f'<testsuites name="Mocha Tests" time="1.5"><testsuite name="Root Suite" file="{spec}"/>'
        f'<testsuite name="cart"><testcase name="pays" time="1.5">{case}</testcase>'
        "</testsuite></testsuites>"
    )


@pytest.mark.parametrize(
    ("cases", "code", "expected"),
    [
        (["", "<failure/>"], 1, ["passed 1.5", "failed 1.5"]),
        (["<skipped/>", ""], 0, ["skipped 1.5", "passed 1.5"]),
        ([""], 1, ["failed 1.5", "failed nan"]),
        (["", "<cut"], 1, ["failed 1.5", "failed nan"]),
        ([], 0, ["passed nan", "passed nan"]),
    ],
)
def test_specs_end_as_this_starts_reports_say_or_else_by_the_exit_code(cases, code, expected):
    with open_adapter([*RUN, "-o", "mochaFile=[hash].xml"]) as runner:
        batch = Batch(SPECS, runner.list_tests(), Shard(1, 1))
        for number, case in enumerate(cases):
            write_report(f"{number}.xml", SPECS[number], case)
        told = outcomes(runner, batch, code, runner.report_files())
        ended = {each.test: f"{each.status} {each.seconds}" for each in told}

    assert ended == dict(zip(SPECS, expected, strict=True))


def test_cypress_splits_variables_are_refused(monkeypatch):
    monkeypatch.setenv("SPLIT", "4")
    monkeypatch.setenv("SPLIT_INDEX", "0")
    with pytest.raises(InputError, match="Unset SPLIT"):
        shard.list_tests(RUN)


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        ("e2e: {}", ["--reporter-options", "mochaFile=results/[hash].xml,toConsole=true"]),
        ("e2e: {}, reporterOptions: { mochaFile: `results/${id}.xml` }", []),
        ("e2e: {}, reporterOptions: { configFile: 'reporters.json' }", []),
    ],
)
def test_the_reports_are_the_new_files_that_mocha_file_names(evenly, settings, arguments):
    configure(settings)
    Path("reporters.json").write_text('{"options": {"mochaFile": "results/[suiteName].xml"}}')
    reports = [Path(name) for name in ("results/earlier.xml", "results/3fa2.xml", "other/3fa2.xml")]
    touch(*reports)
    reports[0].write_text("<testsuite></testsuite>")
    Path("cypress.js").write_text(
        "for folder in 'results', 'other':\n"
        "    print('<testsuite></testsuite>', file=open(folder + '/3fa2.xml', 'w'))\n"
    )

    evenly("shard", "run", "--shard=1/1", "--", sys.executable, "cypress.js", "run", *arguments)

    assert [path for path in reports if label_of(path.read_text())] == [Path("results/3fa2.xml")]
