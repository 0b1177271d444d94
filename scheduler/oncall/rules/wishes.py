"""`avoid` and `prefer`: days on which a person would rather not, or would rather, be on call."""

import numpy as np

from scheduler.oncall.grid import Mask
from scheduler.oncall.rules.clause import Clause
from scheduler.oncall.rules.windows import Windows
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.barred import Barred
from scheduler.oncall.search.terms.quota import Quota
from scheduler.oncall.search.tiers import WISH, WISHES


class Wish(Clause):
    def price(self) -> tuple[int, int]:
        return WISHES, WISH


class Avoided(Wish):
    """Each slot that touches such a day is one unmet wish."""

    kind = "avoid"

    def applies(self) -> bool:
        return any(person.avoid for person in self.grid.team.people)

    def encode(self) -> Term:
        return Barred(self.grid.judged, self.grid.touching(lambda person: person.avoid))

    def tell(self, flaw: Flaw) -> str:
        return f"{self.name(flaw)} holds {self.labels(flaw)}, on a day they would rather avoid"


class Preferred(Wish):
    """Each shift that they could take on those days is one wish, which any of its roles meets."""

    kind = "prefer"

    def applies(self) -> bool:
        return any(person.prefer for person in self.grid.team.people)

    def encode(self) -> Term:
        grid = self.grid
        counted = grid.judged & grid.begins_slot
        wanted = np.column_stack([self._wanted(column) for column in range(len(grid.names))])
        wanted &= grid.available & counted[:, None]

        # Shifts that start together are one wish, since nobody can hold two of them.
        moments = np.unique(grid.starts[wanted.any(axis=1)])
        shifts = Windows(*(grid.starts.searchsorted(moments + second) for second in (0, 1)))
        return Quota(counted, shifts.opens, shifts.closes, shifts.count(wanted).T > 0, True)

    def tell(self, flaw: Flaw) -> str:
        slot = self.grid.slots[flaw.slots[0]]
        start = f"{slot.start.astimezone(slot.zone):%Y-%m-%d %H:%M}"
        return f"{self.name(flaw)} would rather be on the shift from {start}"

    def _wanted(self, column: int) -> Mask:
        """Rows that lie mostly on preferred days, or that take in most of a run of them."""
        grid, spans = self.grid, self.grid.team.people[column].prefer
        wanted = 2 * grid.within(spans) >= grid.ends - grid.starts
        for span in spans:
            wanted |= 2 * grid.within([span]) > (span.end - span.start).total_seconds()
        return wanted
