"""Applies a saved plan to the tests that exist now, so that each is on exactly one machine."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from scheduler.errors import InputError, warn
from scheduler.shard.ci import Shard
from scheduler.shard.id_list import IdList, ids_in
from scheduler.shard.model.groups import group_tests
from scheduler.shard.model.plan_file import PlanOrPath, Row, SavedPlan, as_saved_plan
from scheduler.shard.model.suite import Suite, Test, function_of
from scheduler.shard.runners.common.ids import Selects, id_syntax


@dataclass(frozen=True)
class Share:
    """The tests that one machine must run."""

    machine: int
    plan: SavedPlan
    """The plan for all machines, updated to the tests that exist now."""
    unknown: int
    """How many of those tests were not in the saved plan."""

    @property
    def tests(self) -> list[str]:
        return [row.test for row in self.plan.rows if row.machine == self.machine]


def pick(plan: PlanOrPath, machine: int, tests: Suite | IdList) -> Share:
    """One machine's share of the tests that exist now. Machines count from 1."""
    saved = as_saved_plan(plan)
    suite = tests if isinstance(tests, Suite) else _suite_for(ids_in(tests), saved)
    if machine < 1 or (machine > saved.machines and not may_be_for(machine, saved, suite)):
        raise InputError(f"The plan has machines 1 to {saved.machines}, and no machine {machine}.")
    planned = _planned(saved, suite.listed)
    machines = _machines(saved, suite.tests, planned)
    rows = [
        Row(id, machines[id], planned[id].seconds if id in planned else 0.0)
        for id in (
            _planned_order(saved, suite, planned) if suite.reorderable else suite.run_order()
        )
    ]
    rows.sort(key=lambda row: row.machine)
    return Share(machine, replace(saved, rows=tuple(rows)), len(rows) - len(planned))


def share_of(plan: SavedPlan, shard: Shard, suite: Suite) -> Share:
    """Like `pick`, for a machine that knows how many there are."""
    if not may_be_for(shard.total, plan, suite):
        hint = "" if plan.counted else " as JSON, which records the number"
        raise InputError(
            f"The plan is for {plan.machines} machines, but this job is one of {shard.total}. "
            f"Plan again with -m {shard.total}{hint}."
        )
    whole = replace(plan, machines=shard.total, everywhere=suite.everywhere, counted=True)
    return pick(whole, shard.number, suite)


def may_be_for(machines: int, plan: SavedPlan, suite: Suite) -> bool:
    """A table does not show idle machines. They exist only if each group has its own machine."""
    if plan.counted or machines <= plan.machines:
        return machines == plan.machines
    group_of = {test.id: test.group for test in suite.tests}
    return len({group_of.get(row.test, row.test) for row in plan.rows}) <= plan.machines


def _suite_for(ids: Iterable[str], plan: SavedPlan) -> Suite:
    """A plan that was made from the runner's own listing may split files, so they stay split."""
    return Suite.of(ids, by_file=id_syntax(plan.model.get("runner")).selects is Selects.FILES)


def _planned(plan: SavedPlan, listed: Sequence[str]) -> dict[str, Row]:
    """The plan's row for each listed test that the plan has, under any spelling."""
    rows = {row.test: row for row in plan.rows}
    planned = {id: rows[id] for id in listed if id in rows}
    if len(planned) < len(listed) and len(planned) < len(rows):
        from scheduler.shard.matching import match

        for spelling, ids in sorted(match(rows, listed).items()):
            for id in ids:
                planned.setdefault(id, rows[spelling])
    if 2 * len(planned) < min(len(listed), len(rows)):
        warn(
            f"The plan has only {len(planned):,} of the {len(listed):,} tests, so the shares will "
            f"be uneven. The ids may be spelt differently: {min(rows.keys() - planned)!r} and "
            f"{min(set(listed) - planned.keys())!r}."
        )
    return planned


def _planned_order(plan: SavedPlan, suite: Suite, planned: dict[str, Row]) -> list[str]:
    """The order of the plan's rows. New tests go first, because any of them may be long."""
    positions = {row.test: position for position, row in enumerate(plan.rows)}
    return sorted(
        suite.run_order(), key=lambda id: positions[planned[id].test] if id in planned else -1
    )


def _machines(plan: SavedPlan, tests: Sequence[Test], planned: dict[str, Row]) -> dict[str, int]:
    """A group goes where its first planned test is. A new group is placed by a hash of its name."""
    names = group_tests(tests, plan.model.get("split"), plan.model.get("together", ()))
    groups = dict(zip((test.id for test in tests), names, strict=True))
    placed: dict[str, int] = {}
    for id, group in groups.items():
        if id in planned:
            placed.setdefault(group, planned[id].machine)
    return {
        id: placed.get(group) or _hashed(_lasting_name(group), plan.machines)
        for id, group in groups.items()
    }


def _lasting_name(group: str) -> str:
    """A new case of a pytest function may have another id on another machine, such as a path."""
    return function_of(group) if ".py::" in group else group


def _hashed(name: str, machines: int) -> int:
    """This hash is part of the plan's format: different releases of Evenly must agree on it."""
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).digest()
    return int.from_bytes(digest[:8], "big") % machines + 1
