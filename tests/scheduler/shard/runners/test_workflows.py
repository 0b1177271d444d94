"""The documented workflows: GitHub's is linted, and GitLab's scripts are run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

RUNNER = "pytest"
PAGE = Path(__file__).parents[4] / "docs" / "workflows.md"
QUEUE_GITHUB, QUEUE_GITLAB, PLAN_GITHUB, PLAN_GITLAB = re.findall(
    r"```yaml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL
)


def run_gitlab(workflow, **variables):
    settings = YAML(typ="safe").load(workflow)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    jobs = {name: job for name, job in settings.items() if "script" in job}
    for name in sorted(jobs, key=lambda name: settings["stages"].index(jobs[name]["stage"])):
        total = jobs[name].get("parallel", 1)
        for index in range(1, total + 1):
            ci = {"GITLAB_CI": "true", "CI_NODE_INDEX": str(index), "CI_NODE_TOTAL": str(total)}
            ci["CI_JOB_NAME"] = f"{name} {index}/{total}" if total > 1 else name
            script = "\n".join(jobs[name]["script"])
            environment = {**os.environ, **ci, **variables, "PATH": path}
            subprocess.run(["sh", "-ec", script], env=environment, check=True)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("workflow", [QUEUE_GITHUB, PLAN_GITHUB], ids=["queue", "plan"])
def test_actionlint_accepts_the_github_workflow(workflow):
    done = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (0, "")


def test_the_gitlab_jobs_share_a_queue(project, evenly):
    tests = project.add("cart", *"abcde")

    run_gitlab(QUEUE_GITLAB, EVENLY_QUEUE="queue", CI_PIPELINE_ID="12")

    assert sorted(project.ran()) == tests
    assert "Run 12 has 5 tests: 0 missing" in evenly("shard", "verify", "--queue=queue").stdout


def test_the_gitlab_jobs_run_each_test_once_and_start_a_history(project):
    tests = project.add("cart", *"abcde")

    run_gitlab(PLAN_GITLAB)

    assert sorted(project.ran()) == tests
    assert Path("history.csv").read_text().count("::test_it[") == len(tests)
