"""Tiny projects for the real runners.

Each test that passes adds its name to a ledger, so what ran is known without Evenly's help.
A test named `flaky` fails its first attempt.
"""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.common.adapter import Batch
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.runner import start_runner

NODE_MODULES = Path(__file__).with_name("node_modules")
OLDEST_MODULES = Path(__file__).with_name("oldest") / "node_modules"
INSTALL = "npm install --no-package-lock --prefix tests/scheduler/shard/runners"

NOTE_JS = """
const note = (name) => {
  const tried = process.env.LEDGER + '.' + encodeURIComponent(name);
  if (name.includes('flaky') && !fs.existsSync(tried)) {
    fs.writeFileSync(tried, '');
    throw new Error('first attempt');
  }
  fs.appendFileSync(process.env.LEDGER, name + '\\n');
};
"""
NOTE_PY = """
import os, pathlib, pytest

def note(name):
    tried = pathlib.Path(os.environ["LEDGER"] + ".tried")
    if "flaky" in name and not tried.exists():
        tried.touch()
        raise AssertionError("first attempt")
    with open(os.environ["LEDGER"], "a", encoding="utf-8") as ledger:
        ledger.write(name + "\\n")
"""
TEST_GO = """
func Test_%s(t *testing.T) {
    time.Sleep(20 * time.Millisecond) // With no time to share, the package would stay whole.
    ledger, _ := os.OpenFile(os.Getenv("LEDGER"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
    ledger.WriteString(%s + "\\n")
}
"""


@dataclass(frozen=True)
class Project:
    root: Path
    launcher = ("env",)
    other_format = "xml"

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def add(self, stem, *titles):
        """Writes a test file, and gives the names that its tests will note."""
        names = [f"{stem}: {title}" for title in titles]
        self.write(self.file(stem), self.source(dict(zip(titles, names, strict=True))))
        return names

    def prepare(self):
        pass

    def reporting(self, path):
        """The arguments and variables that make the runner write its report there."""
        raise NotImplementedError

    def ran(self):
        """The names noted since the last call."""
        ledger = Path(os.environ["LEDGER"])
        names = ledger.read_text("utf-8").splitlines() if ledger.exists() else []
        ledger.unlink(missing_ok=True)
        return names


class Pytest(Project):
    command = (sys.executable, "-m", "pytest", "--import-mode=importlib", "--reruns=1")
    title_filter = "-k"

    def missing(self):
        if not (find_spec("xdist") and find_spec("pytest_rerunfailures")):
            return "pytest-xdist and pytest-rerunfailures are not installed: run `uv sync`"
        return None

    def prepare(self):
        self.write("pytest.ini", "[pytest]\n")

    def file(self, stem):
        return f"tests/{stem}_test.py"

    def source(self, tests):
        mark = f"@pytest.mark.parametrize('name', {[*tests.values()]!r}, ids={[*tests]!r})"
        return f"{NOTE_PY}\n{mark}\ndef test_it(name):\n    note(name)\n"

    def reporting(self, path):
        return [f"--junitxml={path}"], {}


class Node(Project):
    launcher = ("npx",)
    other_format = "json"
    title_filter = "-t"

    def missing(self):
        if not (shutil.which("npx") and (NODE_MODULES / ".bin" / self.command[0]).exists()):
            return f"{self.command[0]} is not installed: run `{INSTALL}`"
        return None

    def prepare(self):
        self.write("package.json", "{}")
        (self.root / "node_modules").symlink_to(NODE_MODULES)

    def file(self, stem):
        return f"tests/{stem}.test.js"

    def source(self, tests):
        lines = [f"test({json.dumps(t)}, () => note({json.dumps(n)}));" for t, n in tests.items()]
        return "\n".join([self.header, NOTE_JS, *lines])


class Playwright(Node):
    command = ("playwright", "test", "--retries=1", "--workers=1")
    title_filter = "-g"
    header = "const { test } = require('@playwright/test'); const fs = require('fs');"

    def prepare(self):
        super().prepare()
        self.configure()

    def configure(self, **settings):
        config = json.dumps({"testDir": "tests", **settings})
        self.write("playwright.config.js", f"console.log('chatter'); module.exports = {config};")

    def reporting(self, path):
        if path.suffix == ".json":
            return ["--reporter=json"], {"PLAYWRIGHT_JSON_OUTPUT_FILE": str(path)}
        return ["--reporter=junit"], {"PLAYWRIGHT_JUNIT_OUTPUT_FILE": str(path)}


class Jest(Node):
    command = ("jest", "--runInBand", "--no-watchman")
    header = "const fs = require('fs'); jest.retryTimes(1);"

    def prepare(self):
        super().prepare()
        self.write("jest.config.js", "console.log('chatter'); module.exports = { transform: {} };")

    def reporting(self, path):
        if path.suffix == ".json":
            path.parent.mkdir(exist_ok=True)
            return ["--json", f"--outputFile={path}"], {}
        return ["--reporters", "jest-junit"], {"JEST_JUNIT_OUTPUT_FILE": str(path)}


class Vitest(Node):
    command = ("vitest", "run", "--retry=1", "--pool=threads")
    header = "import { test } from 'vitest'; import fs from 'node:fs';"

    def reporting(self, path):
        reporter = "json" if path.suffix == ".json" else "junit"
        return [f"--reporter={reporter}", f"--outputFile={path}"], {}


class RSpec(Project):
    command = ("rspec",)
    title_filter = "-e"

    def missing(self):
        if not shutil.which("rspec"):
            return "RSpec is not installed: run `apt install ruby-rspec ruby-rspec-junit-formatter`"
        return None

    def file(self, stem):
        return f"spec/{stem}_spec.rb"

    def source(self, tests):
        note = "File.write(ENV['LEDGER'], {} + \"\\n\", mode: 'a')".format
        lines = [f"it({json.dumps(t)}) {{ {note(json.dumps(n))} }}" for t, n in tests.items()]
        return "\n".join(["RSpec.describe 'it' do", *lines, "end"])

    def reporting(self, path):
        return ["--format", "RspecJunitFormatter", "--out", str(path)], {}


class Go(Project):
    """Its files are one package, because each package costs a link. No test is retried."""

    command = ("gotestsum", "--", "-count=1", "-vet=off")
    other_format = "json"
    title_filter = "-run"

    def missing(self):
        if not (shutil.which("go") and shutil.which("gotestsum")):
            return "Go or gotestsum is not installed: get Go 1.22 or later, and gotestsum"
        return None

    def prepare(self):
        self.write("go.mod", "module shop\n\ngo 1.22\n")

    def file(self, stem):
        return re.sub(r"\W", "X", stem) + "_test.go"

    def source(self, tests):
        functions = [(re.sub(r"\W", "X", name), json.dumps(name)) for name in tests.values()]
        header = 'package shop\n\nimport ("os"; "testing"; "time")\n'
        return header + "".join(TEST_GO % function for function in functions)

    def reporting(self, path):
        path.parent.mkdir(exist_ok=True)
        kind = "JSONFILE" if path.suffix == ".json" else "JUNITFILE"
        return [], {f"GOTESTSUM_{kind}": str(path)}


PROJECTS = {kind.__name__.lower(): kind for kind in (Pytest, Playwright, Jest, Vitest, RSpec, Go)}


def run_batches(command, *batches, tests=None):
    """Starts a runner for each batch, as the queue does. Gives each start's outcomes and code."""
    ended, runner = [], None
    with open_adapter(command, None, tests and Suite.of(tests)) as adapter:
        for batch in batches:
            with start_runner(adapter, Shard(1, 1), after=runner) as runner:
                runner.suite_name = "shop"
                runner.give(batch, last=True)
                events = []
                while not runner.exited:
                    events.append(runner.next_event())
            outcomes = {each.test: each for each in events if isinstance(each, Observation)}
            ended.append((outcomes, runner.exited.code))
    return ended


def select(adapter, tests):
    return adapter.select(Batch(tests, adapter.list_tests(), Shard(1, 1)))
