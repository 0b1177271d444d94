"""Each person's fair share of each measure, and what history adds to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scheduler.oncall.fairness.level import Levelling, Pool
from scheduler.oncall.fairness.tally import Tally
from scheduler.oncall.grid import Grid, Mask, Numbers, Reals
from scheduler.oncall.judgement import TOTAL, Measure
from scheduler.oncall.rules.clause import Clause
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.tiers import HARD

MOST_CARRIED = 1 / 3  # Of the period's fair share, or one slot if that is more.


@dataclass(frozen=True)
class Shares:
    """One measure over the period, in seconds for each person."""

    tally: Tally
    fair: Numbers
    carried: Numbers
    typical: Numbers
    longest: Numbers
    """A slot's length, as the search aims by it and as `check` judges by it."""
    pools: list[Pool]

    @property
    def targets(self) -> Numbers:
        return self.fair - self.carried


def fair_shares(
    grid: Grid, tallies: dict[Measure, Tally], clauses: Sequence[Clause]
) -> dict[Measure, Shares]:
    """For the measures that occur in the period."""
    hard = [clause for clause in clauses if clause.price()[0] == HARD]
    present = grid.in_team & ~grid.touching(lambda person: person.time_off)
    eligible = ~(grid.away & present)
    for clause in hard:
        if (barred := clause.barred()) is not None:
            eligible &= ~barred
    ceilings = [ceiling for clause in hard for ceiling in clause.ceilings()]
    now = Levelling(grid, grid.in_period, eligible, present, ceilings)
    surpluses = _surpluses(grid, tallies, eligible, present)

    occurring = {measure: whole.only(grid.in_period) for measure, whole in tallies.items()}
    occurring = {measure: tally for measure, tally in occurring.items() if tally.seconds.any()}
    roles = [tally for measure, tally in occurring.items() if measure.kind == "role"]
    shares = {}
    for measure, tally in occurring.items():
        fair, pools = now.shares(tally), now.pools(tally)
        typical, longest = _slot_lengths(measure, tally, pools, roles)
        carried = _capped(surpluses[measure], fair, longest, pools)
        shares[measure] = Shares(tally, _whole(fair), _whole(carried), typical, longest, pools)

    # The total carries what the roles do, or the two could pull against each other.
    carried = np.sum([s.carried for measure, s in shares.items() if measure.kind == "role"], axis=0)
    return shares | {TOTAL: replace(shares[TOTAL], carried=carried)}


def _slot_lengths(
    measure: Measure, tally: Tally, pools: list[Pool], roles: list[Tally]
) -> tuple[Numbers, Numbers]:
    """What a slot is to each person: another pool's long shifts excuse no unevenness in theirs."""
    typical, longest = np.full((2, len(tally.columns)), tally.longest)
    for pool in pools:
        typical[pool.people] = longest[pool.people] = tally.only(pool.rows).longest
        if measure.kind in ("total", "role"):
            parts = [role.only(pool.rows) for role in roles]
            typical[pool.people] = max(part.typical for part in parts if part.seconds.any())
    return typical, longest


def _surpluses(
    grid: Grid, tallies: dict[Measure, Tally], eligible: Mask, present: Mask
) -> dict[Measure, Reals]:
    """Over what today's people held in the history."""
    past = ~grid.in_period & (grid.holders != NOBODY)
    if not past.any():
        return {measure: np.zeros(len(grid.names)) for measure in tallies}
    # Someone who held nothing is new, unless there were too few slots for their turn to come.
    total = tallies[TOTAL].only(past)
    was_due = Levelling(grid, past, eligible, present, []).shares(total) >= total.longest
    is_new = was_due & (total.loads(grid.holders, past) == 0)
    then = Levelling(grid, past, eligible, present & ~is_new, [])
    return {
        measure: tally.loads(grid.holders, past) - then.shares(tally)
        for measure, tally in tallies.items()
    }


def _capped(surplus: Reals, fair: Reals, slot: Numbers, pools: list[Pool]) -> Reals:
    """As much as one period should settle. What some take on is what others are spared."""
    most = np.maximum(MOST_CARRIED * fair, np.minimum(slot, 2 * fair + slot / 2))
    capped = np.clip(surplus, -most, np.minimum(most, fair + slot / 2)) * (fair >= 1)
    carried = np.zeros_like(fair)
    for pool in pools:
        over, under = np.maximum(capped * pool.people, 0), np.maximum(-capped * pool.people, 0)
        if settled := min(over.sum(), under.sum()):
            carried += over * (settled / over.sum()) - under * (settled / under.sum())
    return carried


def _whole(seconds: Reals) -> Numbers:
    return np.rint(seconds).astype(np.int64)
