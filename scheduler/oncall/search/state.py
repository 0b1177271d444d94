"""Who holds what, and what that costs."""

from typing import Final, final

from librt.vecs import append
from mypy_extensions import i64

from scheduler.oncall.search.arrays import zeros
from scheduler.oncall.search.tiers import SPREAD, TIERS, WISHES

NOBODY: Final = -1


@final
class Diary:
    """The slots that one person holds, in order: the first `count` of `slots`."""

    def __init__(self, person: i64) -> None:
        self.person = person
        self.slots = zeros(0)
        self.count: i64 = 0
        self.unmet: i64 = 0

    def position(self, slot: i64) -> i64:
        """Where the slot is, or would go."""
        slots = self.slots
        low: i64 = 0
        high = self.count
        while low < high:
            middle = (low + high) >> 1
            if slots[middle] < slot:
                low = middle + 1
            else:
                high = middle
        return low

    def insert(self, at: i64, slot: i64) -> None:
        if self.count == len(self.slots):
            self.slots = append(self.slots, slot)
        slots = self.slots
        for index in range(self.count, at, -1):
            slots[index] = slots[index - 1]
        slots[at] = slot
        self.count += 1

    def remove(self, at: i64) -> None:
        slots = self.slots
        self.count -= 1
        for index in range(at, self.count):
            slots[index] = slots[index + 1]

    def held(self) -> list[int]:
        return [self.slots[index] for index in range(self.count)]


@final
class State:
    def __init__(self, slots: i64, people: i64) -> None:
        self.holders = zeros(slots)
        for slot in range(slots):
            self.holders[slot] = NOBODY
        self.diaries = [Diary(person) for person in range(people)]
        self.costs = zeros(TIERS)

    def charge(self, tier: i64, person: i64, amount: i64) -> None:
        self.costs[tier] += amount
        if tier == WISHES and person != NOBODY:
            diary = self.diaries[person]
            self.costs[SPREAD] += amount * (2 * diary.unmet + amount)
            diary.unmet += amount
