"""Nobody starts a slot as their last one ends, unless the team file asks for it."""

from itertools import product

import numpy as np

from scheduler.oncall.grid import Numbers
from scheduler.oncall.model import Pin
from scheduler.oncall.rules.clause import Clause
from scheduler.oncall.rules.link import one_stretch
from scheduler.oncall.rules.same_person import weeks
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.apart import ANYONE, Apart
from scheduler.oncall.search.tiers import BACK_TO_BACK


class NoBackToBack(Clause):
    kind = "back_to_back"

    def price(self) -> tuple[int, int]:
        return BACK_TO_BACK, 1

    def encode(self) -> Term:
        grid = self.grid
        first = grid.starts.searchsorted(grid.ends, "left")
        last = grid.starts.searchsorted(grid.ends, "right")
        exempt = one_stretch(grid)
        exempt |= {pair: {ANYONE} for rows in weeks(grid) for pair in product(rows, rows)}
        # A repair is there to add no back-to-back, not to undo those that were published.
        for holders in [self._pinned(), grid.holders] if grid.is_open else [self._pinned()]:
            for early in np.flatnonzero(holders != NOBODY).tolist():
                for late in range(first[early], last[early]):
                    if holders[late] == holders[early]:
                        exempt.setdefault((early, late), set()).add(int(holders[early]))
        return Apart(first, last, grid.judged, grid.people(grid.names), exempt)

    def tell(self, flaw: Flaw) -> str:
        return f"{self.name(flaw)} holds {self.labels(flaw)} back to back"

    def _pinned(self) -> Numbers:
        """The one person, if any, whom a pin names for each row."""
        grid = self.grid
        pinned = np.full(len(grid), NOBODY)
        for pin in grid.team.rules:
            if isinstance(pin, Pin) and len(pin.who) == 1:
                pinned[grid.selected(pin)] = grid.columns[min(pin.who)]
        return pinned
