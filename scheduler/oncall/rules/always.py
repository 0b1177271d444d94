"""The rules that are always hard."""

from collections.abc import Iterator

import numpy as np

from reports import listed
from scheduler.oncall.grid import Mask
from scheduler.oncall.rules.clause import Ceiling, Clause
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.apart import Apart
from scheduler.oncall.search.terms.barred import Barred
from scheduler.oncall.search.terms.filled import Filled


class Held(Clause):
    kind = "empty"

    def encode(self) -> Term:
        return Filled(self.grid.judged)

    def tell(self, flaw: Flaw) -> str:
        if stranger := self.grid.duties[flaw.slots[0]].person:
            return f"{stranger} holds {self.labels(flaw)} but is not in the team"
        return f"Nobody holds {self.labels(flaw)}"


class Admitted(Clause):
    kind = "who"

    def applies(self) -> bool:
        return not self.grid.admitted.all()

    def barred(self) -> Mask:
        return ~self.grid.admitted

    def encode(self) -> Term:
        return Barred(self.grid.judged, self.barred())

    def tell(self, flaw: Flaw) -> str:
        return f"{self.name(flaw)} holds {self.labels(flaw)} but is not in its `who`"

    def tell_barred(self, names: list[str]) -> str:
        return f"its `who` leaves out {listed(names)}"


class Present(Clause):
    kind = "away"

    def encode(self) -> Term:
        return Barred(self.grid.judged, self.grid.away | ~self.grid.in_team)

    def tell(self, flaw: Flaw) -> str:
        person, duty = self.grid.team.people[flaw.person], self.grid.duties[flaw.slots[0]]
        if person.joins and duty.start < person.joins:
            why = "has not yet joined"
        elif person.leaves and duty.end > person.leaves:
            why = "leaves before it ends"
        else:
            first = next(max(a, duty.start) for a, b in person.away if b > duty.start)
            why = f"is away on {first.astimezone(person.zone):%Y-%m-%d}"
        return f"{person.name} holds {self.labels(flaw)} but {why}"

    def tell_barred(self, names: list[str]) -> str:
        return f"{listed(names)} {'is' if len(names) == 1 else 'are'} away or not in the team then"


class NoOverlap(Clause):
    kind = "overlap"

    def encode(self) -> Term:
        grid = self.grid
        following, after_its_end = np.arange(len(grid)) + 1, grid.starts.searchsorted(grid.ends)
        return Apart(following, after_its_end, grid.judged, grid.people(grid.names), {})

    def tell(self, flaw: Flaw) -> str:
        return f"{self.name(flaw)} holds {self.labels(flaw)}, which overlap"

    def ceilings(self) -> Iterator[Ceiling]:
        """One role of each shift."""
        grid = self.grid
        for rotation in grid.team.rotations:
            if len(rotation.roles) > 1:
                rows = np.array([slot.rotation == rotation.name for slot in grid.slots])
                shifts = (rows & grid.in_period & grid.begins_slot).sum() / len(rotation.roles)
                yield Ceiling(rows, grid.people(grid.names), shifts)

    @property
    def title(self) -> str:
        return "the ban on overlaps"
