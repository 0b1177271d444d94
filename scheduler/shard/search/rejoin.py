"""The problem of undoing the splits that do not pay."""

from math import inf
from typing import final

from librt.random import Random
from mypy_extensions import i64

from scheduler.shard.search.clocks import time
from scheduler.shard.search.shards import Shards, ShardsProblem


@final
class Rejoin(ShardsProblem):
    """The fewest parts, by moves that make no machine end later than the plan does."""

    def __init__(self, shards: Shards, rank: i64) -> None:
        super().__init__(shards)
        self._deadline = shards.clock.objective(rank)

    def loss(self) -> float:
        return int(self._shards.parts.splits)

    def bound(self) -> float:
        return 0.0

    def propose(self, rng: Random, temperature: float) -> float:
        move, clock = self._shards.move, self._shards.clock
        new_parts = self._shards.consider(rng, self._deadline)
        if not move.size:
            return inf
        for scenario in range(clock.scenarios):
            before = max(time(clock, scenario, move.source), time(clock, scenario, move.target))
            after = max(clock.source_after[scenario], clock.target_after[scenario])
            if after > max(before, self._deadline):
                return inf
        return int(new_parts)

    def accept(self) -> None:
        self._shards.accept()
