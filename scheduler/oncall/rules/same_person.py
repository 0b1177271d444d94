"""`same_person: week`: one person holds a week's shifts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from scheduler.oncall.grid import Grid
from scheduler.oncall.rules.clause import Clause, Fix
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.together import Together


def weeks(grid: Grid) -> list[list[int]]:
    """The rows that go to one person."""
    groups: dict[object, list[int]] = {}
    for row, slot in enumerate(grid.slots):
        if slot.week:
            groups.setdefault((slot.rotation, slot.shift, slot.role, slot.week), []).append(row)
    return list(groups.values())


class SamePerson(Clause):
    kind = "same_person"

    def applies(self) -> bool:
        return any(slot.week for slot in self.grid.slots)

    def encode(self) -> Term:
        pairs = [
            (early, late)
            for rows in weeks(self.grid)
            for index, (early, late) in enumerate(pairwise(rows), 1)
            if self.grid.judged[late] and not self._drops_out(early, rows[index:])
        ]
        return Together(pairs, self.grid.people(self.grid.names))

    def tell(self, flaw: Flaw) -> str:
        early, late = map(self.grid.label, flaw.slots)
        return f"{self.name(flaw)} holds {early} but not {late}, against `same_person`"

    def loosened(self) -> Sequence[Fix]:
        slots = tuple(replace(slot, week=None) for slot in self.grid.team.slots)
        return [Fix("Without `same_person`", replace(self.grid.team, slots=slots))]

    def _drops_out(self, row: int, rest_of_week: list[int]) -> bool:
        """Someone who has begun a week and cannot finish it may hand the rest on."""
        grid = self.grid
        if grid.is_open and grid.judged[row]:
            return False
        holder = grid.holders[row]
        return holder == NOBODY or not grid.available[rest_of_week, holder].all()
