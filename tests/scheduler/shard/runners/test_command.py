import json

import pytest

from scheduler.errors import InputError
from scheduler.shard.runners.detect import open_adapter


@pytest.mark.parametrize(
    ("line", "name", "adapter", "expected"),
    [
        ("jest a", None, "Jest", "jest a NEW"),
        ("npx -p jest -y jest@30 -- a", None, "Jest", "npx -p jest -y jest@30 NEW -- a"),
        ("node jest/bin/jest.js", None, "Jest", "node jest/bin/jest.js NEW"),
        ("npm exec playwright test", None, "Playwright", "npm exec playwright test -- NEW"),
        (
            "npm exec -- playwright test -- a",
            None,
            "Playwright",
            "npm exec -- playwright test NEW -- a",
        ),
        ("npm test", "jest", "Jest", "npm test -- NEW"),
        ("npm test -- --ci", "jest", "Jest", "npm test -- --ci NEW"),
        ("yarn e2e", "playwright", "Playwright", "yarn e2e NEW"),
        ("bundle exec rspec spec/jest", None, "RSpec", "bundle exec rspec spec/jest NEW"),
        (
            "uv run --with jest pytest",
            None,
            "Pytest",
            "uv run --with jest pytest NEW",
        ),
    ],
)
def test_options_are_added_where_the_runner_reads_them(line, name, adapter, expected):
    with open_adapter(line.split(), name) as runner:
        assert type(runner).__name__ == adapter
        assert str(runner.command.plus("NEW")) == expected


@pytest.mark.parametrize(
    ("line", "name", "message"),
    [
        ("", None, "after --"),
        ("make test", None, "add --runner"),
        ("npx jest", "jets", "Did you mean 'jest'"),
        ("npx jest --shard=1/2", None, "Take --shard out"),
        ("npx cypress run --parallel", None, "Take --parallel out"),
    ],
)
def test_a_command_that_cannot_be_shared_out_is_refused(line, name, message):
    with pytest.raises(InputError, match=message), open_adapter(line.split(), name):
        pass


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    texts = {
        "test": "tsc&&NODE_OPTIONS='-r a' jest --config e2e/cypress | tee log",
        "unit": "cross-env CI=1 vitest",
        "check:unit": "npm run -s unit -- --coverage",
        "check:again": "yarn check:again",
        "by-pattern": "run-s --silent check:*",
        "by-regex": 'pnpm run "/^check:.*/"',
        "prebuild": "vitest run",
        "both": "npm test; npm run unit",
        "unclosed": "echo 'jest",
    }
    (tmp_path / "web/src").mkdir(parents=True)
    (tmp_path / "web/package.json").write_text(json.dumps({"scripts": texts}))
    monkeypatch.chdir(tmp_path / "web/src")


@pytest.mark.parametrize(
    ("line", "runner"),
    [
        ("npm t", "jest"),
        ("npm test -- -w 2", "jest"),
        ("npm --prefix .. run unit", "vitest"),
        ("env CI=1 yarn check:unit", "vitest"),
        ("pnpm by-pattern", "vitest"),
        ("pnpm run by-regex", "vitest"),
        ("npm run-script build", "vitest"),
    ],
)
def test_the_runner_is_found_in_a_script(scripts, line, runner):
    with open_adapter(line.split()) as adapter:
        assert (adapter.command.runner, adapter.command.scripted) == (runner, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("npm run both", "starts jest and vitest"),
        ("npm run unclosed", "add --runner"),
        ("npm test --workspace=api", "add --runner"),
    ],
)
def test_a_script_without_one_clear_runner_is_refused(scripts, line, message):
    with pytest.raises(InputError, match=message), open_adapter(line.split()):
        pass


@pytest.mark.parametrize(
    ("words", "count"),
    [("-w4", 4), ("-w 4", 4), ("--maxWorkers=2 -w=4", 4), ("-w 50%", None), ("--watch", None)],
)
def test_a_count_is_read_however_it_is_written(words, count):
    with open_adapter(["jest", *words.split()]) as runner:
        assert runner.command.count("--maxWorkers", "-w") == count


@pytest.mark.parametrize("options", ["old.csv", "--workers 2"])
def test_options_that_a_given_plan_would_ignore_are_refused(evenly, options):
    result = evenly("shard", "run", "--plan=plan.json", *options.split(), "--", "pytest")

    assert result.exit_code == 2
    assert "Leave out" in result.stderr
