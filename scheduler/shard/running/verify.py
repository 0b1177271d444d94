"""Checks a pipeline's reports against its plan: did every test run, and on only one machine?"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scheduler.shard.id_list import IdList
from scheduler.shard.model.plan_file import PlanOrPath, Row, as_saved_plan
from scheduler.shard.model.suite import Suite
from scheduler.shard.model.suite_names import folder_name
from scheduler.shard.running.shares import pick
from scheduler.shard.timings.read.folders import Paths
from scheduler.shard.timings.read.sources import Shown, tests_run


@dataclass(frozen=True)
class Verdict:
    tests: int
    reports: int
    missing: tuple[Row, ...]
    """The tests that are in no report, each with the machine that should have run it."""
    repeated: Mapping[str, tuple[Path, ...]]
    """The tests that ran on several machines, with those machines' reports."""
    retried: tuple[str, ...] = ()
    """The tests that ran again on the same machine, as they do when a job is retried."""

    @property
    def ok(self) -> bool:
        return not self.missing and not self.repeated


def verify(
    plan: PlanOrPath,
    reports: Paths,
    tests: Suite | IdList | None = None,
    *,
    suite: str | None = None,
) -> Verdict:
    """Looks for the `tests`, by default the plan's, in `reports`, which are files or folders.

    Only the reports of one suite are counted. `suite` is its name, by default the plan's. If the
    plan names none, the working directory does, as it does for `run`.
    """
    saved = as_saved_plan(plan).for_suite(suite)
    rows = saved.rows if tests is None else pick(saved, 1, tests).plan.rows
    set_up = set(saved.everywhere)
    expected = {row.test: row for row in rows if row.test not in set_up}
    shown = tests_run(reports, [*expected, *set_up], saved.suite or folder_name())
    seen = defaultdict(list)
    for report in sorted(shown):
        for part in shown[report].tests:
            seen[part].append(report)
    ran = {id for id, _ in seen}
    missing = tuple(row for id, row in expected.items() if id not in ran)
    machines = _machines(shown, expected)
    several = sorted((id, paths) for (id, _), paths in seen.items() if paths[1:] and id in expected)
    repeated = {id: tuple(paths) for id, paths in several if _on_two_machines(paths, machines)}
    retried = {id for id, paths in several if id not in repeated and _same_format(paths)}
    return Verdict(len(expected), len(shown), missing, repeated, tuple(sorted(retried)))


def _machines(shown: Mapping[Path, Shown], expected: Mapping[str, Row]) -> dict[Path, str]:
    """The machine of each report, where it is known.

    With no label, a second report of a share may be a retried job's, or another machine's. It is
    taken for the job's if it holds nothing but that share, and a failure gave a reason to retry.
    """
    shares = {}
    for path, report in shown.items():
        planned = {str(expected[id].machine) for id, _ in report.tests if id in expected}
        if machine := report.machine or (planned.pop() if len(planned) == 1 else ""):
            shares[path] = machine
    failed = {machine for path, machine in shares.items() if shown[path].has_failure}
    return {path: one for path, one in shares.items() if shown[path].machine or one in failed}


def _on_two_machines(reports: Sequence[Path], machines: Mapping[Path, str]) -> bool:
    if len({machines[path] for path in reports if path in machines}) > 1:
        return True
    return any(path not in machines for path in _same_format(reports))


def _same_format(reports: Sequence[Path]) -> list[Path]:
    """The reports that share their format. One run of a test may be in both XML and JSON."""
    formats = Counter(path.suffix.lower() for path in reports)
    return [path for path in reports if formats[path.suffix.lower()] > 1]
