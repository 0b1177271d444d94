"""Fair shares and even spacing as terms of the search."""

from collections.abc import Iterator

import numpy as np

from scheduler.oncall.fairness.shares import Shares
from scheduler.oncall.grid import Grid, Reals
from scheduler.oncall.judgement import TOTAL, Measure
from scheduler.oncall.search.term import Term
from scheduler.oncall.search.terms.balance import Balance
from scheduler.oncall.search.terms.spacing import Spacing
from scheduler.oncall.search.tiers import FINISH, UNFAIR

# The cost of a whole slot. Where not all can be even, the total and the roles come first.
GRAVITY = {"total": 16, "role": 16, "weekend": 4, "night": 4, "holiday": 4}


def balances(shares: dict[Measure, Shares]) -> Iterator[Term]:
    for measure, share in shares.items():
        slots = share.targets / share.typical
        for pool in share.pools:
            slots[pool.people] += _rounding(slots[pool.people])
        tally, aims = share.tally, np.rint(slots * share.typical)
        sizes = share.typical, share.longest, GRAVITY[measure.kind]
        yield Balance(tally.seconds, tally.columns, share.targets, aims, *sizes).priced(UNFAIR)


def spacing(grid: Grid, shares: dict[Measure, Shares], rows_a_turn: float) -> Term:
    """A person's ideal break is their time off call, divided by their turns."""
    rows = grid.in_period
    turns = sum(s.fair / s.tally.typical for m, s in shares.items() if m.kind == "role")
    period = grid.ends[rows].max() - grid.starts[rows].min()
    off_call = period * grid.in_team[rows].mean(axis=0) - shares[TOTAL].fair
    ideal = np.maximum(off_call / np.maximum(turns / rows_a_turn, 1), 1)
    return Spacing(grid.starts, grid.ends, ideal).priced(FINISH)


def _rounding(slots: Reals) -> float:
    """What to add to shares so that, rounded to whole slots, they still add up.

    If ten people each have a share of 6.1, one must take 7, and that is not unfair.
    """
    fractions = np.sort(slots % 1)[::-1]
    edges = np.r_[fractions[-1] + 1, fractions, fractions[0] - 1]
    rounded_up = round(fractions.sum())
    return float(0.5 - (edges[rounded_up] + edges[rounded_up + 1]) / 2)
