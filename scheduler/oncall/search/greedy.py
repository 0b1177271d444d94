"""The schedule that the search starts from."""

from typing import Final

from mypy_extensions import i64

from scheduler.oncall.search.arrays import Array, flags, real
from scheduler.oncall.search.options import Options
from scheduler.oncall.search.roster import Roster
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.tiers import POLISH, TIERS, WISH

# What a unit of each tier counts for. Fair ranges mean little while the schedule is half empty.
WEIGHTS: Final = [1e9, 1e7, 1e5, 0.0, 1e5, 10 / WISH, 0.0, 1 / POLISH]
# A week would seem to do most for someone whose share is all in days, and the search could undo
# that only by seven moves at once.
NOT_OWED: Final = 1e6


def fill(roster: Roster, options: Options, owed: Array) -> None:
    """In time order, gives each block that lacks a fit holder to whoever costs least.

    `owed` says whether each person has any share of each slot's role.
    """
    holders, is_owed = roster.state.holders, flags(owed)
    people: i64 = owed.shape[1]
    unheld = []
    for block in options.blocks:
        holder = holders[block[0]]
        is_whole = all(holders[slot] == holder for slot in block)
        if holder == NOBODY or not is_whole or not options.allows(block[0], holder):
            _give(roster, block, NOBODY)
            unheld.append(block)

    for block in unheld:
        best: i64 = NOBODY
        least = 0.0
        for person in options.candidates[block[0]]:
            _give(roster, block, person)
            cost = _weighed(roster) + (0.0 if is_owed[block[0] * people + person] else NOT_OWED)
            if best == NOBODY or cost < least:
                best, least = person, cost
        _give(roster, block, best)


def _give(roster: Roster, block: list[int], person: i64) -> None:
    for slot in block:
        roster.give(slot, person)


def _weighed(roster: Roster) -> float:
    total = 0.0
    for tier in range(TIERS):
        total += WEIGHTS[tier] * real(roster.state.costs[tier])
    return total
