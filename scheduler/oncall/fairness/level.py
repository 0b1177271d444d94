"""Shares hours out in proportion to people's weights, as nearly as eligibility lets them be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scheduler.oncall.fairness.tally import Tally
from scheduler.oncall.grid import Grid, Mask, Reals
from scheduler.oncall.rules.clause import Ceiling

ROUNDS, DEALS = 1000, 20
SETTLED = 0.01  # Seconds.

Cap = tuple[Ceiling, Reals]
"""With the slots that a second of each lot counts for, in each person's hands."""


@dataclass(frozen=True, eq=False)
class Pool:
    """People who share a measure's `rows` with each other, and none with anyone else."""

    people: Mask
    rows: Mask


class Levelling:
    """Divides the `rows` into lots, alike in role and in who may take them, and each lot's hours
    among those people.

    Someone's weight is their share times the hours for which they are `present`. The lots and the
    people are scaled in turn (iterative proportional fitting). Where no division can follow the
    weights, that converges on the one which comes closest for those who are furthest off.
    """

    def __init__(
        self, grid: Grid, rows: Mask, eligible: Mask, present: Mask, ceilings: Sequence[Ceiling]
    ) -> None:
        self._present = present
        self._lots = _lots(grid, rows, eligible, ceilings)
        lengths = Tally((grid.ends - grid.starts)[:, None], np.zeros(len(grid.names), np.int64))
        whole, self._open = self._sums(lengths)

        examples = [lot[0] for lot in self._lots]
        claims = self._open * [person.share for person in grid.team.people]
        mean_length = whole[:, :1] / [[len(lot)] for lot in self._lots]
        caps = [(c, c.rows[examples, None] * c.people / mean_length) for c in ceilings]
        self.hours = _fitted(claims * eligible[examples], whole[:, 0], claims.sum(axis=0), caps)

    def shares(self, tally: Tally) -> Reals:
        """Each lot's part of the measure goes by the hours of it that are open to each person."""
        whole, open_ = self._sums(tally)
        openness = np.where(whole > 0, ratio(open_, whole), ratio(self._open, self._open.max()))
        parts = ratio(self.hours, self._open) * openness
        return np.asarray((ratio(parts, parts.sum(axis=1, keepdims=True)) * whole).sum(axis=0))

    def pools(self, tally: Tally) -> list[Pool]:
        pools: list[Pool] = []
        for lot, hours in zip(self._lots, self.hours, strict=True):
            if tally.seconds[lot].any() and hours.any():
                people, rows = hours > 1e-3 * hours.max(), np.zeros(len(tally.seconds), bool)
                rows[lot] = True
                met = [pool for pool in pools if (pool.people & people).any()]
                for pool in met:
                    people, rows = people | pool.people, rows | pool.rows
                pools = [Pool(people, rows), *(pool for pool in pools if pool not in met)]
        return pools

    def _sums(self, tally: Tally) -> tuple[Reals, Reals]:
        """For each lot and person, the measure's seconds: all, and those they are present for."""
        whole = np.zeros((len(self._lots), len(tally.columns)))
        open_ = np.zeros_like(whole)
        for number, lot in enumerate(self._lots):
            if tally.seconds[lot].any():
                seconds = tally.seconds[lot][:, tally.columns]
                whole[number], open_[number] = seconds.sum(0), (seconds * self._present[lot]).sum(0)
        return whole, open_


def ratio(top: Reals, bottom: Reals) -> Reals:
    """Zero where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.inf))


def _lots(grid: Grid, rows: Mask, eligible: Mask, ceilings: Sequence[Ceiling]) -> list[list[int]]:
    marks = np.column_stack([eligible, *(ceiling.rows for ceiling in ceilings)])
    lots: dict[object, list[int]] = {}
    for row in np.flatnonzero(rows).tolist():
        slot = grid.slots[row]
        lots.setdefault((slot.rotation, slot.role, marks[row].tobytes()), []).append(row)
    return list(lots.values())


def _fitted(hours: Reals, sizes: Reals, weights: Reals, caps: Sequence[Cap]) -> Reals:
    """`hours`, with rows that add up to `sizes` and columns as near as can be to the `weights`."""
    for _ in range(ROUNDS):
        before, hours = hours, _dealt(hours * ratio(weights, hours.sum(axis=0)), sizes, caps)
        if abs(hours - before).max() < SETTLED:
            break
    return hours


def _dealt(hours: Reals, sizes: Reals, caps: Sequence[Cap]) -> Reals:
    """Deals out each lot in those proportions, and deals again what is over anyone's cap."""
    for _ in range(DEALS):
        dealt = hours = hours * ratio(sizes, hours.sum(axis=1))[:, None]
        for ceiling, slots in caps:
            held = (hours * slots).sum(axis=0 if ceiling.each else None, keepdims=True)
            if (is_over := held > ceiling.most + 1e-3).any():
                # Never quite nothing, since a lot that only they can take is still theirs.
                kept = (ceiling.most + 1e-9) / np.maximum(held, 1e-9)
                hours = hours * np.where((slots > 0) & is_over, kept, 1.0)
        if hours is dealt:
            break
    return dealt
