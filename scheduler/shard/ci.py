"""Reads a CI system's variables to find which machine this is, and which run."""

import hashlib
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from scheduler.errors import InputError
from scheduler.inputs import limits


class Shard(NamedTuple):
    """Machine `number` of `total`, counting from 1."""

    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"{text!r} is not a shard. Write I/N with I from 1 to N, as in 2/6.")
        limits.MACHINES.check(int(match[2]))
        return cls(int(match[1]), int(match[2]))


ALONE = Shard(1, 1)


class Numbering(NamedTuple):
    """The variables that number a system's parallel jobs, and the number of its first job."""

    marker: str
    number: str
    total: str
    first: int


# GitLab and Heroku use the same names but count differently, so a marker identifies each system.
# Bitbucket is left out: its count includes every step of the group, even those with no tests.
NUMBERINGS = (
    Numbering("GITLAB_CI", "CI_NODE_INDEX", "CI_NODE_TOTAL", 1),
    Numbering("HEROKU_TEST_RUN_ID", "CI_NODE_INDEX", "CI_NODE_TOTAL", 0),
    Numbering("SEMAPHORE_JOB_COUNT", "SEMAPHORE_JOB_INDEX", "SEMAPHORE_JOB_COUNT", 1),
    Numbering("SYSTEM_TOTALJOBSINPHASE", "SYSTEM_JOBPOSITIONINPHASE", "SYSTEM_TOTALJOBSINPHASE", 1),
    Numbering("CIRCLE_NODE_TOTAL", "CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL", 0),
    Numbering(
        "BUILDKITE_PARALLEL_JOB_COUNT", "BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", 0
    ),
)

# Each id is the same for all jobs of a pipeline. Counters come first, because they sort in order.
PIPELINE_IDS = (
    "GITHUB_RUN_ID",
    "CI_PIPELINE_ID",
    "BUILDKITE_BUILD_NUMBER",
    "BITBUCKET_BUILD_NUMBER",
    "BUILD_BUILDID",
    "CIRCLE_WORKFLOW_ID",
    "SEMAPHORE_WORKFLOW_ID",
    "HEROKU_TEST_RUN_ID",
    "BUILD_TAG",
)

COMMIT_IDS = (
    "GITHUB_SHA",
    "CI_COMMIT_SHA",
    "BUILDKITE_COMMIT",
    "BITBUCKET_COMMIT",
    "BUILD_SOURCEVERSION",
    "CIRCLE_SHA1",
    "SEMAPHORE_GIT_SHA",
    "HEROKU_TEST_RUN_COMMIT_VERSION",
    "GIT_COMMIT",
    "BUILD_VCS_NUMBER",
)

FIRST_ATTEMPTS = {"GITHUB_RUN_ATTEMPT": "1", "BUILDKITE_RETRY_COUNT": "0", "SYSTEM_JOBATTEMPT": "1"}

# Most systems set `CI`, but not all do.
OTHER_MARKERS = (*PIPELINE_IDS, *(each.marker for each in NUMBERINGS), "TEAMCITY_VERSION")


def this_shard(variables: Mapping[str, str] = os.environ, *, has_plan: bool = False) -> Shard:
    """This machine's place among the parallel jobs."""
    for marker, number, total, first in NUMBERINGS:
        if not (variables.get(marker) and variables.get(total)):
            continue
        # A GitLab job without `parallel` has a total of 1 and no index.
        given = variables.get(number) or (str(first) if variables[total] == "1" else "")
        try:
            shard = Shard.parse(f"{int(given) - first + 1}/{variables[total]}")
        except ValueError:
            raise InputError(
                f"{number}={given!r} and {total}={variables[total]!r} do not identify a machine. "
                "Give --shard I/N."
            ) from None
        if shard.total > 1 and _may_be_a_matrix(shard, variables, has_plan):
            raise InputError(
                f"This job may be one entry of a matrix, where {number} and {total} do not count "
                "shards. Give --shard I/N, or --shard 1/1 to run every test here."
            )
        return shard
    raise InputError(
        "No CI variables say which machine this is (GitHub Actions and Bitbucket set no "
        "usable ones). Give --shard I/N, with I from 1 to N."
    )


def _may_be_a_matrix(shard: Shard, variables: Mapping[str, str], has_plan: bool) -> bool:
    """GitLab and Azure also number the jobs of a matrix, but each of those runs every test."""
    if not variables.get("GITLAB_CI"):
        return variables.get("SYSTEM_PARALLELEXECUTIONTYPE") == "MultiConfiguration"
    # GitLab calls a job `test 2/4` under `parallel: 4`, and `test: [3.12]` in a matrix.
    if name := variables.get("CI_JOB_NAME"):
        return not name.endswith(f" {shard.number}/{shard.total}")
    # A container may not get the job's name. Then only a plan shows that the user wants shards.
    return not has_plan


def is_one_of(total: int, variables: Mapping[str, str] = os.environ) -> bool:
    """Whether the CI's variables show that this job is one of that many shards."""
    try:
        return this_shard(variables).total == total
    except InputError:
        return False


def job_mark(plan: Path) -> Path | None:
    """On GitHub Actions, the path of a file that stands for this plan and ends with the job.

    No variable there shows that a job is a shard, so `plan` leaves this mark for `run` to find.
    """
    folder = os.environ.get("GITHUB_ACTIONS") and os.environ.get("RUNNER_TEMP")
    name = hashlib.sha256(os.fsencode(plan.resolve())).hexdigest()
    return Path(folder, f"evenly-{name}") if folder else None


def in_ci(variables: Mapping[str, str] = os.environ) -> bool:
    says_so = variables.get("CI", "").lower() not in ("", "0", "false")
    return says_so or any(map(variables.get, OTHER_MARKERS))


def pipeline_id(variables: Mapping[str, str] = os.environ) -> str | None:
    """The name of this CI run, or None outside CI."""
    return next(filter(None, map(variables.get, PIPELINE_IDS)), None)


def commit_id(variables: Mapping[str, str] = os.environ) -> str | None:
    """The commit under test: the one that the CI names, or else Git's HEAD, if there is one."""
    # Buildkite says HEAD for a build that someone started by hand.
    if named := [value for value in map(variables.get, COMMIT_IDS) if value and value != "HEAD"]:
        return named[0]
    return git("rev-parse", "--verify", "HEAD")


def run_id(variables: Mapping[str, str] = os.environ) -> str | None:
    """Like `pipeline_id`, but unique in a repository. Buildkite numbers each pipeline's builds."""
    return variables.get("BUILDKITE_BUILD_ID") or pipeline_id(variables)


def is_retried_job(variables: Mapping[str, str] = os.environ) -> bool:
    """False also where the CI does not say."""
    return any(variables.get(name, first) != first for name, first in FIRST_ATTEMPTS.items())


def git(*arguments: str | Path) -> str | None:
    """What Git prints, or None if it fails or is not installed."""
    # In a container, the checkout often belongs to another user, and Git would refuse to read it.
    line = ["git", "-c", "safe.directory=*", "--literal-pathspecs", *arguments]
    try:
        return os.fsdecode(subprocess.run(line, check=True, capture_output=True).stdout).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
