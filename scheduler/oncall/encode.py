"""From a team and a schedule to the terms and arrays that the search and the judge work on."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scheduler.oncall.fairness.shares import fair_shares
from scheduler.oncall.fairness.tally import tallies
from scheduler.oncall.fairness.terms import balances, spacing
from scheduler.oncall.grid import Grid, Mask
from scheduler.oncall.rules import clauses
from scheduler.oncall.search.options import Options
from scheduler.oncall.search.roster import Roster
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.term import Term
from scheduler.oncall.search.terms.barred import Barred
from scheduler.oncall.search.terms.together import Together
from scheduler.oncall.search.tiers import HARD


class Encoding:
    """The `roster` starts with the grid's holders, and costs every clause, share and `extra`."""

    def __init__(self, grid: Grid, extra: Sequence[Term] = ()) -> None:
        self.grid = grid
        self.clauses = list(clauses(grid))
        self.tallies = tallies(grid)
        self.shares = fair_shares(grid, self.tallies, self.clauses)
        self._terms = [clause.term for clause in self.clauses]

        rows_a_turn = grid.judged.sum() / len(self.blocks) if self.blocks else 1
        evenness = [*balances(self.shares), spacing(grid, self.shares, rows_a_turn)]
        self.roster = Roster(len(grid), len(grid.names), [*self._terms, *evenness, *extra])
        self.roster.load(grid.holders.tolist())

    @cached_property
    def blocks(self) -> list[list[int]]:
        """The judged rows, in the groups that hard rules give to one person."""
        block_of = {row: [row] for row in np.flatnonzero(self.grid.judged).tolist()}
        for early, late in self._ties(firm=True):
            if early in block_of and block_of[early] is not block_of[late]:
                block = sorted(block_of[early] + block_of[late])
                block_of |= dict.fromkeys(block, block)
        return [block for row, block in block_of.items() if row == block[0]]

    @cached_property
    def allowed(self) -> Mask:
        """Who could hold each judged row, taken by itself."""
        allowed = np.repeat(self.grid.judged[:, None], len(self.grid.names), axis=1)
        for term in self._terms:
            if isinstance(term, Barred) and term.tier == HARD:
                allowed[term.slots] &= ~term.rows
        return allowed

    @cached_property
    def allowed_whole(self) -> Mask:
        """Who could hold each judged row with all that is tied to it, the past included."""
        allowed, grid = self.allowed.copy(), self.grid
        for early, late in self._ties(firm=True):
            if not grid.judged[early] and grid.holders[early] != NOBODY:
                allowed[late] &= np.arange(len(grid.names)) == grid.holders[early]
        for block in self.blocks:
            if len(block) > 1:
                allowed[block] = allowed[block].all(axis=0)
        return allowed

    def owed(self) -> Mask:
        """Who has any share of each row's role."""
        owed = np.zeros_like(self.allowed)
        for measure, shares in self.shares.items():
            if measure.kind == "role":
                owed[shares.tally.seconds.any(axis=1)] = shares.fair > 0
        return owed

    def options(self) -> Options:
        grid = self.grid
        # A row that nobody may hold goes to anyone, so that the search can show what else is wrong.
        hopeless = grid.judged & ~self.allowed_whole.any(axis=1)
        partners: list[list[int]] = [[] for _ in grid.duties]
        for early, late in self._ties(firm=False):
            partners[early].append(late)
            partners[late].append(early)
        numbers: dict[object, int] = {}
        kinds = [
            numbers.setdefault((s.rotation, s.shift, s.role), len(numbers)) for s in grid.slots
        ]
        allowed = self.allowed_whole | hopeless[:, None]
        return Options(self.roster, allowed, self.blocks, partners, np.array(kinds))

    def _ties(self, firm: bool) -> list[tuple[int, int]]:
        """Pairs of rows for one person. They are firm if no schedule may part them."""
        return [
            pair
            for term in self._terms
            if isinstance(term, Together) and (term.tier == HARD and term.binds_everyone) == firm
            for pair in term.pairs
        ]
