import os

import pytest

from scheduler.shard.ci import OTHER_MARKERS
from scheduler.shard.model.plan_file import Row, SavedPlan
from tests.scheduler.shard.runners.projects import NODE_MODULES, PROJECTS


@pytest.fixture
def project(request, tmp_path, monkeypatch):
    """An empty project as the working directory, for the parameter's or the module's runner."""
    root = tmp_path / "my shop (é)"
    made = PROJECTS[getattr(request, "param", None) or request.module.RUNNER](root)
    if reason := made.missing():
        pytest.skip(reason)
    root.mkdir()
    made.prepare()
    monkeypatch.chdir(root)
    monkeypatch.setenv("LEDGER", str(tmp_path / "ledger"))
    monkeypatch.setenv("PATH", str(NODE_MODULES / ".bin"), prepend=os.pathsep)
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p xdist.plugin -p pytest_rerunfailures")
    # These tests plan from histories that Git does not track, which is refused in CI.
    for name in ("CI", *OTHER_MARKERS):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)  # Plugins would think it is theirs.
    return made


@pytest.fixture
def pipeline(project, evenly):
    """Runs each machine in turn, with its report in `reports/`, and gives what ran on each."""

    def run(machines, *options, launcher=(), arguments=(), form="xml"):
        shares = []
        for number in range(1, machines + 1):
            reporting, variables = project.reporting(project.root / f"reports/{number}.{form}")
            command = [*launcher, *project.command, *arguments, *reporting]
            shard = f"--shard={number}/{machines}"
            result = evenly("shard", "run", shard, *options, "--", *command, env=variables)
            assert result.exit_code == 0, result.stderr
            shares.append(project.ran())
        return shares

    return run


@pytest.fixture
def saved_plan(project):
    """Writes a plan that puts each list of ids on a machine, and gives the option that names it."""

    def write(*shares, seconds=1.0):
        rows = [Row(id, number, seconds) for number, ids in enumerate(shares, 1) for id in ids]
        project.write("plan.json", SavedPlan(len(shares), tuple(rows)).to_json())
        return "--plan=plan.json"

    return write
