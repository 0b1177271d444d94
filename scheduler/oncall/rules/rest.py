"""`rest`: the least gap between two of a person's slots."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from scheduler.oncall.grid import HOUR, Numbers, epoch
from scheduler.oncall.model import Rest
from scheduler.oncall.rules.clause import Fix, Written
from scheduler.oncall.rules.link import one_stretch
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.apart import Apart

DAY = 24 * HOUR


class Rested(Written[Rest]):
    kind = "rest"

    def encode(self) -> Term:
        grid = self.grid
        first = grid.starts.searchsorted(grid.ends)
        last = np.where(self.rows, grid.starts.searchsorted(self._rested_at()), 0)
        return Apart(first, last, self.rows & grid.judged, self.who, one_stretch(grid))

    def tell(self, flaw: Flaw) -> str:
        early, late = flaw.slots
        gap = int(self.grid.starts[late] - self.grid.ends[early])
        rest = f"only {_spelt(gap)} of rest" if gap else "no rest"
        return f"{self.name(flaw)} has {rest} between {self.labels(flaw)}"

    def loosened(self) -> Sequence[Fix]:
        """Only the gaps that occur between slots are worth trying."""
        grid, least = self.grid, self.rule.at_least.total_seconds()
        starts, ends = np.unique(grid.starts[self.rows]), np.unique(grid.ends[self.rows])
        gaps = (starts - ends[:: len(ends) // 50 + 1, None]).ravel()
        gaps, counts = np.unique(gaps[(gaps > 0) & (gaps < least)], return_counts=True)
        # A clock change makes rare gaps, an hour off the usual ones.
        usual = [gap for gap, n in zip(gaps, counts, strict=True) if n >= _most(gaps, counts, gap)]
        shorter = [
            self.fix(f"at {_spelt(gap)}", replace(self.rule, at_least=timedelta(seconds=gap)))
            for gap in map(int, reversed(usual))
        ]
        return [*shorter, *super().loosened()]

    def _rested_at(self) -> Numbers:
        """Whole days go by the calendar too, so that a week off is one when the clocks change."""
        rest = self.rule.at_least
        elapsed = self.grid.ends + int(rest.total_seconds())
        if rest % timedelta(days=1):
            return elapsed
        by_calendar = epoch(d.end.astimezone(d.slot.zone) + rest for d in self.grid.duties)
        return np.minimum(elapsed, by_calendar)


def _most(gaps: Numbers, counts: Numbers, gap: np.int64) -> int:
    return int(counts[abs(gaps - gap) <= HOUR].max())


def _spelt(seconds: int) -> str:
    return f"{seconds // DAY}d" if seconds % DAY == 0 else f"{round(seconds / HOUR, 2):g}h"
