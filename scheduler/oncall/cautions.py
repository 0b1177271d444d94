"""Warns of what is allowed but probably not meant."""

from collections.abc import Iterator

from reports import listed
from scheduler.errors import Fault, warn
from scheduler.oncall.encode import Encoding
from scheduler.oncall.grid import Grid
from scheduler.oncall.rules.link import Linked


def caution(encoding: Encoding) -> None:
    grid = encoding.grid
    if not grid.judged.any():
        warn(f"No slot is left after that moment: the period ends on {grid.team.end}.")
    for fault in [*_idle_people(encoding), *_idle_rules(grid), *_gaps(grid), *_lapses(encoding)]:
        warn(fault.message, fault.place)


def _idle_people(encoding: Encoding) -> Iterator[Fault]:
    """Said when a whole period is planned, of those who are in the team for some of it."""
    grid = encoding.grid
    is_member = grid.in_team[grid.judged].sum(axis=0)
    if grid.is_open and grid.judged[grid.in_period].all():
        for column, person in enumerate(grid.team.people):
            if is_member[column] and not encoding.allowed_whole[:, column].any():
                advice = "Check their time away, and each `who` and rule that could bar them."
                yield Fault(f"{person.name} can take no slot at all. {advice}", person.place)


def _idle_rules(grid: Grid) -> Iterator[Fault]:
    for rule in grid.team.rules:
        if not any(map(rule.selects, grid.team.slots)):
            yield Fault(f"The rule {rule.wording} selects no slot in this period.", rule.place)


def _gaps(grid: Grid) -> Iterator[Fault]:
    """Slots that nobody held between a rotation's last holder in the history and the period."""
    gaps: dict[tuple[str, str], list[str]] = {}
    for duty in grid.team.history.duties:
        role = duty.slot.rotation, duty.slot.role
        if duty.person:
            gaps[role] = []
        elif role in gaps:
            gaps[role].append(str(duty.slot))
    if slots := [slot for gap in gaps.values() for slot in gap]:
        yield Fault(f"There is a gap in cover after the history: nobody holds {listed(slots)}.")


def _lapses(encoding: Encoding) -> Iterator[Fault]:
    grid = encoding.grid
    for clause in encoding.clauses:
        if isinstance(clause, Linked):
            for first, then in clause.lapsed():
                if name := grid.duties[first].person:
                    held = f"{name} held {grid.label(first)} but cannot take {grid.label(then)}"
                    yield Fault(f"{held}, so that link is not kept.", clause.rule.place)
