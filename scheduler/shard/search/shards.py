"""The state that the search changes."""

from typing import Final, final

from librt.random import Random
from mypy_extensions import i64

from anneal.core.problem import Problem
from scheduler.shard.search.clocks import Clock
from scheduler.shard.search.neighbours import Neighbours
from scheduler.shard.search.parts import Parts
from scheduler.shard.search.placement import Move, Placement
from scheduler.shard.search.resplit import Resplit

RESPLIT_ONE_IN: Final = 3


@final
class Shards:
    """Jobs on machines, with their files' parts and their times kept up to date."""

    def __init__(
        self,
        placement: Placement,
        parts: Parts,
        clock: Clock,
        neighbours: Neighbours,
        resplit: Resplit | None,
    ) -> None:
        self.placement = placement
        self.parts = parts
        self.clock = clock
        self.move = Move(len(placement.machine))
        self._neighbours = neighbours
        self._resplit = resplit

    def consider(self, rng: Random, deadline: i64) -> i64:
        """Draws a move and prices it on the clock. Gives the number of parts that it adds."""
        move, splits = self.move, self.parts.splits
        if self._resplit is not None and not rng.randrange(RESPLIT_ONE_IN):
            self._resplit.draw(move, rng, deadline)
        else:
            self._neighbours.draw(move, rng, deadline)
        if move.size:
            self.parts.shift(move, 1)
            self.clock.price(move)
        return self.parts.splits - splits

    def accept(self) -> None:
        self.clock.accept(self.move)
        self.placement.make(self.move)

    def reject(self) -> None:
        self.parts.shift(self.move, -1)


class ShardsProblem(Problem[list[int]]):
    """A problem whose state is shards, and whose answer is each job's machine."""

    def __init__(self, shards: Shards) -> None:
        self._shards = shards

    def reject(self) -> None:
        self._shards.reject()

    def keep(self) -> None:
        self._shards.placement.assignment.keep()

    def best(self) -> list[int]:
        return self._shards.placement.assignment.kept()
