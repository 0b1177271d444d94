import shlex
import subprocess

import pytest

from scheduler.errors import InputError
from scheduler.shard.ci import Shard, commit_id, in_ci, pipeline_id, this_shard


def variables(line):
    return dict(pair.split("=") for pair in shlex.split(line))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=3 'CI_JOB_NAME=unit: py 1/3'", (1, 3)),
        ("GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=1 'CI_JOB_NAME=test: [3.12]'", (1, 1)),
        ("GITLAB_CI=true CI_NODE_TOTAL=1", (1, 1)),
        ("HEROKU_TEST_RUN_ID=x CI_NODE_INDEX=1 CI_NODE_TOTAL=3", (2, 3)),
        ("SEMAPHORE_JOB_INDEX=3 SEMAPHORE_JOB_COUNT=3", (3, 3)),
        ("SYSTEM_JOBPOSITIONINPHASE=1 SYSTEM_TOTALJOBSINPHASE=3", (1, 3)),
        ("CIRCLE_NODE_INDEX=0 CIRCLE_NODE_TOTAL=3", (1, 3)),
        ("BUILDKITE_PARALLEL_JOB=2 BUILDKITE_PARALLEL_JOB_COUNT=3", (3, 3)),
    ],
)
def test_each_system_counts_in_its_own_way(line, expected):
    assert this_shard(variables(line)) == expected


@pytest.mark.parametrize(
    "line",
    [
        "GITHUB_ACTIONS=true",
        "BITBUCKET_PARALLEL_STEP=0 BITBUCKET_PARALLEL_STEP_COUNT=3",
        "CI_NODE_INDEX=1 CI_NODE_TOTAL=3",
        "GITLAB_CI=true CI_NODE_TOTAL=3",
        "GITLAB_CI=true CI_NODE_INDEX=0 CI_NODE_TOTAL=3",
        "CIRCLE_NODE_INDEX=3 CIRCLE_NODE_TOTAL=3",
    ],
)
def test_a_machine_is_never_guessed(line):
    with pytest.raises(InputError, match="--shard I/N"):
        this_shard(variables(line))


@pytest.mark.parametrize("has_plan", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        "GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=2 'CI_JOB_NAME=test: [3.11]'",
        "GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=2 'CI_JOB_NAME=test: [3.11, 1/2]'",
        "SYSTEM_JOBPOSITIONINPHASE=1 SYSTEM_TOTALJOBSINPHASE=2"
        " SYSTEM_PARALLELEXECUTIONTYPE=MultiConfiguration",
    ],
)
def test_a_matrix_is_not_a_request_to_shard(line, has_plan):
    with pytest.raises(InputError, match=r"matrix.*--shard"):
        this_shard(variables(line), has_plan=has_plan)


def test_a_gitlab_job_without_its_name_is_a_shard_only_if_it_has_a_plan():
    job = variables("GITLAB_CI=true CI_NODE_INDEX=1 CI_NODE_TOTAL=2")

    assert this_shard(job, has_plan=True) == (1, 2)
    with pytest.raises(InputError, match="--shard"):
        this_shard(job)


@pytest.mark.parametrize(
    ("line", "expected"), [("CI=true", True), ("BUILD_BUILDID=7", True), ("CI=false", False)]
)
def test_whether_this_is_ci(line, expected):
    assert in_ci(variables(line)) == expected


@pytest.mark.parametrize("text", ["0/3", "4/3", "1", "1/0", "-1/3", "a/b", "/3", "1/2/3", ""])
def test_what_is_not_a_shard(text):
    with pytest.raises(InputError, match="from 1 to N"):
        Shard.parse(text)


def test_the_pipeline_id():
    assert pipeline_id({"GITHUB_RUN_ID": "812"}) == "812"
    assert pipeline_id({}) is None


def test_the_commit_is_the_cis_or_else_gits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert commit_id({}) is None

    commit = "git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m first"
    subprocess.run(f"git init -q -b main && {commit}", shell=True, check=True)
    head = (tmp_path / ".git/refs/heads/main").read_text().strip()

    assert commit_id({}) == commit_id({"BUILDKITE_COMMIT": "HEAD"}) == head
    assert commit_id({"GITHUB_SHA": "4f2a"}) == "4f2a"
