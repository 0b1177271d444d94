"""Each person's fair share of each measure, and what history adds to it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..grid import Grid, Mask, Numbers, Reals
from ..judgement import TOTAL, Measure
from ..rules.clause import Clause
from ..search.state import NOBODY
from ..search.tiers import HARD
from .level import Levelling
from .tally import Tally

MOST_CARRIED = 1 / 3  # Of the period's fair share, or one slot if that is more.


@dataclass(frozen=True)
class Shares:
    """One measure over the period, in seconds for each person."""

    tally: Tally
    fair: Numbers
    carried: Numbers
    pools: list[Mask]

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

    shares = {}
    for measure, whole in tallies.items():
        tally = whole.only(grid.in_period)
        if tally.seconds.any():
            fair, pools = now.shares(tally), now.pools(tally)
            carried = _capped(surpluses[measure], fair, tally.longest, pools)
            shares[measure] = Shares(tally, _whole(fair), _whole(carried), pools)

    # The total carries what the roles do, or the two could pull against each other.
    total = shares[TOTAL]
    carried = np.sum([s.carried for measure, s in shares.items() if measure.kind == "role"], axis=0)
    return shares | {TOTAL: Shares(total.tally, total.fair, carried, total.pools)}


def _surpluses(
    grid: Grid, tallies: dict[Measure, Tally], eligible: Mask, present: Mask
) -> dict[Measure, Reals]:
    """Over what today's people held in the history. Anyone it does not name starts level."""
    past = ~grid.in_period & (grid.holders != NOBODY)
    if not past.any():
        return {measure: np.zeros(len(grid.names)) for measure in tallies}
    is_named = np.isin(range(len(grid.names)), grid.holders[past])
    then = Levelling(grid, past, eligible, present & is_named, [])
    return {
        measure: tally.loads(grid.holders, past) - then.shares(tally)
        for measure, tally in tallies.items()
    }


def _capped(surplus: Reals, fair: Reals, slot: int, pools: list[Mask]) -> Reals:
    """As much as one period should settle. What some take on is what others are spared."""
    most = np.maximum(MOST_CARRIED * fair, np.minimum(slot, 2 * fair + slot / 2))
    capped = np.clip(surplus, -most, np.minimum(most, fair + slot / 2)) * (fair >= 1)
    carried = np.zeros_like(fair)
    for pool in pools:
        over, under = np.maximum(capped * pool, 0), np.maximum(-capped * pool, 0)
        if settled := min(over.sum(), under.sum()):
            carried += over * (settled / over.sum()) - under * (settled / under.sum())
    return carried


def _whole(seconds: Reals) -> Numbers:
    return np.rint(seconds).astype(np.int64)
