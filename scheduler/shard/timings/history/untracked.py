"""Refuses to plan on each machine from a history that can change between the jobs of a pipeline.

Two machines that read different histories make different plans. Each then leaves some tests to the
other, and both pass.
"""

from pathlib import Path

from scheduler.errors import InputError, Place
from scheduler.inputs.files import read_bytes
from scheduler.shard.ci import git
from scheduler.shard.timings.history.history_file import BLANK, SEPARATORS
from scheduler.shard.timings.observations import Timings
from scheduler.shard.timings.read.folders import Paths, files_in
from scheduler.shard.timings.read.tables import is_own_history


def refuse_changing_history(paths: Paths, timings: Timings) -> None:
    """`timings` is what was read from `paths`."""
    rows = timings.observations
    # `record` gives a run to every row that it adds, also in a table that it did not start.
    with_runs = set(rows["source"][rows["run"] != ""].unique())
    for path, _ in files_in(paths):
        is_history = str(path) in with_runs or _is_new_history(path)
        if is_history and path.suffix.lower() != ".xlsx" and not _is_committed(path):
            raise InputError(
                "This history can change between jobs, because it is not committed to Git. "
                "Machines would then follow different plans and skip tests. Either plan once, in "
                "an earlier job, with `evenly shard plan -o plan.json` and give each machine "
                "`--plan plan.json`, or commit the history.",
                Place(path),
            )


def _is_new_history(path: Path) -> bool:
    """A new history has no runs yet, but it may have some when the next machine reads it."""
    if path.suffix.lower() not in SEPARATORS:
        return False
    data = read_bytes(path)
    return bool(BLANK.fullmatch(data)) or is_own_history(data)


def _is_committed(path: Path) -> bool:
    """A cache may replace a tracked file, and a tracked link may lead into a cache."""
    questions = ["ls-files", "--error-unmatch"], ["diff", "--quiet"]
    return all(git(*question, "--", path.resolve()) is not None for question in questions)
