"""`link`: whoever holds one role holds another on the rotation's next shift."""

from collections.abc import Iterator
from itertools import product

from scheduler.oncall.grid import Grid
from scheduler.oncall.model import Link
from scheduler.oncall.rules.clause import Written
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.apart import ANYONE
from scheduler.oncall.search.terms.together import Together


def linked(grid: Grid, link: Link) -> Iterator[tuple[list[int], list[int]]]:
    """The rows of each two slots that the rule joins."""
    for (rotation, turn, role), first in grid.parts.items():
        then = grid.parts.get((rotation, turn + 1, link.then))
        if then and role == link.first and link.selects(grid.slots[first[0]]):
            yield first, then


def one_stretch(grid: Grid) -> dict[tuple[int, int], set[int]]:
    """Pairs of rows that need no break between them, and for whom: linked, or parts of a slot."""
    split = (rows for rows in grid.parts.values() if len(rows) > 1)
    pairs = {pair: {ANYONE} for rows in split for pair in product(rows, rows)}
    for link in grid.team.rules:
        if isinstance(link, Link):
            who = {grid.columns[name] for name in link.who}
            for first, then in linked(grid, link):
                for pair in product(first, then):
                    pairs.setdefault(pair, set()).update(who)
    return pairs


class Linked(Written[Link]):
    kind = "link"

    def applies(self) -> bool:
        return bool(self.rows.any())

    def encode(self) -> Term:
        lapsed = self.lapsed()
        return Together([pair for pair in self._pairs() if pair not in lapsed], self.who)

    def tell(self, flaw: Flaw) -> str:
        first, then = map(self.grid.label, flaw.slots)
        return f"{self.name(flaw)} holds {first} but not {then}"

    def lapsed(self) -> list[tuple[int, int]]:
        """Links out of the past that cannot hold, since their person is away or gone."""
        grid = self.grid
        return [
            (first, then)
            for first, then in self._pairs()
            if not grid.judged[first]
            and (grid.holders[first] == NOBODY or not grid.available[then, grid.holders[first]])
        ]

    def _pairs(self) -> list[tuple[int, int]]:
        """Of split slots, the parts that meet at the handover."""
        pairs = ((first[-1], then[0]) for first, then in linked(self.grid, self.rule))
        return [(first, then) for first, then in pairs if self.grid.judged[then]]
