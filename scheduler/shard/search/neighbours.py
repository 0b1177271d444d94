"""Move and swap, of jobs and of a file's whole part on one machine."""

from typing import Final, final

from librt.random import Random
from mypy_extensions import i64

from scheduler.shard.search.clocks import LATE, Clock, find_machine
from scheduler.shard.search.parts import Parts
from scheduler.shard.search.placement import Move, Placement, any_of

# One random number tosses all of a move's coins, since drawing it is much of the move's cost.
FROM_LATE: Final = 1
SWAP: Final = 2
ALIKE: Final = 4
TO_SIBLING: Final = 8
WHOLE_PART: Final = 16
OTHERS_WHOLE_PART: Final = 32
COINS: Final = 64

REACH: Final = 8  # How many places apart, by length, jobs still count as alike.


@final
class Neighbours:
    def __init__(self, placement: Placement, parts: Parts, clock: Clock, aimed: bool) -> None:
        """If `aimed`, half the moves start on a late machine: worth it where moves cost much."""
        self._placement = placement
        self._machine = placement.machine
        self._jobs: i64 = len(placement.machine)
        self._parts = parts
        self._clock = clock
        self._aimed = aimed

    def draw(self, move: Move, rng: Random, deadline: i64) -> None:
        """Leaves the move empty if what it drew would change nothing."""
        toss = rng.randrange(self._jobs * COINS)
        job = toss // COINS
        if self._aimed and toss & FROM_LATE:
            late = find_machine(self._clock, rng, LATE, deadline)
            job = self._placement.job_on(late, rng, job)

        other: i64 = -1
        if toss & TO_SIBLING and (file := self._parts.file(job)) >= 0:
            other = any_of(self._parts.jobs[file], rng)
            target = self._machine[other]
            if not toss & ALIKE:
                other = self._placement.job_on(target, rng, other)
        elif toss & SWAP:
            other = self._partner(job, toss & ALIKE != 0, rng)
            target = self._machine[other]
        else:
            target = rng.randrange(self._clock.machines)

        move.begin(self._machine[job], target)
        if move.source != target:
            self._take(move, job, toss & WHOLE_PART != 0)
            if toss & SWAP:
                self._take(move, other, toss & OTHERS_WHOLE_PART != 0)

    def _partner(self, job: i64, alike: bool, rng: Random) -> i64:
        """Jobs are numbered by length, so a swap of close numbers changes the times little."""
        reach: i64 = REACH if alike else self._jobs
        return rng.randrange(max(0, job - reach), min(self._jobs, job + reach + 1))

    def _take(self, move: Move, job: i64, whole_part: bool) -> None:
        file = self._parts.file(job)
        if file < 0 or not whole_part:
            move.add(job)
            return
        for sibling in self._parts.jobs[file]:
            if self._machine[sibling] == self._machine[job]:
                move.add(sibling)
