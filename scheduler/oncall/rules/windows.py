"""The stretches of time in which a `limit` counts."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

import numpy as np

from scheduler.oncall.grid import Grid, Mask, Numbers, epoch
from scheduler.oncall.model import Limit, midnight


@dataclass(frozen=True)
class Windows:
    """Each holds the rows from `opens` up to `closes`."""

    opens: Numbers
    closes: Numbers

    def count(self, table: Mask) -> Numbers:
        """How many rows of each window are true, in each column of the table."""
        running = np.zeros((len(table) + 1, *table.shape[1:]), np.int32)
        np.cumsum(table, axis=0, out=running[1:])
        return (running[self.closes] - running[self.opens]).astype(np.int64)


def windows(grid: Grid, counted: Mask, limit: Limit, whole: bool) -> Windows:
    """Those with a counted row to judge. If `whole`, only those whose slots are all known."""
    if limit.per is None:
        return Windows(np.array([grid.in_period.argmax()]), np.array([len(grid)]))

    slots = {grid.slots[row].start: grid.slots[row] for row in np.flatnonzero(counted).tolist()}
    starts = [start.astimezone(slot.zone) for start, slot in slots.items()]
    if isinstance(limit.per, timedelta):
        # Adding to a local time goes by the calendar: four weeks never hold a fifth Monday.
        begins, ends = epoch(starts), epoch(start + limit.per for start in starts)
        if whole:  # The emptiest windows begin just after a slot does.
            begins, ends = np.r_[begins[0], begins + 1], np.r_[ends[0], ends + 1]
    else:
        begins, ends = _months(starts)

    found = Windows(*(grid.starts.searchsorted(np.maximum.accumulate(t)) for t in (begins, ends)))
    keep = found.count(counted & grid.judged) > 0
    if whole:
        first, last = _known(grid, epoch(starts))
        keep &= (begins >= first) & (ends <= last)
    return Windows(found.opens[keep], found.closes[keep])


def _months(starts: list[datetime]) -> tuple[Numbers, Numbers]:
    first, last = (12 * start.year + start.month - 1 for start in (starts[0], starts[-1]))
    days = [date(month // 12, month % 12 + 1, 1) for month in range(first, last + 2)]
    edges = epoch(midnight(day, starts[0].tzinfo) for day in days)  # type: ignore[arg-type]
    return edges[:-1], edges[1:]


def _known(grid: Grid, starts: Numbers) -> tuple[int, int]:
    """The time in which no other such slot starts: it reaches a step beyond the first and last."""
    team = grid.team
    step = min((late - early for early, late in pairwise(starts.tolist())), default=0)
    period = epoch(midnight(day, team.zone) for day in (team.start, team.end + timedelta(1)))
    return min(period[0], starts[0] - step + 1), max(period[1], starts[-1] + step)
