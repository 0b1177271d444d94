"""Finds which branch is being tested, so that its times stay apart from the main branch's."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from scheduler.shard.ci import git

# A pull request comes first, because a fork's branch may have the name of the main branch.
PULL_REQUESTS = (
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_IID",
    "BUILDKITE_PULL_REQUEST",
    "CIRCLE_PR_NUMBER",
    "SEMAPHORE_GIT_PR_NUMBER",
    "SYSTEM_PULLREQUEST_PULLREQUESTID",
    "BITBUCKET_PR_ID",
    "CHANGE_ID",
)
BRANCHES = (
    "GITHUB_REF",
    "GITHUB_REF_NAME",
    "CI_COMMIT_REF_NAME",
    "CI_COMMIT_BRANCH",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "SEMAPHORE_GIT_BRANCH",
    "BUILD_SOURCEBRANCH",
    "BITBUCKET_BRANCH",
    "HEROKU_TEST_RUN_BRANCH",
    "BRANCH_NAME",
)
DEFAULT_BRANCHES = ("CI_DEFAULT_BRANCH", "BUILDKITE_PIPELINE_DEFAULT_BRANCH")
USUAL_DEFAULTS = ("main", "master", "trunk")


def side_branch(variables: Mapping[str, str] = os.environ) -> str | None:
    """The name of the branch or pull request, or None for the main branch or with no repository."""
    for request in map(variables.get, PULL_REQUESTS):
        if request and request != "false":
            return f"request {request}"
    named = next(filter(None, map(variables.get, BRANCHES)), None)
    branch = (named or _checked_out()).removeprefix("refs/heads/")
    if not branch:
        return None
    default = _default_branch(variables)
    return None if branch in ([default] if default else USUAL_DEFAULTS) else branch


def _default_branch(variables: Mapping[str, str]) -> str:
    with suppress(OSError, ValueError, LookupError, TypeError):
        event = json.loads(Path(variables["GITHUB_EVENT_PATH"]).read_bytes())
        return str(event["repository"]["default_branch"])
    named = next(filter(None, map(variables.get, DEFAULT_BRANCHES)), None)
    remote = named or git("symbolic-ref", "refs/remotes/origin/HEAD") or ""
    return remote.removeprefix("refs/remotes/origin/")


def _checked_out() -> str:
    """It is "" outside a repository. A commit that is on no branch counts as the branch HEAD."""
    branch = git("branch", "--show-current")
    return "" if branch is None else branch or "HEAD"
