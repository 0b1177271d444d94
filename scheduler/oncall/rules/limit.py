"""`limit`: how many slots start for each person in a window, a month or the whole plan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from math import ceil

import numpy as np

from reports import counted
from scheduler.oncall.grid import Mask, Numbers
from scheduler.oncall.model import Limit
from scheduler.oncall.rules.clause import Ceiling, Fix, Written
from scheduler.oncall.rules.windows import Windows, windows
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.quota import Quota


class Limited(Written[Limit]):
    kind = "limit"
    at_least: bool

    def bounds(self) -> Numbers:
        """For each window and person."""
        raise NotImplementedError

    def encode(self) -> Term:
        opens, closes = self.windows.opens, self.windows.closes
        return Quota(self.counted, opens, closes, self.bounds().T, self.at_least)

    @cached_property
    def counted(self) -> Mask:
        return self.rows & self.grid.begins_slot & (self.grid.in_period | bool(self.rule.per))

    @cached_property
    def windows(self) -> Windows:
        return windows(self.grid, self.counted, self.rule, whole=self.at_least)

    def applies(self) -> bool:
        bound = self.rule.at_least if self.at_least else self.rule.at_most
        return bound is not None and bool((self.counted & self.grid.judged).any())

    def held(self) -> Numbers:
        """What each person already holds in each window, and cannot give up."""
        grid = self.grid
        past = self.counted & ~grid.judged
        return self.windows.count(past[:, None] & (grid.holders[:, None] == range(len(grid.names))))

    def takeable(self, allowed: Mask) -> Numbers:
        return self.windows.count(allowed & (self.counted & self.grid.judged)[:, None])

    def stretch(self, rows: Sequence[int]) -> str:
        return f"from {self.grid.slots[rows[0]].day} to {self.grid.slots[rows[-1]].day}"

    def stretch_of(self, window: int) -> str:
        rows = np.arange(self.windows.opens[window], self.windows.closes[window])
        return self.stretch(rows[(self.counted & self.grid.judged)[rows]].tolist())


class AtMost(Limited):
    at_least = False

    def bounds(self) -> Numbers:
        return np.maximum(np.where(self.who, self._most, len(self.grid)), self.held())

    def tell(self, flaw: Flaw) -> str:
        slots = counted(len(flaw.slots), "slot")
        return f"{self.name(flaw)} holds {slots} where {self._most} may be ({self.labels(flaw)})"

    def ceilings(self) -> Iterator[Ceiling]:
        rows = self.counted & self.grid.in_period
        days, per = [self.grid.slots[row].day for row in np.flatnonzero(rows)], self.rule.per
        if isinstance(per, timedelta):
            turns = ceil((max(days) - min(days) + timedelta(1)) / per)
        else:
            turns = len({(day.year, day.month) for day in days}) if per else 1
        yield Ceiling(self.rows, self.who, self._most * turns)

    def proofs(self, allowed: Mask) -> Iterator[str]:
        room = np.minimum(self.bounds() - self.held(), self.takeable(allowed)).sum(axis=1)
        needed = self.windows.count(self.counted & self.grid.judged)
        for window in np.flatnonzero(room < needed)[:1].tolist():
            yield (
                f"{counted(needed[window], 'slot')} must be filled {self.stretch_of(window)}, but "
                f"under {self.title} those who are free can hold only {room[window]}."
            )

    def loosened(self) -> Sequence[Fix]:
        higher = range(self._most + 1, 2 * self._most + 9)
        raised = [self.fix(f"at `at_most: {n}`", replace(self.rule, at_most=n)) for n in higher]
        return [*raised, *super().loosened()]

    @property
    def _most(self) -> int:
        return self.rule.at_most or 0


class AtLeast(Limited):
    at_least = True

    def bounds(self) -> Numbers:
        """Nothing is asked of those who can take no slot of a window, or join or leave in it."""
        asked = self.who & (self.takeable(self.grid.available) > 0)
        if self.rule.per:
            asked &= self.windows.count(self.counted[:, None] & ~self.grid.in_team) == 0
        bounds = np.where(asked, self._least, 0)
        # What the past has put out of reach is not held against the future.
        has_past = self.windows.count(self.counted & ~self.grid.judged)[:, None] > 0
        reach = self.held() + self.takeable(self.grid.available)
        return np.where(has_past, np.minimum(bounds, reach), bounds)

    def tell(self, flaw: Flaw) -> str:
        few = "no slot" if self._least == 1 else f"fewer than {self._least} slots"
        return f"{self.name(flaw)} holds {few} {self.stretch(flaw.slots)}"

    def proofs(self, allowed: Mask) -> Iterator[str]:
        needed, takeable = np.maximum(self.bounds() - self.held(), 0), self.takeable(allowed)
        slots = self.windows.count(self.counted & self.grid.judged)
        for window in np.flatnonzero(needed.sum(axis=1) > slots)[:1].tolist():
            yield (
                f"There are {slots[window]} slots {self.stretch_of(window)}, but {self.title} "
                f"asks for {needed[window].sum()}."
            )
        for window, person in np.argwhere(needed > takeable)[:1].tolist():
            yield (
                f"{self.grid.names[person]} can take {counted(takeable[window, person], 'slot')} "
                f"{self.stretch_of(window)}, but {self.title} asks for {needed[window, person]}."
            )

    def loosened(self) -> Sequence[Fix]:
        lower = range(min(self._least - 1, len(self.grid)), 0, -1)
        lowered = [self.fix(f"at `at_least: {n}`", replace(self.rule, at_least=n)) for n in lower]
        return [*lowered, *super().loosened()]

    @property
    def _least(self) -> int:
        return self.rule.at_least or 0
