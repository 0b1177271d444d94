"""How evenly each person's turns are spread."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from scheduler.oncall.search.arrays import Array, numbers, real
from scheduler.oncall.search.state import Diary, State
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.tiers import POLISH


@final
class Spacing(Term):
    """A break costs the square of the part of the person's `ideal` break that it falls short by."""

    def __init__(self, starts: Array, ends: Array, ideal: Array) -> None:
        super().__init__()
        self._starts, self._ends, self._ideal = numbers(starts), numbers(ends), numbers(ideal)
        self._scale = vec[float]([POLISH / float(gap * gap) for gap in self._ideal])

    def concerns(self, slot: i64) -> bool:
        return True

    def update(self, state: State, slot: i64, diary: Diary, at: i64, sign: i64) -> None:
        cost: i64 = 0
        if at > 0:
            cost += self._cost(diary.slots[at - 1], slot, diary.person)
        if at < diary.count:
            cost += self._cost(slot, diary.slots[at], diary.person)
        if 0 < at < diary.count:
            cost -= self._cost(diary.slots[at - 1], diary.slots[at], diary.person)
        self.charge(state, diary.person, sign * cost)

    def flaws(self, state: State) -> list[Flaw]:
        return []  # Nearly every break is a little short, so there is nothing to aim at.

    def _cost(self, early: i64, late: i64, person: i64) -> i64:
        gap = self._starts[late] - self._ends[early]
        short = self._ideal[person] - gap if gap > 0 else self._ideal[person]
        return int(real(short * short) * self._scale[person]) if short > 0 else 0
